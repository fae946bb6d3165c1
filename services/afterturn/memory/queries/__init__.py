"""The SQL of the memory schema."""
