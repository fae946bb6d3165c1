"""The connection pool, and the one place where driver errors become ours."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, Protocol, TypeAlias

import asyncpg
import msgspec

from afterturn.errors import ApiError, Interrupted, SetupError, Unavailable
from afterturn.telemetry.metrics import POOL_CONNECTIONS

Row: TypeAlias = asyncpg.Record
Connection: TypeAlias = "asyncpg.pool.PoolConnectionProxy[Row]"

_CONNECT_SECONDS = 5
_SERVER_SETTINGS = {
    "application_name": "afterturn",
    "jit": "off",
    "timezone": "UTC",
    # A frozen process must not keep its locks.
    "idle_in_transaction_session_timeout": "30s",
}
_CONNECTION_ERRORS = (OSError, asyncpg.PostgresConnectionError, asyncpg.OperatorInterventionError)
_DRIVER_ERRORS = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)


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
        self._server_start_time: object = None
        self._cache_clearers: list[Callable[[], object]] = []
        self.pool = asyncpg.create_pool(
            url,
            min_size=1,
            max_size=size,
            timeout=_CONNECT_SECONDS,
            server_settings=_SERVER_SETTINGS,
            init=self._greet,
            reset=_keep_session_state,
        )

    async def open(self) -> None:
        try:
            await self.pool
        except (ValueError, asyncpg.ClientConfigurationError):
            # The driver's text may quote the password.
            raise SetupError("AFTERTURN_DATABASE_URL is not of the form postgresql://USER:PASSWORD@HOST/DB.") from None
        except _DRIVER_ERRORS as error:
            reason = str(error).partition("\n")[0] or "no answer"
            raise SetupError(f"Cannot connect to the database in AFTERTURN_DATABASE_URL: {reason}.") from None
        POOL_CONNECTIONS.labels("idle").set_function(self.pool.get_idle_size)
        POOL_CONNECTIONS.labels("busy").set_function(lambda: self.pool.get_size() - self.pool.get_idle_size())

    async def close(self) -> None:
        try:
            await asyncio.wait_for(self.pool.close(), _CONNECT_SECONDS)
        except _DRIVER_ERRORS:
            self.pool.terminate()

    def on_new_server(self, clear_cache: Callable[[], object]) -> None:
        """Calls back before the first statement on a restarted or different server, which may lack recent writes."""
        self._cache_clearers.append(clear_cache)

    async def _greet(self, connection: Any) -> None:
        await _use_json_values(connection)
        start_time = await connection.fetchval("SELECT pg_postmaster_start_time()")
        if start_time != self._server_start_time:
            self._server_start_time = start_time
            for clear_cache in self._cache_clearers:
                clear_cache()

    async def fetch(self, query: str, /, *args: Any) -> list[Row]:
        async with _Lease(self.pool) as connection:
            return await connection.fetch(query, *args)

    async def fetchrow(self, query: str, /, *args: Any) -> Row | None:
        async with _Lease(self.pool) as connection:
            return await connection.fetchrow(query, *args)

    async def fetchval(self, query: str, /, *args: Any) -> Any:
        async with _Lease(self.pool) as connection:
            return await connection.fetchval(query, *args)

    async def execute(self, query: str, /, *args: Any) -> str:
        async with _Lease(self.pool) as connection:
            return await connection.execute(query, *args)

    @asynccontextmanager
    async def transaction(self, **options: Any) -> AsyncIterator[Connection]:
        """Takes asyncpg's options: `isolation`, `readonly`."""
        async with _Lease(self.pool) as connection, connection.transaction(**options):
            yield connection


class _Lease:
    __slots__ = ("_connection", "_pool")

    def __init__(self, pool: "asyncpg.Pool[Row]") -> None:
        self._pool = pool

    async def __aenter__(self) -> Connection:
        try:
            self._connection = await self._pool.acquire()
        except _DRIVER_ERRORS as error:
            raise Unavailable("The database cannot be reached. Retry shortly.") from error
        return self._connection

    async def __aexit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        translated = self._translate(error) if isinstance(error, _DRIVER_ERRORS) else None
        # If this fails the pool drops the connection. Whatever the statement returned still stands.
        with suppress(*_DRIVER_ERRORS):
            await self._pool.release(self._connection)
        if translated:
            raise translated from error

    def _translate(self, error: Exception) -> ApiError | None:
        if isinstance(error, _CONNECTION_ERRORS) or self._is_closed():
            return Interrupted("The connection to the database broke.")
        if isinstance(error, asyncpg.ReadOnlySQLTransactionError):
            # After a failover, a new connection finds the new primary.
            self._connection.terminate()
            return Unavailable("The database is read-only for now. Retry shortly.")
        if isinstance(error, (asyncpg.TransactionRollbackError, asyncpg.InsufficientResourcesError)):
            return Unavailable(f"The database undid the change ({type(error).__name__}). Retry shortly.")
        return None

    def _is_closed(self) -> bool:
        try:
            return self._connection.is_closed()
        except asyncpg.InterfaceError:
            # The pool takes back a connection as soon as it closes.
            return True


async def _use_json_values(connection: Any) -> None:
    for name in ("json", "jsonb"):
        await connection.set_type_codec(
            name,
            schema="pg_catalog",
            encoder=lambda value: msgspec.json.encode(value).decode(),
            decoder=msgspec.json.decode,
        )


async def _keep_session_state(_connection: Any) -> None:
    """Replaces the pool's reset query, which costs a round trip. Nothing here sets session state."""
