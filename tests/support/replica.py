"""A database that goes back in time: a real primary, a streaming replica that falls behind, and its promotion."""

import asyncio
import subprocess
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import asyncpg

from afterturn.db.embedded import EmbeddedPostgres, embedded_postgres
from tests.support.api import eventually


class TcpRelay:
    """A loopback port in front of an embedded Postgres, which has only a Unix socket."""

    def __init__(self, postgres):
        self.postgres = postgres
        self.port = 0
        self.flowing = asyncio.Event()
        """Cleared, the server looks frozen: connections are accepted and nothing is answered."""
        self.flowing.set()
        self._tasks = set()

    @property
    def url(self):
        return f"postgresql://afterturn@127.0.0.1:{self.port}/postgres"

    async def cut(self):
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def accept(self, reader, writer):
        task = asyncio.create_task(self._serve(reader, writer))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _serve(self, reader, writer):
        async with AsyncExitStack() as stack:
            stack.enter_context(suppress(OSError))
            stack.callback(writer.close)
            from_server, to_server = await asyncio.open_unix_connection(socket_path(self.postgres))
            stack.callback(to_server.close)
            await asyncio.gather(self._pump(reader, to_server), self._pump(from_server, writer))

    async def _pump(self, reader, writer):
        while data := await reader.read(65536):
            await self.flowing.wait()
            writer.write(data)
            await writer.drain()
        writer.close()


def socket_path(postgres):
    return f"{parse_qs(urlsplit(postgres.url).query)['host'][0]}/.s.PGSQL.5432"


@asynccontextmanager
async def tcp_relay(postgres):
    relay = TcpRelay(postgres)
    async with await asyncio.start_server(relay.accept, "127.0.0.1", 0) as server:
        relay.port = server.sockets[0].getsockname()[1]
        try:
            yield relay
        finally:
            await relay.cut()


async def query(postgres, statement):
    connection = await asyncpg.connect(postgres.url)
    try:
        return await connection.fetchval(statement)
    finally:
        await connection.close()


@dataclass
class Replicated:
    primary: EmbeddedPostgres
    replica: EmbeddedPostgres
    # Give Afterturn `address.url`. It leads to the primary until `fail_over`.
    address: TcpRelay
    _replication: TcpRelay

    async def stop_replicating(self):
        """The replica has everything written so far, and will get nothing more."""
        written = await query(self.primary, "SELECT pg_current_wal_flush_lsn()::text")
        await eventually(lambda: query(self.replica, f"SELECT pg_last_wal_replay_lsn() >= '{written}'"))
        self._replication.flowing.clear()

    async def promote(self):
        await query(self.replica, "SELECT pg_promote()")

    async def fail_over(self):
        await self.promote()
        self.address.postgres = self.replica
        await self.address.cut()


@asynccontextmanager
async def replicated_postgres():
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="afterturn-test-")))
        primary = await stack.enter_async_context(embedded_postgres(folder / "primary", fsync="off"))
        replication = await stack.enter_async_context(tcp_relay(primary))
        (folder / "replica").mkdir()
        options = ("--write-recovery-conf", "--checkpoint=fast", "--no-sync", f"--dbname={replication.url}")
        command = [primary.bin_dir / "pg_basebackup", *options, "--pgdata", folder / "replica/postgres"]
        await asyncio.to_thread(subprocess.run, command, check=True)
        replica = await stack.enter_async_context(embedded_postgres(folder / "replica", fsync="off"))
        yield Replicated(primary, replica, await stack.enter_async_context(tcp_relay(primary)), replication)
