"""Whether memory's costs stay flat as an entry, an actor and a store grow.

    python -m tests.benchmarks.fact_scale [--rounds N] [--only backup|actor|store]

CPU is that of the server and its Postgres together. The small and the large case take turns.
"""

import argparse
import asyncio
import random
import subprocess
import sys
import time
from contextlib import suppress
from statistics import median

import psutil

from afterturn.db.embedded.binaries import postgres_bin_dir
from tests.benchmarks.search_speed import fact, question
from tests.benchmarks.search_stack import STORE, copy_actor, embedded, search_stack

TOWNS = "Tartu Ghent Porto Leeds Graz Lund Turku Bergen Split Basel Cork Lyon Bari Gdansk Varna".split()  # noqa: SIM905
DOGS = "beagle poodle collie terrier spaniel boxer husky pug setter whippet corgi akita mastiff pointer dingo".split()  # noqa: SIM905


def report(what, small, large, unit, at_most):
    met = large / small <= at_most
    verdict = at_most if met else f"{at_most} MISSED"
    print(f"| {what} | {small:,.1f} {unit} | {large:,.1f} {unit} | {large / small:.2f} | {verdict} |", flush=True)
    return met


def cpu_ms():
    """Of every thread of this process's descendants. The scheduler's count is far finer than the kernel's ticks."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess, FileNotFoundError, ProcessLookupError):
            for thread in process.threads():
                with open(f"/proc/{process.pid}/task/{thread.id}/schedstat") as counts:  # noqa: PTH123
                    total += int(counts.read().split()[0])
    return total / 1e6


async def compare(cases, work, rounds, db):
    """The median CPU and time of `work(case, round)` for each case. CPU includes the embedding that follows."""
    measured = {case: [] for case in cases}
    for number in range(-2, rounds):
        for case in cases:
            cpu, started = cpu_ms(), time.perf_counter()
            await work(case, number)
            ms = (time.perf_counter() - started) * 1000
            await embedded(db)
            if number >= 0:
                measured[case].append((cpu_ms() - cpu, ms))
    return zip(*(map(median, zip(*samples, strict=True)) for samples in measured.values()), strict=True)


async def small_run(client, store, actor, pipeline, number):
    said = f"I have a {DOGS[number % len(DOGS)]} that I got in {TOWNS[number // len(DOGS) % len(TOWNS)]}."
    await client.append(store, actor, [{"role": "user", "content": said}])
    run = await client.run_pipeline(pipeline)
    while run.state == "RUNNING":
        await asyncio.sleep(0.01)
        run = await client.get_run(run.name)
    assert (run.state, run.stats.actors_succeeded) == ("SUCCEEDED", 1), run


async def backup_size(options):
    sizes = []
    async with search_stack() as (server, client, db):
        chance, written = random.Random(0), 0
        for appends in (300, 3000):
            for _ in range(appends - written):
                await client.put_entry(STORE, "/log.md", fact(chance), actor_id="a", append=True)
            written = appends
            await embedded(db)
            command = [await postgres_bin_dir() / "pg_dump", "--format=custom", server.env["AFTERTURN_DATABASE_URL"]]
            sizes.append(len(subprocess.run(command, capture_output=True, check=True).stdout) / 1000)
    return [report("Backup after 300 and 3,000 appends to one entry", *sizes, "kB", 15)]


async def growing_actor(options):
    async with search_stack() as (_, client, db):
        chance, met = random.Random(0), []
        await client.create_session_store(STORE)
        pipeline = (await client.create_pipeline(STORE, STORE)).name
        for per_entry in (50, 1):
            actors = {f"{facts}-by-{per_entry}": facts for facts in (500, 5000)}
            for actor, facts in actors.items():
                await client.create_session(STORE, actor, actor_id=actor)
                for number in range(facts // per_entry):
                    content = "\n".join(fact(chance) for _ in range(per_entry))
                    await client.create_entry(STORE, f"/topic{number}.md", content, actor_id=actor)
            await embedded(db)
            await db.execute("ANALYZE")

            async def write_and_search(actor, _):
                await client.put_entry(STORE, "/new.md", fact(chance), actor_id=actor, append=True)
                assert await client.search(STORE, question(chance), actor_id=actor)

            label = f"500 and 5,000 facts, {per_entry} an entry"
            cpu, _ = await compare(
                actors, lambda actor, n: small_run(client, STORE, actor, pipeline, n), options.rounds, db
            )
            met.append(report(f"CPU of a small run, {label}", *cpu, "ms", 1.3))
            cpu, _ = await compare(actors, write_and_search, options.rounds, db)
            met.append(report(f"CPU of a write and a search, {label}", *cpu, "ms", 1.5))
    return met


async def growing_store(options):
    async with search_stack() as (_, client, db):
        chance, pipelines = random.Random(0), {}
        for entries in (1000, 100_000):
            store = f"store-{entries}"
            await client.create_memory_store(store)
            await client.create_session_store(store)
            await client.create_session(store, "a", actor_id="a")
            for number in range(10):
                await client.create_entry(store, f"/topic{number}.md", fact(chance), actor_id="a")
            await embedded(db)
            await copy_actor(db, store, "a", entries // 10 - 1)
            pipelines[store] = (await client.create_pipeline(store, store)).name
        cpu, ms = await compare(
            pipelines, lambda store, n: small_run(client, store, "a", pipelines[store], n), options.rounds, db
        )
    label = "a run with one new message, 1,000 and 100,000 entries in the store"
    return [report(f"CPU of {label}", *cpu, "ms", 1.3), report(f"Time of {label}", *ms, "ms", 1.3)]


PARTS = {"backup": backup_size, "actor": growing_actor, "store": growing_store}


async def main(options):
    print("| | Small | Large | Times | At most |\n|---|---|---|---|---|")
    met = [each for name, part in PARTS.items() if options.only in (None, name) for each in await part(options)]
    return all(met)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=25)
    parser.add_argument("--only", choices=PARTS)
    sys.exit(not asyncio.run(main(parser.parse_args())))
