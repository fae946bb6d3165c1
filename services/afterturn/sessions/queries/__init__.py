"""The SQL of the sessions schema."""
