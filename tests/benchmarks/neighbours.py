"""What a search suffers from the other users of one server.

    python -m tests.benchmarks.neighbours [--only run|flood|large|lines]

The search is another principal's, over 200 facts in a store of its own, sent 20 times a second.
"""

import argparse
import asyncio
import multiprocessing
import random
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from statistics import median, quantiles

import aiohttp
import psutil

from tests.benchmarks.process_memory import megabytes, reset_peak
from tests.benchmarks.search_speed import fact, question, timed
from tests.benchmarks.search_stack import STORE, embedded, search_stack
from tests.support.api import Api, RestTransport
from tests.support.processes import ADMIN_TOKEN

FLOOD_CLIENTS, FLOOD_SECONDS = 64, 10
RUN_ACTORS, RUN_MESSAGES = 16, 300
LINES, LINES_SECONDS, LINES_MEGABYTES = 149_000, 10, 300


def verdict(met):
    return "" if met else " MISSED"


async def fill(api, store, actor, facts, per_entry=50):
    chance = random.Random(actor)
    for number in range(facts // per_entry):
        await api.remember(store, actor, f"/{number}.md", "\n".join(fact(chance) for _ in range(per_entry)))


class Neighbourhood:
    def __init__(self, server, admin, db):
        self.server, self.admin, self.db = server, admin, db
        self.chance = random.Random(0)

    async def search(self, api, store, actor="a"):
        return (
            await timed(api("POST", f"{store}/entries:search", {"actor_id": actor, "query": question(self.chance)}))
        )[0]

    async def settle(self):
        _, self.victim = await self.admin.principal()
        self.store = await self.victim.memory_store()
        await fill(self.victim, self.store, "a", 200)
        await embedded(self.db)
        await self.searches_during(asyncio.sleep(2))
        self.idle, _ = await self.searches_during(asyncio.sleep(4))
        self.row("Idle", self.idle, None)

    async def searches_during(self, work):
        task, times = asyncio.ensure_future(work), []
        while not task.done():
            times.append(await self.search(self.victim, self.store))
            await asyncio.sleep(0.05)
        return times, task.result()

    def row(self, label, times, at_most):
        ratio = median(times) / median(self.idle)
        met = at_most is None or ratio <= at_most
        figures = f"{median(times):.1f} | {quantiles(times, n=20)[-1]:.1f} | {ratio:.1f}"
        print(f"| {label} | {figures} | {at_most or ''}{verdict(met)} |", flush=True)
        return met

    async def run(self):
        sessions, memory = await self.admin.session_store(), await self.admin.memory_store()
        for actor in range(RUN_ACTORS):
            said = (f"I {fact(self.chance).partition(' ')[2]}" for _ in range(RUN_MESSAGES))
            await self.admin.session(sessions, str(actor), *({"role": "user", "content": text} for text in said))
        run = await self.admin("POST", f"{await self.admin.pipeline(sessions, memory)}/run")

        async def finished():
            while (await self.admin("GET", run["name"]))["state"] == "RUNNING":
                await asyncio.sleep(0.5)

        times, _ = await self.searches_during(finished())
        await embedded(self.db)
        return self.row(f"During a `builtin` run of {RUN_ACTORS} actors", times, 5)

    async def flood(self):
        await fill(self.admin, f"memory-stores/{STORE}", "flooded", 200)
        await embedded(self.db)
        # In a process of its own, so that it does not delay the measuring client.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            await asyncio.wrap_future(pool.submit(send_flood, self.server.url, 0))
            flooding = asyncio.wrap_future(pool.submit(send_flood, self.server.url, FLOOD_SECONDS))
            times, statuses = await self.searches_during(flooding)
        met = self.row(f"During a flood from {FLOOD_CLIENTS} clients", times, 10)
        print(f"| The flood's answers: {statuses[200]:,} served, {statuses[429]:,} refused{verdict(statuses[429])} |")
        return met and statuses[429] > 0

    async def large(self):
        store = f"memory-stores/{STORE}"
        await fill(self.admin, store, "large", 50_000, per_entry=1000)
        await fill(self.admin, store, "small", 1000)
        first = await self.search(self.admin, store, "large")
        later = []
        for _ in range(9):
            await self.search(self.admin, store, "small")
            later.append(await self.search(self.admin, store, "large"))
        await self.admin("POST", f"{store}/actors:erase", {"actor_id": "large"})
        met = median(later) < first / 10
        print(f"| 50,000 facts: {first:,.0f} ms at first, {median(later):.0f} ms after another actor{verdict(met)} |")
        return met

    async def lines(self):
        store, seconds = f"memory-stores/{STORE}", defaultdict(list)
        processes = psutil.Process(self.server.pid).children()
        for process in processes:
            # Or the peak of an earlier part would hide this one's.
            reset_peak(process)
        sizes_before = [megabytes(process, "VmHWM") for process in processes]

        def content(letter):
            return "\n".join(f"{letter}{number:05x}" for number in range(LINES))

        async def step(name, call):
            milliseconds, answer = await timed(call)
            seconds[name].append(milliseconds / 1000)
            return answer

        async def work():
            made = [await step("create", self.admin.remember(store, "lines", f"/{n}", content(n))) for n in "xyz"]
            for name in ("first search", *["later search"] * 9):
                seconds[name].append(await self.search(self.admin, store, "lines") / 1000)
            for entry, letter in zip(made, "uvw", strict=True):
                await step("replace every line", self.admin("PATCH", entry["name"], {"content": content(letter)}))
            for entry in made:
                await step("delete", self.admin("DELETE", entry["name"]))

        times, _ = await self.searches_during(work())
        met = self.row(f"During work on three entries of {LINES:,} lines", times, 5)
        growth = max(megabytes(process, "VmHWM") - size for process, size in zip(processes, sizes_before, strict=True))
        within = growth < LINES_MEGABYTES and max(map(median, seconds.values())) < LINES_SECONDS
        figures = ", ".join(f"{name} {median(each):.2f} s" for name, each in seconds.items())
        print(f"| Those entries: {figures}; peak memory grows by {growth:.0f} MB{verdict(within)} |")
        return met and within


def send_flood(url, seconds):
    """Each client asks again as soon as it has an answer, even a refusal."""
    statuses, chance, end = Counter(), random.Random(1), time.monotonic() + seconds

    async def client(api):
        while time.monotonic() < end:
            body = {"actor_id": "flooded", "query": question(chance)}
            statuses[(await api.send("POST", f"memory-stores/{STORE}/entries:search", body))[0]] += 1

    async def clients():
        async with aiohttp.ClientSession() as http:
            await asyncio.gather(*(client(Api(RestTransport(http, url), ADMIN_TOKEN)) for _ in range(FLOOD_CLIENTS)))

    asyncio.run(clients())
    return statuses


PARTS = ("run", "flood", "large", "lines")


async def main(options):
    print("| A search | Median ms | p95 ms | Times idle | At most |\n|---|---|---|---|---|")
    async with search_stack() as (server, _, db), aiohttp.ClientSession() as http:
        neighbourhood = Neighbourhood(server, Api(RestTransport(http, server.url), ADMIN_TOKEN), db)
        await neighbourhood.settle()
        met = [await getattr(neighbourhood, part)() for part in PARTS if options.only in (None, part)]
    return all(met)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=PARTS)
    sys.exit(not asyncio.run(main(parser.parse_args())))
