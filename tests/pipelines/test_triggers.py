"""Runs that start by themselves. Time passes by moving the stored times back."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from afterturn.pipelines.worker.triggers import Triggers
from afterturn.pipelines.worker.watching import Watcher
from tests.pipelines.scripts import PARROT, TORTOISE, Gate, results, start
from tests.support.api import assistant, eventually, user
from tests.support.scripted_model import Refusal

FILLER = [assistant("Noted.")] * 9


class Clock:
    """Makes things fall due for one pipeline, and looks at it without waiting for the worker's next round."""

    def __init__(self, stack, pipeline, uid):
        self.stack, self.pipeline, self.uid = stack, pipeline, uid
        self.triggers = Triggers(stack.db, "scripted")
        self.watcher = Watcher(stack.db, stack.runtime.router, "scripted", stack.runtime.spawn)

    async def rewind(self, table, column, **period):
        key = "uid" if table == "pipelines" else "pipeline_uid"
        query = f"UPDATE pipelines.{table} SET {column} = {column} - $2::interval WHERE {key} = $1"
        await self.stack.db.execute(query, self.uid, timedelta(**period))

    async def runs(self):
        """Oldest first, once they have ended."""
        listed = await self.stack.rest.every(f"{self.pipeline}/runs", "pipeline_runs")
        return [await self.stack.rest.finished(run["name"]) for run in reversed(listed)]

    async def look(self):
        await self.watcher.watch(self.uid)
        return await self.runs()


@pytest.fixture
async def clock(stack, pipeline):
    uid = await stack.db.fetchval("SELECT uid FROM pipelines.pipelines WHERE id = $1", pipeline.split("/")[1])
    yield Clock(stack, pipeline, uid)
    await stack.rest("DELETE", pipeline)


async def set_policy(rest, pipeline, **policy):
    await rest("PATCH", pipeline, {"dreamer_policy": policy})


async def test_a_schedule_fires_once_however_many_workers_see_it(rest, sessions, memory, pipeline, clock):
    await rest.session(sessions, "a", user(TORTOISE))
    await set_policy(rest, pipeline, trigger="SCHEDULED", schedule="0 0 1 1 *")
    await clock.rewind("pipelines", "next_run_time", days=2000)
    await asyncio.gather(*(clock.triggers.fire() for _ in range(8)))
    (run,) = await clock.runs()
    assert run["trigger"] == "SCHEDULED" and await rest.memory_text(memory, "a") == TORTOISE
    assert (await rest("GET", pipeline))["next_run_time"] == f"{datetime.now(UTC).year + 1}-01-01T00:00:00Z"


async def test_a_time_that_comes_during_a_run_is_not_lost(rest, model, sessions, pipeline, clock):
    await rest.session(sessions, "a", user(TORTOISE))
    await set_policy(rest, pipeline, trigger="SCHEDULED")
    gate = model.script = Gate()
    await start(rest, pipeline)
    await clock.rewind("pipelines", "next_run_time", days=2)
    await clock.triggers.fire()
    gate.open()

    async def both():
        return [run["trigger"] for run in await clock.runs()] == ["MANUAL_ONLY", "SCHEDULED"]

    assert await eventually(both)


async def test_always_on_runs_for_ten_items_or_a_quiet_half_hour(rest, sessions, memory, pipeline, clock):
    await set_policy(rest, pipeline, trigger="ALWAYS_ON")
    await rest.session(sessions, "quiet", user(PARROT))
    await rest.session(sessions, "busy", *FILLER)
    assert await clock.look() == []

    await rest.session(sessions, "busy", user(TORTOISE))
    (run,) = await eventually(clock.runs)
    assert run["trigger"] == "ALWAYS_ON" and list(await results(rest, run["name"])) == ["busy"]

    await clock.rewind("backlog", "last_activity_time", minutes=29)
    assert await clock.look() == [run]
    await clock.rewind("backlog", "last_activity_time", minutes=1)
    assert list(await results(rest, (await clock.look())[1]["name"])) == ["quiet"]
    assert len(await clock.look()) == 2


async def test_the_policy_says_when_an_actor_is_due(rest, sessions, pipeline, clock):
    await set_policy(rest, pipeline, trigger="ALWAYS_ON", min_new_items=2, quiet_period="600.000000001s")
    await rest.session(sessions, "quiet", user(PARROT))
    await rest.session(sessions, "busy", user(TORTOISE), assistant("Noted."))
    (run,) = await clock.look()
    assert list(await results(rest, run["name"])) == ["busy"]
    await clock.rewind("backlog", "last_activity_time", minutes=10)
    assert list(await results(rest, (await clock.look())[1]["name"])) == ["quiet"]


@pytest.mark.parametrize(
    "policy", [{"min_new_items": -1}, {"quiet_period": "4s"}, {"quiet_period": "0s"}, {"quiet_period": "99999999999s"}]
)
async def test_thresholds_that_make_no_sense_are_refused(rest, pipeline, policy):
    assert await rest.refusal("PATCH", pipeline, {"dreamer_policy": policy}) == "400 INVALID_PARAMETER_VALUE"


@pytest.mark.parametrize("status", [400, 401], ids=["actor", "run"])
async def test_failures_back_off_up_to_a_day(rest, model, sessions, pipeline, clock, status):
    model.script = lambda prompt: Refusal(status)
    await set_policy(rest, pipeline, trigger="ALWAYS_ON")
    await rest.session(sessions, "a", user(TORTOISE), *FILLER)
    assert [run["state"] for run in await clock.look()] == ["FAILED"]

    async def runs_after(**period):
        await clock.rewind("backoffs", "retry_time", **period)
        return len(await clock.look())

    assert [await runs_after(minutes=minutes) for minutes in (0, 1, 1, 1)] == [1, 2, 2, 3]
    await clock.rewind("backoffs", "delay", days=-1)
    assert [await runs_after(hours=hours) for hours in (1, 23, 1)] == [4, 4, 5]
    await set_policy(rest, pipeline, model="mended")
    assert len(await clock.look()) == 6


async def test_the_worker_notices_a_change_by_itself_and_leaves_idle_pipelines_alone(stack, rest, sessions, clock):
    await set_policy(rest, clock.pipeline, trigger="ALWAYS_ON", min_new_items=1)
    spawned, watched = [], []

    class Onlooker(Watcher):
        async def watch(self, uid):
            watched.append(uid)
            return True

    onlooker = Onlooker(stack.db, stack.runtime.router, "scripted", spawned.append)

    async def looked_at():
        watched.clear()
        await onlooker.look()
        while spawned:
            await spawned.pop()
        return clock.uid in watched

    assert await looked_at() and not await looked_at()
    await rest.session(sessions, "a", user(TORTOISE))
    (run,) = await eventually(clock.runs)
    assert run["state"] == "SUCCEEDED" and await looked_at()


async def test_a_lost_store_is_reported_by_one_failed_run(rest, sessions, pipeline, clock):
    await set_policy(rest, pipeline, trigger="ALWAYS_ON")
    await rest("DELETE", sessions)
    await clock.look()
    (run,) = await clock.look()
    assert run["state"] == "FAILED" and sessions in run["error"]
