"""Models that turn text into vectors, or score a text against a query."""
