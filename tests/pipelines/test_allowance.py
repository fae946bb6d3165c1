import asyncio

import pytest

from afterturn.db.migrations import migrate
from afterturn.pipelines.worker.allowance import Allowance
from afterturn.server.serve import open_database
from afterturn.server.settings import ServerSettings


@pytest.fixture
async def db(database_url):
    async with open_database(ServerSettings(database_url=database_url)) as opened:
        await migrate(opened, "pipelines")
        yield opened


async def test_workers_that_ask_together_share_exactly_the_allowance(db):
    workers, calling, done = [Allowance(db, 5, lease_seconds=600) for _ in range(6)], [], asyncio.Event()

    async def call(worker):
        async with worker.slot():
            calling.append(worker)
            await done.wait()

    async def renew_all():
        await asyncio.sleep(0)
        await asyncio.gather(*(worker.renew() for worker in workers))
        await asyncio.sleep(0.01)

    calls = asyncio.gather(*(call(worker) for worker in workers for _ in range(2)))
    for _ in range(3):
        await renew_all()
    assert len(calling) == 5
    done.set()
    while not calls.done():
        await renew_all()
    assert len(calling) == 12
