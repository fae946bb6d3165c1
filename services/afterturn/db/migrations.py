"""Applies a schema's numbered files, each once, however many replicas start together.

A file is SQL, or a Python module whose `migrate(connection)` does what SQL cannot.
"""

import logging
from importlib import import_module
from importlib.resources import files
from importlib.resources.abc import Traversable

import asyncpg

from afterturn.db.database import Database, Queryable
from afterturn.db.requirements import check_pgvector
from afterturn.errors import SetupError

SCHEMAS = ("access", "sessions", "memory", "recall", "pipelines")

_NEED_PGVECTOR = ("memory",)
# One lock for all schemas: extensions are shared between them.
_LOCK = 0x61667465727475

log = logging.getLogger(__name__)


async def migrate(db: Database, schema: str) -> None:
    """A database that is ahead of this release is left alone, as happens during a rolling upgrade."""
    if schema in _NEED_PGVECTOR:
        await check_pgvector(db)
    if not await _pending(db, schema):
        return
    try:
        async with db.transaction() as connection:
            await connection.execute("SELECT pg_advisory_xact_lock($1)", _LOCK)
            await connection.execute(
                f"""CREATE SCHEMA IF NOT EXISTS {schema};
                    CREATE TABLE IF NOT EXISTS {schema}.migrations (
                        version integer PRIMARY KEY, apply_time timestamptz NOT NULL DEFAULT now())"""
            )
            for version, script in await _pending(connection, schema):
                if script.name.endswith(".py"):
                    await import_module(f"afterturn.{schema}.migrations.{script.name[:-3]}").migrate(connection)
                else:
                    await connection.execute(script.read_text("utf-8"))
                await connection.execute(f"INSERT INTO {schema}.migrations (version) VALUES ($1)", version)
                log.info("migrated", extra={"schema": schema, "version": version})
    except asyncpg.PostgresError as error:
        reason = str(error).partition("\n")[0]
        if 'extension "vector"' in reason:
            reason += ". Run CREATE EXTENSION vector as a superuser"
        raise SetupError(f"Cannot set up the schema {schema}: {reason}.") from None


async def require_migrated(db: Database, schema: str) -> None:
    if schema in _NEED_PGVECTOR:
        await check_pgvector(db)
    if await _pending(db, schema):
        raise SetupError(f"The schema {schema} is older than this release. Run `afterturn migrate`.")


async def _pending(db: Queryable, schema: str) -> list[tuple[int, Traversable]]:
    exists = "SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = $1 AND tablename = 'migrations')"
    applied = []
    if await db.fetchval(exists, schema):
        applied = [row["version"] for row in await db.fetch(f"SELECT version FROM {schema}.migrations")]
    scripts = (file for file in (files("afterturn") / schema / "migrations").iterdir() if file.name[0].isdigit())
    numbered = {int(file.name.partition("_")[0]): file for file in scripts}
    return [(version, numbered[version]) for version in sorted(numbered) if version not in applied]
