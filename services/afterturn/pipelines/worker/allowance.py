"""Keeps the model calls of all workers together within one number."""

import asyncio
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

from afterturn.db.database import Database
from afterturn.errors import Unavailable
from afterturn.pipelines.queries import allowance


class Allowance:
    """A worker leases as many slots as its jobs want, so one that comes free goes to the next job at once.

    A limit on jobs alone would leave the model idle while each of them reads and commits.
    """

    def __init__(self, db: Database, calls: int, lease_seconds: float) -> None:
        self._db = db
        self._calls = calls
        self._period = timedelta(seconds=lease_seconds)
        self._worker = uuid.uuid4().hex
        self._wanted = self._granted = self._in_use = 0
        self._one_waiter = asyncio.Lock()
        self._room = asyncio.Event()

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        self._wanted += 1
        try:
            async with self._one_waiter:
                while self._in_use >= self._granted:
                    self._room.clear()
                    await self._room.wait()
                self._in_use += 1
            try:
                yield
            finally:
                self._in_use -= 1
                self._room.set()
        finally:
            self._wanted -= 1

    async def renew(self) -> None:
        """Fits the lease to what is wanted now."""
        if not self._wanted and not self._granted:
            return
        # Slots are given up here before others can hear of it.
        self._granted = min(self._granted, self._wanted)
        # While the database is away no other worker can take them either.
        with suppress(Unavailable):
            self._granted = await allowance.lease(self._db, self._worker, self._wanted, self._calls, self._period)
        self._room.set()
