"""Metrics, retention, and what the queue stores."""

import pytest
from prometheus_client import REGISTRY

from afterturn.distil.engine import Engine
from afterturn.pipelines.jobs import QueueQueries
from afterturn.pipelines.settings import WorkerSettings
from afterturn.pipelines.worker.upkeep import Upkeep
from tests.pipelines.scripts import PLACES, TORTOISE, Gate, crowd, start
from tests.support.api import MISSING, user


@pytest.fixture
def upkeep(stack):
    return Upkeep(stack.db, stack.runtime.router, WorkerSettings(run_retention_days=30))


def metric(name, **labels):
    return REGISTRY.get_sample_value(f"afterturn_{name}", labels) or 0


async def test_metrics_show_waiting_work_and_outcomes(rest, model, sessions, pipeline, upkeep):
    await crowd(rest, sessions, 2 * PLACES)
    succeeded = metric("pipeline_actors_total", state="SUCCEEDED")
    gate = model.script = Gate()
    run = await start(rest, pipeline)
    await gate.holds(PLACES)
    await upkeep.measure()
    assert [metric("jobs", entrypoint="llm_actor", status=status) for status in ("picked", "queued")] == [
        1.5 * PLACES,
        0.5 * PLACES,
    ]
    assert metric("pending_actors") == 2 * PLACES and metric("oldest_undistilled_seconds", trigger="MANUAL_ONLY") > 0
    gate.open()
    await rest.finished(run)
    await upkeep.measure()
    assert metric("pending_actors") == 0
    assert metric("pipeline_actors_total", state="SUCCEEDED") == succeeded + 2 * PLACES


async def test_retention_removes_old_runs_and_keeps_memory_and_checkpoints(
    stack, rest, sessions, memory, pipeline, upkeep
):
    await rest.session(sessions, "a", user(TORTOISE))
    old, recent = [(await rest.run(pipeline))["name"] for _ in range(2)]
    age = "UPDATE pipelines.runs SET end_time = now() - interval '31 days' WHERE id = $1"
    await stack.db.execute(age, int(old.rpartition("/")[2]))
    await Upkeep(stack.db, stack.runtime.router, WorkerSettings()).clean()
    assert await rest("GET", old)
    await upkeep.clean()
    assert await rest.refusal("GET", old) == MISSING and await rest("GET", recent)
    assert (await rest.run(pipeline))["stats"]["actors_total"] == 0
    assert await rest.memory_text(memory, "a") == TORTOISE


async def test_a_deleted_pipeline_leaves_no_proposal_behind(stack, rest, sessions, pipeline, upkeep):
    await rest.session(sessions, "a", user("I collect theremins."))
    await rest.run(pipeline, dry_run=True)
    assert await schemas_holding(stack.db, "theremins") == {"sessions", "memory"}
    await rest("DELETE", pipeline)
    await upkeep.clean()
    assert await schemas_holding(stack.db, "theremins") == {"sessions"}
    assert await schemas_holding(stack.db, pipeline.split("/")[1]) == set()


async def test_a_fault_fails_the_actor_and_its_text_is_kept_nowhere(stack, rest, sessions, pipeline, monkeypatch):
    async def faulty(*arguments):
        raise ValueError("cannot handle 'I collect ocarinas.'")

    monkeypatch.setattr(Engine, "distil", faulty)
    await rest.session(sessions, "a", user("I collect ocarinas."))
    assert "request id" in (await rest.run(pipeline, "FAILED"))["error"]
    assert await schemas_holding(stack.db, "ocarinas") == {"sessions"}


async def test_the_queues_tables_are_those_that_pgqueuer_expects(stack):
    assert not (await QueueQueries(stack.db).plan_upgrade()).statements


async def schemas_holding(db, word):
    """The schemas in which some row holds the word, as text or as bytes."""
    found = set()
    for schema, table in await db.fetch("SELECT schemaname, tablename FROM pg_tables WHERE schemaname !~ '^(pg_|inf)'"):
        query = f"SELECT 1 FROM {schema}.{table} AS whole WHERE whole::text ~ $1"
        if await db.fetchval(query, f"{word}|{word.encode().hex()}"):
            found.add(schema)
    return found
