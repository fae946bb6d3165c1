"""What ALWAYS_ON pipelines cost while nobody talks.

    python -m tests.benchmarks.idle_pipelines [--pipelines 200] [--seconds 30]

Measures one pipeline, then many, each with a session store of its own that holds a distilled conversation.
CPU is that of the services, the worker and Postgres together.
"""

import argparse
import asyncio
import os
import sys
from pathlib import Path

import asyncpg
import uvloop

from tests.benchmarks.pipeline_scale import cpu_seconds, installation
from tests.support.api import user
from tests.support.scripted_model import scripted_model

CPU_WITHIN = 2
# Long enough for the queue's log to be cleared, and for Postgres to publish its counts.
SETTLING_SECONDS = 22
WRITTEN = """SELECT sum(n_tup_ins + n_tup_upd + n_tup_del), pg_current_wal_insert_lsn()
             FROM pg_stat_user_tables WHERE schemaname = 'pipelines'"""


async def add_pipeline(client, number):
    store = f"sessions-{number}"
    await client.create_session_store(store)
    await client.create_session(store, actor_id="a", session_id="chat")
    await client.append(store, "chat", [user("I keep bees.")])
    pipeline = await client.create_pipeline(store, "memory", trigger="ALWAYS_ON")
    await client.wait_for_run((await client.run_pipeline(pipeline.name)).name)


async def postgres_cpu_seconds(db):
    """Of the connections alone: autovacuum and checkpoints follow the set-up, not the idling."""
    pids = await db.fetch("SELECT pid FROM pg_stat_activity WHERE application_name = 'afterturn'")
    fields = {pid: Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for (pid,) in pids}
    return {pid: (int(stat[11]) + int(stat[12])) / os.sysconf("SC_CLK_TCK") for pid, stat in fields.items()}


async def idle(db, processes, seconds):
    """The share of a core that is used, the rows that pipelines write, and the whole server's bytes of WAL."""
    await asyncio.sleep(SETTLING_SECONDS)
    ours, theirs, before = await cpu_seconds(processes), await postgres_cpu_seconds(db), await db.fetchrow(WRITTEN)
    await asyncio.sleep(seconds)
    used = await cpu_seconds(processes) - ours
    used += sum(total - theirs.get(pid, 0) for pid, total in (await postgres_cpu_seconds(db)).items())
    return used / seconds, *(end - start for start, end in zip(before, await db.fetchrow(WRITTEN), strict=True))


async def main(options):
    async with (
        scripted_model() as model,
        installation(model.url, 1) as (services, workers),
        services.client() as client,
    ):
        db = await asyncpg.connect(services.env["AFTERTURN_DATABASE_URL"])
        # It would analyse what the set-up wrote, which adds to the WAL.
        await db.execute("ALTER SYSTEM SET autovacuum = off")
        await db.execute("SELECT pg_reload_conf()")
        await client.create_memory_store("memory")
        await add_pipeline(client, 0)
        one, _, _ = await idle(db, [services, *workers], options.seconds)
        for start in range(1, options.pipelines, 20):
            await asyncio.gather(*(add_pipeline(client, n) for n in range(start, min(start + 20, options.pipelines))))
        many, rows, wal = await idle(db, [services, *workers], options.seconds)
        await db.close()
    checks = [
        (
            f"CPU of {options.pipelines} idle pipelines against one: {many / one:.2f} times "
            f"({many:.1%} and {one:.1%} of a core), target {CPU_WITHIN}",
            many <= CPU_WITHIN * one,
        ),
        (f"rows that they wrote in {options.seconds:g} s: {rows}, target 0 (all roles' WAL: {wal:,} bytes)", rows == 0),
    ]
    for text, met in checks:
        print(f"{'ok    ' if met else 'MISSED'} {text}")
    return all(met for _, met in checks)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pipelines", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=30, help="of each measurement")
    sys.exit(not uvloop.run(main(parser.parse_args())))
