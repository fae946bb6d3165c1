import asyncio
import os
import signal
import subprocess
import sys

import asyncpg
import pytest

from afterturn.db.embedded import embedded_postgres
from afterturn.db.embedded.binaries import postgres_bin_dir
from afterturn.errors import SetupError


async def value(postgres, query):
    connection = await asyncpg.connect(postgres.url)
    try:
        return await connection.fetchval(query)
    finally:
        await connection.close()


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    """Far too long for a socket, awkward in a URL, and closed to other users."""
    return tmp_path_factory.mktemp("embedded") / ("a long, long & name " * 8)


async def test_serves_pgvector_in_utf8_and_never_on_tcp(data_dir):
    async with embedded_postgres(data_dir) as postgres:
        await value(postgres, "CREATE EXTENSION vector")
        assert await value(postgres, "SELECT '[3,4]'::vector <-> '[0,0]'") == 5
        assert await value(postgres, "SELECT lower('ŽÁK')") == "žák"
        assert await value(postgres, "SHOW listen_addresses") == ""


async def test_keeps_commits_through_kill_9(data_dir):
    async with embedded_postgres(data_dir) as postgres:
        await value(postgres, "CREATE TABLE kept AS SELECT 7 AS number")
        os.kill(postgres.pid, signal.SIGKILL)
        await postgres.start()
        assert await value(postgres, "SELECT number FROM kept") == 7


async def test_refuses_a_folder_in_use(data_dir):
    async with embedded_postgres(data_dir) as postgres:
        with pytest.raises(SetupError, match="in use"):
            async with embedded_postgres(data_dir):
                pass
        assert await value(postgres, "SELECT 1") == 1


async def test_replaces_a_server_that_outlived_its_owner(data_dir):
    careless_owner = """
import asyncio, contextlib, os, pathlib, sys
from afterturn.db.embedded import server
server.if_killed = lambda *command: contextlib.nullcontext()
async def main():
    async with server.embedded_postgres(pathlib.Path(sys.argv[1])) as postgres:
        print(postgres.pid, flush=True)
        os._exit(0)
asyncio.run(main())
"""
    survivor = int(await asyncio.to_thread(subprocess.check_output, [sys.executable, "-c", careless_owner, data_dir]))
    os.kill(survivor, 0)
    async with embedded_postgres(data_dir) as postgres:
        assert postgres.pid != survivor
        assert await value(postgres, "SELECT 1") == 1


async def test_names_the_cause_of_a_failed_start(data_dir):
    with pytest.raises(SetupError, match="shared_buffers"):
        async with embedded_postgres(data_dir, shared_buffers="plenty"):
            pass


async def test_downloads_only_when_nothing_is_cached(tmp_path, monkeypatch):
    cached = await postgres_bin_dir()
    monkeypatch.setenv("AFTERTURN_CONDA_CHANNEL", (tmp_path / "no-channel").as_uri())
    assert await postgres_bin_dir() == cached
    monkeypatch.setenv("AFTERTURN_POSTGRES_CACHE_DIR", str(tmp_path / "empty"))
    with pytest.raises(SetupError, match=r"Cannot download Postgres.*AFTERTURN_DATABASE_URL"):
        await postgres_bin_dir()
