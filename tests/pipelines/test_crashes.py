"""Real processes that die, freeze and restart in mid-run. Each time the run ends, and nothing is applied twice."""

import asyncio
import os
import signal
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import aiohttp
import pytest

from afterturn.db.embedded import embedded_postgres
from tests.pipelines.scripts import PLACES, Gate, counts, crowd, results, start
from tests.support import scrape
from tests.support.api import Api, RestTransport, eventually
from tests.support.processes import ADMIN_TOKEN, apart, serve
from tests.support.scripted_model import keep_everything, scripted_model

ACTORS = 24


@dataclass
class Cluster:
    postgres: object
    services: dict
    # By the API key that each shows the model.
    workers: dict
    model: object
    api: Api

    def busy_worker(self):
        return self.workers[self.model.prompts[-1].authorization.split()[1]]


@pytest.fixture(scope="module")
async def cluster():
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="afterturn-test-")))
        postgres = await stack.enter_async_context(embedded_postgres(folder / "postgres", fsync="off"))
        model = await stack.enter_async_context(scripted_model())
        settings = {"llm_model": "scripted", "llm_base_url": model.url, "llm_concurrency": PLACES, "drain_seconds": 1}
        groups = ("sessions gateway", "memory", "pipelines")
        services = await stack.enter_async_context(apart(postgres.url, groups, **settings))
        settings |= {f"{role}_address": services[role].address for role in ("sessions", "memory")}
        workers = {
            key: serve("worker", database_url=postgres.url, llm_api_key=key, job_takeover_seconds=4, **settings)
            for key in ("first", "second")
        }
        await asyncio.gather(*map(stack.enter_async_context, workers.values()))
        http = await stack.enter_async_context(aiohttp.ClientSession())
        yield Cluster(
            postgres, services, workers, model, Api(RestTransport(http, services["gateway"].url), ADMIN_TOKEN)
        )


@asynccontextmanager
async def in_mid_run(cluster):
    """Yields with half the actors done and every place waiting for the model. Afterwards checks the whole run."""
    api, model, gate = cluster.api, cluster.model, Gate()
    sessions, memory = await api.session_store(), await api.memory_store()
    actors = await crowd(api, sessions, ACTORS)
    pipeline = await api.pipeline(sessions, memory)
    model.prompts.clear()
    model.script = lambda prompt: keep_everything(prompt) if len(model.prompts) <= ACTORS // 2 else gate(prompt)
    run = await start(api, pipeline)
    await eventually(lambda: _at_least(gate, PLACES))
    yield gate, run
    gate.open()

    async def answers():
        replies = [await api.send("GET", path) for path in (run, sessions, memory)]
        return all(status == 200 for status, _ in replies)

    await eventually(answers)
    ended = await api.finished(run)
    assert ended["state"] == "SUCCEEDED", ended
    assert counts(ended, "actors_succeeded", "sessions_read", "items_read", "entries_added") == (ACTORS,) * 4
    written = {
        actor: [entry["after"]["content"] for change in result["changes"] for entry in change["entries"]]
        for actor, result in (await results(api, run)).items()
    }
    assert written == {actor: [f"My badge says {actor}."] for actor in actors}
    assert counts(await api.run(pipeline), "actors_total") == (0,)


async def _at_least(gate, count):
    return gate.held >= count


async def test_the_allowance_holds_across_workers(cluster):
    async with in_mid_run(cluster) as (gate, _):

        async def both_have_looked():
            return all([await scrape.total(worker, "afterturn_pending_actors") for worker in cluster.workers.values()])

        await eventually(both_have_looked)
        assert gate.most_held == PLACES


@pytest.mark.parametrize("ending", ["kill", "stop"])
async def test_another_worker_takes_over_from_one_that_ends(cluster, ending):
    async with in_mid_run(cluster):
        worker = cluster.busy_worker()
        assert not await getattr(worker, ending)()
    await worker.start()


async def test_a_frozen_worker_wakes_to_find_its_work_done(cluster):
    async with in_mid_run(cluster) as (gate, run):
        worker, memory = cluster.busy_worker(), cluster.services["memory"]
        worker.signal(signal.SIGSTOP)
        try:
            gate.open()
            await cluster.api.finished(run)
            commits = await commit_count(memory)
        finally:
            worker.signal(signal.SIGCONT)

        async def commits_late():
            return await commit_count(memory) > commits

        await eventually(commits_late)


async def commit_count(memory):
    return await scrape.total(memory, "afterturn_request_seconds_count", method="MemoryLedger.CommitWindow")


@pytest.mark.parametrize("role", ["sessions", "memory", "pipelines"])
async def test_a_service_restarts(cluster, role):
    async with in_mid_run(cluster) as (gate, _):
        await cluster.services[role].kill()
        gate.open()
        await cluster.services[role].start()


async def test_postgres_crashes(cluster):
    async with in_mid_run(cluster) as (gate, _):
        os.kill(cluster.postgres.pid, signal.SIGKILL)
        gate.open()
        await cluster.postgres.start()
