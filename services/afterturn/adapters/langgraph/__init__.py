"""A checkpoint saver, context and memory tools for LangGraph."""

from afterturn.adapters import needs_extra

with needs_extra("langgraph"):
    from afterturn.adapters.langgraph.checkpointer import Checkpointer
    from afterturn.adapters.langgraph.context import context_middleware, with_context
    from afterturn.adapters.langgraph.memory import memory_tools

__all__ = ["Checkpointer", "context_middleware", "memory_tools", "with_context"]
