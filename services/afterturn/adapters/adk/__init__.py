"""A session service, a memory service, context and memory tools for Google's Agent Development Kit."""

from afterturn.adapters import needs_extra

with needs_extra("adk"):
    from afterturn.adapters.adk.context import context_callback
    from afterturn.adapters.adk.memory import MemoryService, memory_tools
    from afterturn.adapters.adk.sessions import SessionService

__all__ = ["MemoryService", "SessionService", "context_callback", "memory_tools"]
