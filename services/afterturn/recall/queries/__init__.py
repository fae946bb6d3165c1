"""SQL for the index of messages."""
