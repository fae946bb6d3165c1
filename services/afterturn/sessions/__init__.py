"""The SessionStore service."""
