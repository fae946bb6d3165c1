"""Agent turns a second: Afterturn beside the frameworks' own stores, on one Postgres with fsync on."""

import argparse
import asyncio
import gc
import os
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import AsyncExitStack
from pathlib import Path

import asyncpg
import uvloop

from afterturn.db.embedded import embedded_postgres
from tests.benchmarks import turn_takers as takers
from tests.support import processes
from tests.support.stack import create_database

PEER = "OpenAI SQLAlchemySession"
# The name, where it runs, and the store.
CONTENDERS = [
    ("Bare asyncpg (the floor)", "library", takers.bare_asyncpg),
    ("Afterturn REST, up", "up", takers.afterturn_rest),
    ("Afterturn Client, up", "up", takers.afterturn_client),
    ("Afterturn gRPC, up", "up", takers.afterturn_grpc),
    ("Afterturn REST, roles apart", "apart", takers.afterturn_rest),
    (PEER, "library", takers.openai_sqlalchemy),
    ("LangGraph AsyncPostgresSaver", "library", takers.langgraph),
    ("ADK DatabaseSessionService", "library", takers.google_adk),
]


async def take_turns(turns, seconds):
    """The rate, and every turn's latency."""
    latencies, started = [], time.perf_counter()

    async def client(turn):
        while (before := time.perf_counter()) < started + seconds:
            await turn()
            latencies.append(time.perf_counter() - before)

    await asyncio.gather(*map(client, turns))
    return len(latencies) / (time.perf_counter() - started), latencies


def milliseconds(latencies, percentile):
    return 1000 * sorted(latencies)[len(latencies) * percentile // 100]


async def start(stack, postgres, folder, wanted):
    """Each contender's `open_session`, and a connection to its database."""
    opened, servers = {}, {}
    for name, place, store in wanted:
        if place == "library" or place not in servers:
            url = target = await create_database(postgres)
            if place == "up":
                target = await stack.enter_async_context(processes.up(folder / "up", database_url=url))
            elif place == "apart":
                target = (await stack.enter_async_context(processes.apart(url, ["sessions", "gateway"])))["gateway"]
            if place != "library":
                async with target.client() as client:
                    await client.create_session_store(takers.STORE)
            servers[place] = target, await asyncpg.connect(url)
            stack.push_async_callback(servers[place][1].close)
        target, connection = servers[place]
        opened[name] = await stack.enter_async_context(store(target)), connection
    return opened


async def measure(options):
    wanted = [contender for contender in CONTENDERS if any(part in contender[0] for part in options.only)]
    rates, latencies, grown = defaultdict(list), defaultdict(list), defaultdict(int)
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="afterturn-bench-")))
        postgres = await stack.enter_async_context(embedded_postgres(folder / "postgres", max_connections="200"))
        opened = await start(stack, postgres, folder, wanted)
        for open_session, connection in opened.values():
            assert (
                await connection.fetchval("SHOW fsync") == await connection.fetchval("SHOW synchronous_commit") == "on"
            )
            await take_turns([await open_session() for _ in range(max(options.clients))], 1)
            await connection.execute("ANALYZE")
        gc.freeze()
        for _ in range(options.rounds):
            for clients in options.clients:
                for name, (open_session, connection) in opened.items():
                    turns = await asyncio.gather(*(open_session() for _ in range(clients)))
                    size = "SELECT pg_database_size(current_database())"
                    before = await connection.fetchval(size)
                    rate, taken = await take_turns(turns, options.seconds)
                    grown[name] += await connection.fetchval(size) - before
                    rates[name, clients].append(rate)
                    latencies[name, clients] += taken
    return list(opened), rates, latencies, grown


def report(options, names, rates, latencies, grown):
    print(f"{os.cpu_count()} cores; {options.rounds} interleaved rounds of {options.seconds} s")
    for clients in options.clients:
        print(f"\n| {clients} client(s) | turns/s (min to max) | against SQLAlchemySession | p50 ms | p99 ms |")
        print("|---|---|---|---|---|")
        for name in names:
            own, taken = rates[name, clients], latencies[name, clients]
            median = statistics.median(own)
            ratio = f"{median / statistics.median(rates[PEER, clients]):.2f}" if PEER in names else ""
            spread = f"{median:.0f} ({min(own):.0f} to {max(own):.0f})"
            print(f"| {name} | {spread} | {ratio} | {milliseconds(taken, 50):.1f} | {milliseconds(taken, 99):.1f} |")
    print("\n| | bytes stored a turn (1,200 sent) |\n|---|---|")
    for name in names:
        print(f"| {name} | {grown[name] / sum(len(latencies[name, n]) for n in options.clients):,.0f} |")


def draw(options, names, rates):
    from matplotlib import pyplot

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "afterturn"})
    figure, panels = pyplot.subplots(1, len(options.clients), figsize=(10, 3.4), sharey=True, squeeze=False)
    for panel, clients in zip(panels[0], options.clients, strict=True):
        medians = [statistics.median(rates[name, clients]) for name in names]
        colours = ["#2563eb" if name.startswith("Afterturn") else "#9ca3af" for name in names]
        panel.bar_label(panel.barh(names, medians, color=colours), fmt="%.0f", padding=3)
        panel.set(title=f"{clients} client{'s' * (clients > 1)}", xlabel="agent turns a second (median)", xmargin=0.12)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0][0].invert_yaxis()
    figure.tight_layout()
    figure.savefig(options.chart, metadata={"Date": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=2)
    parser.add_argument("--clients", type=int, nargs="+", default=[1, 16])
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the names to run")
    parser.add_argument("--chart", type=Path)
    options = parser.parse_args()
    names, rates, latencies, grown = uvloop.run(measure(options))
    report(options, names, rates, latencies, grown)
    if options.chart:
        draw(options, names, rates)


if __name__ == "__main__":
    main()
