"""Principals, tokens and grants. Every service uses this schema."""
