"""The RPCs of Recall."""
