"""Keeps the index in step with the searchable session stores. Any number of replicas share the work."""
