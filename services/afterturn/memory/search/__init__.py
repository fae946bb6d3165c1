"""Ranks one actor's facts against a query, by keywords and by meaning."""
