"""Copies the whole database to one file, and back, with Postgres' own programs."""

import os
import subprocess
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit

from afterturn.db.embedded import embedded_postgres
from afterturn.db.embedded.binaries import postgres_bin_dir
from afterturn.db.embedded.server import FolderInUse, socket_url
from afterturn.errors import SetupError

_HOLDS_AFTERTURN = "SELECT count(*) FROM pg_namespace WHERE nspname IN ('access', 'sessions', 'memory', 'pipelines')"


async def backup(file: Path, data_dir: Path, database_url: str | None) -> None:
    """Takes one consistent snapshot, also while a server runs. An earlier `file` is replaced only by a whole one."""
    if not database_url and not (data_dir / "postgres").is_dir():
        raise SetupError(f"{data_dir} holds no database. Give --data-dir, or set AFTERTURN_DATABASE_URL.")
    async with _database(data_dir, database_url) as url:
        _dump(await postgres_bin_dir(), url, file)


async def restore(file: Path, data_dir: Path, database_url: str | None) -> None:
    """All or nothing, and never over existing data."""
    programs = await postgres_bin_dir()
    async with _database(data_dir, database_url) as url:
        if int(_run(programs / "psql", url, "--no-psqlrc", "--tuples-only", "--command", _HOLDS_AFTERTURN)):
            raise SetupError("That database already holds Afterturn's data. Restore into a new folder or database.")
        options = ("--single-transaction", "--no-owner", "--no-privileges", "--no-comments")
        _run(programs / "pg_restore", url, *options, "--", str(file))
        _run(programs / "psql", url, "--no-psqlrc", "--command", "ANALYZE")


@asynccontextmanager
async def _database(data_dir: Path, database_url: str | None) -> AsyncIterator[str]:
    if database_url:
        yield database_url
        return
    try:
        async with embedded_postgres(data_dir) as postgres:
            yield postgres.url
    except FolderInUse:
        with socket_url(data_dir) as url:
            yield url


def _dump(programs: Path, url: str, file: Path) -> None:
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".afterturn-") as scratch:
        unfinished = Path(scratch, file.name)
        unfinished.touch(0o600)
        _run(programs / "pg_dump", url, "--format=custom", f"--file={unfinished}")
        unfinished.replace(file)


def _run(program: Path, url: str, *arguments: str) -> bytes:
    environment = dict(os.environ)
    if password := urlsplit(url).password:  # Every user of the machine can read a command line.
        url = url.replace(f":{password}@", "@", 1)
        environment["PGPASSWORD"] = unquote(password)
    command = [str(program), "--no-password", "--dbname", url, *arguments]
    result = subprocess.run(command, env=environment, capture_output=True)
    if result.returncode:
        raise SetupError(result.stderr.decode(errors="replace").partition("\n")[0] or f"{program.name} failed")
    return result.stdout
