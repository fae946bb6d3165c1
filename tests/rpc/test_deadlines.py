import asyncio

import pytest

from afterturn.server.deadlines import Deadlines


async def wait_within(deadlines, seconds):
    with deadlines.after(seconds):
        await asyncio.Event().wait()


async def test_each_deadline_ends_only_its_own_block():
    deadlines = Deadlines()
    with deadlines.after(0.001):
        pass
    late, *early = [asyncio.create_task(wait_within(deadlines, seconds)) for seconds in (600, 0.03, 0.01, 0.02, 0)]
    assert [type(each) for each in await asyncio.gather(*early, return_exceptions=True)] == [TimeoutError] * 4
    assert late.cancel()
    with pytest.raises(asyncio.CancelledError):
        await late
    assert not deadlines.pending


async def test_a_task_that_is_cancelled_as_its_time_runs_out_stays_cancelled():
    async def wait():
        with Deadlines().after(0):
            try:
                await asyncio.Event().wait()
            finally:
                asyncio.current_task().cancel()

    with pytest.raises(asyncio.CancelledError):
        await asyncio.create_task(wait())
