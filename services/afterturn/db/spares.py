"""Keeps a connection for a moment after its statement, ready for the next one.

Giving it back to asyncpg's pool and taking it out again costs as much as a short statement.
"""

import asyncio
from contextlib import suppress
from typing import TypeAlias

import asyncpg

from afterturn.db.connector import DRIVER_ERRORS

_Connection: TypeAlias = "asyncpg.pool.PoolConnectionProxy[asyncpg.Record]"

# Whoever uses the pool directly may have to wait this long.
_KEEP_SECONDS = 0.1
# How long a server gets to confirm that an abandoned statement has stopped. A frozen one never does.
_CANCEL_SECONDS = 2


class Spares:
    def __init__(self, pool: "asyncpg.Pool[asyncpg.Record]") -> None:
        self.kept: list[_Connection] = []
        self._pool = pool
        self._waiting = 0
        self._closed = False
        self._returning: asyncio.Task[None] | None = None

    async def take(self) -> _Connection:
        while self.kept:
            if not is_closed(connection := self.kept.pop()):
                return connection
            await self.release(connection)
        self._waiting += 1
        try:
            return await self._pool.acquire()
        finally:
            self._waiting -= 1

    async def keep(self, connection: _Connection) -> None:
        """For one whose last statement succeeded."""
        if self._waiting or self._closed:
            await self.release(connection)
            return
        self.kept.append(connection)
        self._returning = self._returning or asyncio.create_task(self._release_soon())

    async def release(self, connection: _Connection) -> None:
        # If this fails the pool drops the connection. Whatever the statement returned still stands.
        with suppress(*DRIVER_ERRORS):
            await self._pool.release(connection, timeout=_CANCEL_SECONDS)

    async def close(self) -> None:
        self._closed = True
        if self._returning:
            self._returning.cancel()
        await self._release_all()

    async def _release_all(self) -> None:
        while self.kept:
            await self.release(self.kept.pop())

    async def _release_soon(self) -> None:
        await asyncio.sleep(_KEEP_SECONDS)
        await self._release_all()
        self._returning = None


def is_closed(connection: _Connection) -> bool:
    try:
        return connection.is_closed()
    except asyncpg.InterfaceError:
        # The pool takes back a connection as soon as it closes.
        return True
