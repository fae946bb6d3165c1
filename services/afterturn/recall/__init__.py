"""Searches conversations, and builds an agent's context from them and from facts."""
