"""What Afterturn needs of a Postgres server. Each check only reads, and says in one line what to change."""

from typing import Any

from afterturn.db.connector import Connector
from afterturn.errors import SetupError

OLDEST_POSTGRES = 15
# The first with `halfvec`.
OLDEST_PGVECTOR = (0, 7)


async def check_server(connector: Connector) -> None:
    # With no statement cache, nothing is prepared under a name that a pooler's next client would stumble on.
    connection = await connector.connect(statement_cache_size=0)
    try:
        if (version := connection.get_server_version().major) < OLDEST_POSTGRES:
            raise SetupError(f"The database runs Postgres {version}. Afterturn needs {OLDEST_POSTGRES} or newer.")
        if await _shares_its_backend(connection, connector):
            raise SetupError(
                "AFTERTURN_DATABASE_URL leads to a pooler in transaction mode, where LISTEN and session settings "
                "do not work. Use pool_mode = session, or connect to Postgres directly."
            )
        if (encoding := await connection.fetchval("SHOW server_encoding")) != "UTF8":
            raise SetupError(f"The database's encoding is {encoding}. Create one with ENCODING 'UTF8'.")
    finally:
        connection.terminate()


async def check_pgvector(db: Any) -> None:
    found = await db.fetchrow(
        """SELECT coalesce(extversion, default_version) AS version, nspname AS schema,
                  nspname = ANY (current_schemas(true)) AS in_search_path
           FROM pg_extension e JOIN pg_namespace n ON n.oid = e.extnamespace
                FULL JOIN pg_available_extensions ON name = extname
           WHERE coalesce(extname, name) = 'vector'"""
    )
    if found is None:
        raise SetupError("The server has no pgvector. Install it, then run CREATE EXTENSION vector as a superuser.")
    if tuple(map(int, found["version"].split(".")[:2])) < OLDEST_PGVECTOR:
        raise SetupError(
            f"pgvector {found['version']} is too old. Install {'.'.join(map(str, OLDEST_PGVECTOR))} or newer, "
            "then run ALTER EXTENSION vector UPDATE."
        )
    if found["schema"] and not found["in_search_path"]:
        raise SetupError(
            f"pgvector is in the schema {found['schema']}, which is not in this user's search_path or not open to it. "
            f"Run ALTER ROLE ... SET search_path = public, {found['schema']}, and grant USAGE on the schema."
        )


async def _shares_its_backend(connection: Any, connector: Connector) -> bool:
    """A pooler in transaction mode lends this connection's backend to the next client, or gives it another."""
    first = await _backend_pid(connection)
    if first == connection.get_server_pid():
        return False
    other = await connector.connect(statement_cache_size=0)
    try:
        async with other.transaction():
            return bool(
                await other.fetchval("SELECT pg_backend_pid()") == first or await _backend_pid(connection) != first
            )
    finally:
        other.terminate()


async def _backend_pid(connection: Any) -> int:
    async with connection.transaction():
        return int(await connection.fetchval("SELECT pg_backend_pid()"))
