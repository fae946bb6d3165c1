"""A session service, a memory service and memory tools for Google's Agent Development Kit."""

from afterturn.adapters import needs_extra

with needs_extra("adk"):
    from afterturn.adapters.adk.memory import MemoryService, memory_tools
    from afterturn.adapters.adk.sessions import SessionService

__all__ = ["MemoryService", "SessionService", "memory_tools"]
