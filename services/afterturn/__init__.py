"""Self-hosted sessions and long-term memory for AI agents."""
