"""A conversation store, context and memory tools for Pydantic AI."""

from afterturn.adapters import needs_extra

with needs_extra("pydantic-ai"):
    from afterturn.adapters.pydantic_ai.conversations import ConversationStore
    from afterturn.adapters.pydantic_ai.memory import context_capability, memory_tools

__all__ = ["ConversationStore", "context_capability", "memory_tools"]
