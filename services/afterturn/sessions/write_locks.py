"""Keeps slow or contended work from taking every database connection."""

import asyncio
from weakref import WeakValueDictionary


class WriteLocks:
    def __init__(self, pool_size: int) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        # For work that grows with a session: fork, clear and delete.
        self.bulk = asyncio.Semaphore(max(1, pool_size // 4))

    def writing(self, session_name: str) -> asyncio.Lock:
        """Writers of one session queue here, and not on its row with a connection each."""
        lock = self._locks.get(session_name)
        if lock is None:
            lock = self._locks[session_name] = asyncio.Lock()
        return lock
