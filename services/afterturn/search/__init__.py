"""Scores texts against a query, by keywords and by meaning. It knows neither entries nor sessions."""
