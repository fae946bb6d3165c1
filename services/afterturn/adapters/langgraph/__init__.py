"""A checkpoint saver and memory tools for LangGraph."""

from afterturn.adapters import needs_extra

with needs_extra("langgraph"):
    from afterturn.adapters.langgraph.checkpointer import Checkpointer
    from afterturn.adapters.langgraph.memory import memory_tools

__all__ = ["Checkpointer", "memory_tools"]
