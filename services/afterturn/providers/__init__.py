"""Talks to OpenAI-compatible endpoints, and reads the many ways in which they say no."""
