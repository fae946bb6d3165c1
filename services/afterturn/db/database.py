"""The connection pool, and the one place where driver errors become ours."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, Protocol, TypeAlias

import asyncpg

from afterturn.db.connector import DRIVER_ERRORS, IS_READ_ONLY, Connector
from afterturn.db.requirements import check_server
from afterturn.db.spares import Spares, is_closed
from afterturn.db.url import MALFORMED
from afterturn.errors import ApiError, Interrupted, SetupError, Unavailable
from afterturn.telemetry.metrics import POOL_CONNECTIONS

Row: TypeAlias = asyncpg.Record
Connection: TypeAlias = "asyncpg.pool.PoolConnectionProxy[Row]"

_CLOSE_SECONDS = 5
# Longer than any cache keeps a uid without asking the database again.
_UID_TRUST_SECONDS = 2
_READ_ONLY = "The database is read-only for now. Retry shortly."
_CONNECTION_ERRORS = (OSError, asyncpg.PostgresConnectionError, asyncpg.OperatorInterventionError)


class Queryable(Protocol):
    """The database itself, or a connection inside a transaction."""

    async def fetch(self, query: str, /, *args: Any) -> list[Row]: ...
    async def fetchrow(self, query: str, /, *args: Any) -> Row | None: ...
    async def fetchval(self, query: str, /, *args: Any) -> Any: ...
    async def execute(self, query: str, /, *args: Any) -> str: ...


class Database:
    """`json` and `jsonb` values are Python values on both sides."""

    def __init__(self, url: str, size: int) -> None:
        self.url = url
        self.connector = Connector(url)
        self.pool = asyncpg.create_pool(
            connect=self.connector.connect, min_size=1, max_size=size, reset=_keep_session_state
        )
        self.spares = Spares(self.pool)
        self.last_answer_time = -math.inf
        self._watching: asyncio.Task[None] | None = None

    async def open(self) -> None:
        try:
            await check_server(self.connector)
            await self.pool
        except (OSError, asyncpg.PostgresError, asyncpg.InternalClientError) as error:
            raise self._cannot_connect(error) from None
        except ValueError as error:
            # Unless it is about a TLS parameter, the driver's text may quote the password.
            about_tls = str(error).startswith(("`ssl", "root certificate"))
            raise self._cannot_connect(error) if about_tls else SetupError(MALFORMED) from None
        except asyncpg.InterfaceError as error:
            raise self._cannot_connect(error) from None
        self._watching = asyncio.create_task(self.connector.watch())
        POOL_CONNECTIONS.labels("idle").set_function(self._idle_count)
        POOL_CONNECTIONS.labels("busy").set_function(lambda: self.pool.get_size() - self._idle_count())

    async def close(self) -> None:
        if self._watching:
            self._watching.cancel()
            await asyncio.wait([self._watching])
        await self.spares.close()
        try:
            await asyncio.wait_for(self.pool.close(), _CLOSE_SECONDS)
        except DRIVER_ERRORS:
            self.pool.terminate()

    def on_new_server(self, clear_cache: Callable[[], object]) -> None:
        """Calls back before the first statement on a restarted or different server, which may lack recent writes."""
        self.connector.new_server_callbacks.append(clear_cache)

    async def check_writable(self) -> None:
        if await self.fetchval(IS_READ_ONLY):
            raise Unavailable(_READ_ONLY)

    def _idle_count(self) -> int:
        return self.pool.get_idle_size() + len(self.spares.kept)

    def _cannot_connect(self, error: Exception) -> SetupError:
        reason = str(error).partition("\n")[0].rstrip(".") or "no answer"
        advice = self.connector.servers.advice
        return SetupError(f"Cannot connect to the database in AFTERTURN_DATABASE_URL: {reason}.{advice}")

    async def fetch(self, query: str, /, *args: Any) -> list[Row]:
        async with _Lease(self) as connection:
            return await connection.fetch(query, *args)

    async def fetchrow(self, query: str, /, *args: Any) -> Row | None:
        async with _Lease(self) as connection:
            return await connection.fetchrow(query, *args)

    async def fetchval(self, query: str, /, *args: Any) -> Any:
        async with _Lease(self) as connection:
            return await connection.fetchval(query, *args)

    async def execute(self, query: str, /, *args: Any) -> str:
        async with _Lease(self) as connection:
            return await connection.execute(query, *args)

    @asynccontextmanager
    async def transaction(self, **options: Any) -> AsyncIterator[Connection]:
        """Takes asyncpg's options: `isolation`, `readonly`."""
        async with _Lease(self) as connection, connection.transaction(**options):
            yield connection


class _Lease:
    __slots__ = ("_connection", "_db")

    def __init__(self, db: Database) -> None:
        self._db = db

    async def __aenter__(self) -> Connection:
        db = self._db
        server = db.connector.server_start_time
        may_hold_uids = time.monotonic() - db.last_answer_time < _UID_TRUST_SECONDS
        try:
            self._connection = await db.spares.take()
        except DRIVER_ERRORS as error:
            raise Unavailable("The database cannot be reached. Retry shortly.") from error
        if may_hold_uids and server != db.connector.server_start_time:
            # The caller's uids come from the old server. On this one they may belong to someone else.
            await db.spares.release(self._connection)
            raise Unavailable("The database has just restarted or failed over. Retry.")
        return self._connection

    async def __aexit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        if error is None:
            self._db.last_answer_time = time.monotonic()
            await self._db.spares.keep(self._connection)
            return
        translated = self._translate(error) if isinstance(error, DRIVER_ERRORS) else None
        await self._db.spares.release(self._connection)
        if translated:
            raise translated from error

    def _translate(self, error: Exception) -> ApiError | None:
        if isinstance(error, _CONNECTION_ERRORS) or is_closed(self._connection):
            return Interrupted("The connection to the database broke.")
        if isinstance(error, asyncpg.ReadOnlySQLTransactionError):
            # After a failover, a new connection finds the new primary.
            self._connection.terminate()
            return Unavailable(_READ_ONLY)
        if isinstance(error, (asyncpg.TransactionRollbackError, asyncpg.InsufficientResourcesError)):
            return Unavailable(f"The database undid the change ({type(error).__name__}). Retry shortly.")
        return None


async def _keep_session_state(_connection: Any) -> None:
    """Replaces the pool's reset query, which costs a round trip. No caller sets session state."""
