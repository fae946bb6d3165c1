"""Steady chats, an ALWAYS_ON pipeline and contexts, with one failover to a synchronous replica halfway.

    python -m tests.benchmarks.soak [--minutes 20] [--turns-a-second 3]

Every acknowledged message and fact must be there afterwards, once. Memory, connections, and the tables that hold no
users' data are sampled throughout, and the last quarter is held against the second.
"""

import argparse
import asyncio
import itertools
import random
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median

import psutil

from afterturn.errors import ApiError
from tests.benchmarks.search_speed import fact, question
from tests.support.api import eventually
from tests.support.processes import up
from tests.support.replica import query, replicated_postgres

STORE = "soak"
ACTORS = 20
SAMPLES = 40
WORK_TABLES = (
    "memory.embedding_queue",
    "memory.paths_to_count",
    "memory.proposals",
    "pipelines.backlog",
    "pipelines.pgqueuer",
    "pipelines.pgqueuer_log",
)
# What the last quarter may have beyond the second: a share, and a number for the figures that are near zero.
SLACK_SHARE, SLACK = 0.15, 50


class Soak:
    def __init__(self, postgres, server, client):
        self.postgres, self.server, self.client = postgres, server, client
        self.messages, self.facts = defaultdict(list), defaultdict(list)
        self.calls, self.samples = Counter(), defaultdict(list)
        self.chance, self.numbers = random.Random(0), itertools.count()

    async def attempt(self, kind, call):
        try:
            result = await call
        except ApiError as error:
            self.calls[f"{kind} {error.error_code}"] += 1
            return None
        self.calls[kind] += 1
        return result

    async def chat(self, actor, pause, end):
        while time.monotonic() < end:
            await asyncio.sleep(self.chance.uniform(0, 2 * pause))
            number, chance = next(self.numbers), self.chance
            said = f"I {fact(chance).partition(' ')[2]}" if chance.random() < 0.2 else question(chance)
            stores = {"memory_store": STORE, "session_store": STORE}
            await self.attempt("context", self.client.context(said, actor_id=actor, **stores))
            turn = [{"role": "user", "content": said, "n": number}, {"role": "assistant", "content": "Noted."}]
            if await self.attempt("append", self.client.append(STORE, actor, turn)):
                self.messages[actor].append(number)
            if number % 10 == 0:
                note = self.client.put_entry(STORE, f"/{number}", f"Ticket {number}", actor_id=actor, pinned=True)
                if await self.attempt("put", note):
                    self.facts[actor].append(f"Ticket {number}")

    async def watch(self, seconds):
        for number in range(SAMPLES):
            await asyncio.sleep(seconds / SAMPLES)
            if number == SAMPLES // 2:
                psutil.Process(self.postgres.primary.pid).send_signal(signal.SIGQUIT)
                await self.postgres.primary.wait()
                await self.postgres.fail_over()
            live = self.postgres.address.postgres
            processes = [server := psutil.Process(self.server.pid), *server.children()]
            self.samples["memory, MB"].append(sum(each.memory_info().rss for each in processes) / 1e6)
            self.samples["open files"].append(sum(each.num_fds() for each in processes))
            connections = "SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'"
            self.samples["connections"].append(await query(live, connections))
            for table in WORK_TABLES:
                self.samples[f"rows in {table}"].append(await query(live, f"SELECT count(*) FROM {table}"))

    async def lost_or_doubled(self):
        wrong = 0
        for actor, numbers in self.messages.items():
            stored = Counter([item.data.get("n") async for item in self.client.list_items(STORE, actor)])
            wrong += sum(stored[number] != 1 for number in numbers)
            stored = Counter([entry.content async for entry in self.client.list_entries(STORE, actor_id=actor)])
            wrong += sum(stored[text] != 1 for text in self.facts[actor])
        return wrong

    def report_growth(self):
        print("\n| Median | Second quarter | Last quarter |\n|---|---|---|")
        flat = True
        for name, values in self.samples.items():
            early, late = median(values[SAMPLES // 4 : SAMPLES // 2]), median(values[-SAMPLES // 4 :])
            grew = late > max(early * (1 + SLACK_SHARE), early + (5 if name == "connections" else SLACK))
            flat &= not grew
            print(f"| {name} | {early:.0f} | {late:.0f}{' MISSED' if grew else ''} |")
        return flat


async def main(options):
    seconds = options.minutes * 60
    with tempfile.TemporaryDirectory() as folder:
        async with replicated_postgres() as postgres:
            await query(postgres.primary, "ALTER SYSTEM SET synchronous_standby_names = '*'")
            await query(postgres.primary, "SELECT pg_reload_conf()")
            await eventually(lambda: query(postgres.primary, "SELECT sync_state = 'sync' FROM pg_stat_replication"))
            async with up(Path(folder, "data"), database_url=postgres.address.url) as server, server.client() as client:
                await client.create_session_store(STORE, searchable=True)
                await client.create_memory_store(STORE)
                pipeline = await client.create_pipeline(STORE, STORE, trigger="ALWAYS_ON")
                actors = [f"actor-{number}" for number in range(ACTORS)]
                for actor in actors:
                    await client.create_session(STORE, actor, actor_id=actor)
                soak, end = Soak(postgres, server, client), time.monotonic() + seconds
                pause = ACTORS / options.turns_a_second
                await asyncio.gather(soak.watch(seconds), *(soak.chat(actor, pause, end) for actor in actors))
                runs = Counter([run.state async for run in client.list_runs(pipeline.name)])
                wrong = await soak.lost_or_doubled()
    print(f"Calls: {dict(soak.calls)}\nRuns: {dict(runs)}")
    print(f"Acknowledged writes that are lost or doubled: {wrong}{' MISSED' if wrong else ''}")
    return soak.report_growth() and not wrong and not runs["FAILED"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--turns-a-second", type=float, default=3)
    sys.exit(not asyncio.run(main(parser.parse_args())))
