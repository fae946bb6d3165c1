"""Memory pipelines: their API, and the workers that carry out their runs."""
