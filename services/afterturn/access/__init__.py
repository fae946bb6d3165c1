"""Principals, tokens and grants. Every service reads this schema."""
