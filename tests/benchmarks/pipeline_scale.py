"""Runs a pipeline over many actors against a scripted model of fixed latency.

    python -m tests.benchmarks.pipeline_scale [--actors 10000 100000] [--latency 0.05] [--busy-actors 6400]

Each measurement has a fresh Postgres with fsync on, the services in one process and workers in their own.
Every actor has one new conversation that holds one fact.
"""

import argparse
import asyncio
import json
import sys
import tempfile
import time
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import uvloop

from afterturn.db.embedded import embedded_postgres
from tests.support import scrape
from tests.support.api import assistant, user
from tests.support.processes import serve
from tests.support.scripted_model import keep_everything, scripted_model

ALLOWANCE = 64
LINEAR_WITHIN = 1.3
MEMORY_WITHIN = 1.1
IDLE_SHARE = 0.01
BUSY_SHARE = 0.9


class SlowScript:
    """Answers after a fixed time, and notes how long and how many calls it held."""

    def __init__(self, model, latency):
        self._model, self._latency = model, latency
        self._held = 0
        self.most_held = 0
        self.seconds_held = 0.0

    async def __call__(self, prompt):
        self._model.prompts.clear()
        self._held += 1
        self.most_held = max(self.most_held, self._held)
        try:
            await asyncio.sleep(self._latency)
        finally:
            self._held -= 1
        self.seconds_held += self._latency
        return keep_everything(prompt)


@dataclass
class Measurement:
    actors: int
    seconds: float
    idle_seconds: float
    worker_mib: float
    worker_cpu_ms: float
    services_cpu_ms: float
    busy_share: float
    most_calls: int


@asynccontextmanager
async def installation(model_url, worker_count):
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="afterturn-bench-")))
        postgres = await stack.enter_async_context(embedded_postgres(folder / "postgres"))
        settings = {"database_url": postgres.url, "llm_base_url": model_url, "llm_model": "scripted"}
        services = await stack.enter_async_context(serve("sessions", "memory", "pipelines", "gateway", **settings))
        settings |= {"sessions_address": services.address, "memory_address": services.address}
        workers = [serve("worker", llm_concurrency=ALLOWANCE, **settings) for _ in range(worker_count)]
        await asyncio.gather(*map(stack.enter_async_context, workers))
        yield services, workers


async def load(client, store, actors):
    numbers = iter(range(actors))

    async def write():
        for number in numbers:
            await client.create_session(store, actor_id=f"actor-{number}", session_id=f"chat-{number}")
            items = [user(f"My customer number is {number}."), assistant("Thank you, I have noted it.")]
            await client.append(store, f"chat-{number}", items)

    await asyncio.gather(*(write() for _ in range(32)))


async def timed_run(client, pipeline, expected_actors):
    run = await client.wait_for_run((await client.run_pipeline(pipeline)).name)
    assert (run.state, run.stats.actors_succeeded, run.stats.entries_added) == ("SUCCEEDED", *[expected_actors] * 2), (
        run
    )
    return (run.end_time - run.create_time).total_seconds()


async def cpu_seconds(processes):
    return sum([await scrape.total(process, "process_cpu_seconds_total") for process in processes])


async def note_memory(worker, sizes):
    while True:
        sizes.append(await scrape.total(worker, "process_resident_memory_bytes"))
        await asyncio.sleep(2)


async def measure(actors, latency, worker_count):
    async with (
        scripted_model() as model,
        installation(model.url, worker_count) as (services, workers),
        services.client() as client,
    ):
        await client.create_memory_store("memory")
        # A first, small run loads what the workers load once.
        for store, size in (("warm-up", 2 * ALLOWANCE), ("sessions", actors)):
            await client.create_session_store(store)
            await load(client, store, size)
        await client.create_memory_store("warm-up")
        await timed_run(client, (await client.create_pipeline("warm-up", "warm-up")).name, 2 * ALLOWANCE)

        script = model.script = SlowScript(model, latency)
        pipeline, sizes = (await client.create_pipeline("sessions", "memory")).name, []
        before = [await cpu_seconds(group) for group in (workers, [services])]
        watcher = asyncio.create_task(note_memory(workers[0], sizes))
        seconds = await timed_run(client, pipeline, actors)
        watcher.cancel()
        after = [await cpu_seconds(group) for group in (workers, [services])]
        return Measurement(
            actors,
            seconds,
            await timed_run(client, pipeline, 0),
            max(sizes) / 2**20,
            *(1000 * (end - start) / actors for start, end in zip(before, after, strict=True)),
            script.seconds_held / (ALLOWANCE * seconds),
            script.most_held,
        )


async def main(options):
    async def reported(actors, latency, worker_count):
        started = time.monotonic()
        measured = await measure(actors, latency, worker_count)
        figures = {name: round(value, 3) for name, value in vars(measured).items()}
        print(json.dumps({"latency": latency, "workers": worker_count, **figures}), flush=True)
        print(f"  ({time.monotonic() - started:.0f} s with set-up)", file=sys.stderr)
        return measured

    checks = []
    if sizes := [await reported(actors, options.latency, 1) for actors in options.actors]:
        small, large = sizes[0], sizes[-1]
        growth = (large.seconds / large.actors) / (small.seconds / small.actors)
        memory, idle = large.worker_mib / small.worker_mib, large.idle_seconds / large.seconds
        checks += [
            (f"time an actor, {large.actors:,} against {small.actors:,}: {growth:.2f}", growth <= LINEAR_WITHIN),
            (f"worker memory, the same: {memory:.2f}", memory <= MEMORY_WITHIN),
            (f"a run with nothing new, against a full one: {idle:.3%}", idle < IDLE_SHARE),
        ]
    if options.busy_actors:
        busy = await reported(options.busy_actors, options.busy_latency, 2)
        checks += [
            (f"allowance in use: {busy.busy_share:.1%}", busy.busy_share >= BUSY_SHARE),
            (f"most calls at once from 2 workers: {busy.most_calls} of {ALLOWANCE}", busy.most_calls <= ALLOWANCE),
        ]
    for text, met in checks:
        print(f"{'ok    ' if met else 'MISSED'} {text}")
    return all(met for _, met in checks)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--actors", type=int, nargs="*", default=[10_000, 100_000], help="sizes to compare")
    parser.add_argument("--latency", type=float, default=0.05, help="the model's, in seconds, at those sizes")
    parser.add_argument("--busy-actors", type=int, default=6400, help="for the allowance's use; 0 skips it")
    parser.add_argument("--busy-latency", type=float, default=1.0, help="the model's, in seconds, for that")
    sys.exit(not uvloop.run(main(parser.parse_args())))
