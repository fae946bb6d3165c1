"""The HTTP port that every role has."""
