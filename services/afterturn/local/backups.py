"""Copies the whole database to one file, and back, with Postgres' own programs."""

import os
import subprocess
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit

from afterturn.db.database import Database
from afterturn.db.embedded import embedded_postgres
from afterturn.db.embedded.binaries import postgres_bin_dir
from afterturn.db.embedded.server import FolderInUse, socket_url
from afterturn.db.migrations import SCHEMAS
from afterturn.errors import SetupError
from afterturn.local.private_files import replacing


async def backup(file: Path, data_dir: Path, database_url: str | None) -> None:
    """Takes one consistent snapshot, also while a server runs. An earlier `file` is replaced only by a whole one."""
    if not database_url and not (data_dir / "postgres").is_dir():
        raise SetupError(f"{data_dir} holds no database. Give --data-dir, or set AFTERTURN_DATABASE_URL.")
    if not file.parent.is_dir():
        raise SetupError(f"There is no folder {file.parent} to write the backup in.")
    async with _database(data_dir, database_url) as db:
        with replacing(file) as draft:
            _run(await postgres_bin_dir() / "pg_dump", db, "--format=custom", f"--file={draft}")


async def restore(file: Path, data_dir: Path, database_url: str | None) -> None:
    """All or nothing, and never over existing data."""
    async with _database(data_dir, database_url) as db:
        if await db.fetchval("SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = ANY($1))", SCHEMAS):
            raise SetupError("That database already holds Afterturn's data. Restore into a new folder or database.")
        options = ("--single-transaction", "--no-owner", "--no-privileges", "--no-comments")
        _run(await postgres_bin_dir() / "pg_restore", db, *options, "--", str(file))
        await db.execute("ANALYZE")


@asynccontextmanager
async def _database(data_dir: Path, url: str | None) -> AsyncIterator[Database]:
    """Connecting first also checks the URL: `pg_dump` would take a mistyped one for a local database's name."""
    async with AsyncExitStack() as stack:
        try:
            url = url or (await stack.enter_async_context(embedded_postgres(data_dir))).url
        except FolderInUse:
            url = stack.enter_context(socket_url(data_dir))
        db = Database(url, size=1)
        await db.open()
        stack.push_async_callback(db.close)
        yield db


def _run(program: Path, db: Database, *arguments: str) -> None:
    url, environment = db.url, dict(os.environ)
    if password := urlsplit(url).password:  # Every user of the machine can read a command line.
        url = url.replace(f":{password}@", "@", 1)
        environment["PGPASSWORD"] = unquote(password)
    if (from_file := db.connector.password()) is not None:
        environment["PGPASSWORD"] = from_file
    command = [str(program), "--no-password", "--dbname", url, *arguments]
    result = subprocess.run(command, env=environment, capture_output=True)
    if result.returncode:
        raise SetupError(result.stderr.decode(errors="replace").partition("\n")[0] or f"{program.name} failed")
