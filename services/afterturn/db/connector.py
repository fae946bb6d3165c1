"""Makes connections to the server that takes writes, and notices when another one has taken its place."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakSet

import asyncpg
import msgspec

from afterturn.db import url
from afterturn.environment import Environment

DRIVER_ERRORS = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)
IS_READ_ONLY = "SELECT current_setting('transaction_read_only')::boolean"

_PROBE_PAUSE_SECONDS = 1
_PROBE_SECONDS = 3
# Set by a statement, since PgBouncer refuses them at the start of a connection. The last one keeps a frozen process
# from holding its locks.
_PREPARE_SESSION = """
    SELECT pg_postmaster_start_time(), set_config('jit', 'off', false), set_config('timezone', 'UTC', false),
           set_config('idle_in_transaction_session_timeout', '30s', false)"""


class PasswordSettings(Environment):
    database_password_file: Path | None = None


class Connector:
    def __init__(self, database_url: str) -> None:
        self.servers = url.parse(database_url)
        self.server_start_time: object = None
        """Tells servers apart: a promoted replica or a restored snapshot has the original's system identifier."""
        self.new_server_callbacks: list[Callable[[], object]] = []
        self._password_file = PasswordSettings.load().database_password_file
        self._current_url = self.servers.urls[0]
        self._connections: WeakSet[Any] = WeakSet()

    def password(self) -> str | None:
        """Read anew each time, since it may be a token that lasts an hour. None leaves it to the URL."""
        return self._password_file.read_text().rstrip("\r\n") if self._password_file else None

    async def connect(self, *_unused_url: object, **options: Any) -> Any:
        """Tries the host that answered last, then the others in order."""
        *earlier, last = sorted(self.servers.urls, key=lambda each: each != self._current_url)
        for each in earlier:
            with suppress(*DRIVER_ERRORS):
                return await self._connect_to(each, options)
        return await self._connect_to(last, options)

    async def watch(self) -> None:
        """A frozen server breaks no connection, so statements would wait on it long after a replica took over."""
        probe = None
        try:
            while True:
                await asyncio.sleep(_PROBE_PAUSE_SECONDS)
                if probe is not None and not await _takes_writes(probe):
                    probe.terminate()
                    probe = None
                with suppress(*DRIVER_ERRORS):
                    probe = probe or await self.connect()
        finally:
            if probe is not None:
                probe.terminate()

    async def _connect_to(self, server_url: str, options: dict[str, Any]) -> Any:
        async with asyncio.timeout(self.servers.connect_seconds):
            connection = await asyncpg.connect(server_url, password=self.password(), **options)
            try:
                # In one transaction, so that it also passes a pooler that we shall then refuse with a clear reason.
                async with connection.transaction():
                    start_time = await connection.fetchval(_PREPARE_SESSION)
                    await _use_json_values(connection)
            except BaseException:
                connection.terminate()
                raise
        self._current_url = server_url
        if start_time != self.server_start_time:
            self._leave_server(start_time)
        self._connections.add(connection)
        return connection

    def _leave_server(self, new_start_time: object) -> None:
        self.server_start_time = new_start_time
        for connection in list(self._connections):
            connection.terminate()
        self._connections.clear()
        for callback in self.new_server_callbacks:
            callback()


async def _takes_writes(connection: Any) -> bool:
    answer = asyncio.ensure_future(connection.fetchval(IS_READ_ONLY))
    try:
        # asyncpg's own timeout would ask the frozen server to cancel the statement.
        await asyncio.wait([answer], timeout=_PROBE_SECONDS)
        return answer.done() and not answer.exception() and not answer.result()
    finally:
        answer.add_done_callback(lambda done: done.cancelled() or done.exception())


async def _use_json_values(connection: Any) -> None:
    for name in ("json", "jsonb"):
        await connection.set_type_codec(
            name,
            schema="pg_catalog",
            encoder=lambda value: msgspec.json.encode(value).decode(),
            decoder=msgspec.json.decode,
        )
