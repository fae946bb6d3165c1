import asyncio

from afterturn.db.spares import is_closed
from afterturn.server.serve import open_database
from afterturn.server.settings import ServerSettings
from tests.support.api import eventually

PID = "SELECT pg_backend_pid()"


async def test_kept_connections_starve_nobody(database_url):
    async with open_database(ServerSettings(database_url=database_url, database_pool_size=2)) as db:
        assert len(set(await asyncio.gather(*(db.fetchval(PID) for _ in range(20))))) <= 2
        async with db.pool.acquire() as first, db.pool.acquire() as second:
            assert await first.fetchval(PID) != await second.fetchval(PID)


async def test_a_connection_that_ends_while_it_is_kept_is_replaced(database_url, monkeypatch):
    monkeypatch.setattr("afterturn.db.spares._KEEP_SECONDS", 600)
    settings = ServerSettings(database_url=database_url)
    async with open_database(settings) as db, open_database(settings) as other:
        pid = await db.fetchval(PID)
        await other.execute("SELECT pg_terminate_backend($1)", pid)

        async def noticed():
            return is_closed(db.spares.kept[0])

        await eventually(noticed)
        assert await db.fetchval(PID) != pid
