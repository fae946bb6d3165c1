"""Agent turns a second, through Afterturn and through each framework's own store, on one Postgres with fsync on."""

import argparse
import asyncio
import gc
import itertools
import os
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import asyncpg
import psutil
import uvloop

from afterturn.db.embedded import embedded_postgres
from afterturn.db.embedded import server as embedded
from tests.benchmarks.turns import bare
from tests.support import processes

OURS, OWN, IN_MEMORY = "Afterturn", "Own Postgres store", "In memory"
BARE = "Bare turn"
WORKLOADS = {"LangGraph": "langgraph", "OpenAI Agents": "openai_agents", "ADK": "adk", BARE: "bare"}
LEAST_SESSIONS = 6
# The timed turns of each session in a round, by its length. Their mean history has that length.
TURNS = {30: 6, 400: 2, bare.TAIL: 20}


@asynccontextmanager
async def postgres_over_tcp(folder):
    port = processes.free_port()
    with patch.dict(embedded.FIXED_SETTINGS, listen_addresses="127.0.0.1", port=str(port)):
        async with embedded_postgres(folder) as postgres:
            yield postgres, f"postgresql://{embedded.USER}@127.0.0.1:{port}"


async def execute(url, statement):
    connection = await asyncpg.connect(url)
    try:
        assert await connection.fetchval("SHOW fsync") == await connection.fetchval("SHOW synchronous_commit") == "on"
        await connection.execute(statement)
    finally:
        await connection.close()


def cpu_seconds(pid):
    """Of a process and its descendants."""
    total, root = 0, psutil.Process(pid)
    for process in (root, *root.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


async def one_round(sessions, threads, turns, server_pids):
    """Turns a second, and the CPU milliseconds of a turn in this process and in each server."""
    waiting, count = iter(sessions), len(sessions) * turns

    async def thread():
        for turn in waiting:
            for _ in range(turns):
                await turn()

    gc.collect()
    gc.freeze()  # Or one side would pay for collections that look through the other's objects.
    servers, own, started = list(map(cpu_seconds, server_pids)), time.process_time(), time.perf_counter()
    await asyncio.gather(*(thread() for _ in range(threads)))
    seconds, spent = time.perf_counter() - started, [time.process_time() - own]
    spent += [cpu_seconds(pid) - before for pid, before in zip(server_pids, servers, strict=True)]
    return count / seconds, [1000 * each / count for each in spent]


async def compare(options, name, places, urls, server_pids):
    """Yields the messages, threads, side and result of each round."""
    store = import_module(f"tests.benchmarks.turns.{WORKLOADS[name]}").store
    async with AsyncExitStack() as stack:
        sides = {side: await stack.enter_async_context(store(place)) for side, place in places.items()}
        for messages, threads in itertools.product([bare.TAIL] if name == BARE else options.messages, options.threads):
            turns, sessions = TURNS[messages], {}
            # Long sessions are slow to fill and hardly grow, so one set serves every round.
            rounds_a_set = options.rounds if messages > 100 or name == BARE else 1
            first_length = messages if name == BARE else messages - 2 - turns * rounds_a_set
            for number in range(options.rounds):
                if number % rounds_a_set == 0:
                    for side, open_session in sides.items():
                        sessions[side] = [await open_session(first_length) for _ in range(max(threads, LEAST_SESSIONS))]
                        await asyncio.gather(*(turn() for turn in sessions[side]))
                if number == 0:
                    for url in urls:
                        await execute(url, "ANALYZE")
                for side in list(sides)[:: -1 if number % 2 else 1]:
                    yield messages, threads, side, await one_round(sessions[side], threads, turns, server_pids)


async def measure(options):
    """Each round's result, by workload, messages and threads, and then by side."""
    results = defaultdict(lambda: defaultdict(list))
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="afterturn-bench-")))
        postgres, address = await stack.enter_async_context(postgres_over_tcp(folder / "postgres"))
        our_url, own_url = f"{address}/postgres", f"{address}/own"
        await execute(our_url, "CREATE DATABASE own")
        server = await stack.enter_async_context(processes.up(folder / "up", database_url=our_url))
        async with server.client() as client:
            await client.create_session_store(bare.STORE)
        for name in options.only:
            places = {OURS: server, OWN: own_url} | ({} if name == BARE else {IN_MEMORY: None})
            rounds = compare(options, name, places, (our_url, own_url), (server.pid, postgres.pid))
            async for messages, threads, side, result in rounds:
                sides = results[name, messages, threads]
                sides[side].append(result)
                if sum(map(len, sides.values())) == options.rounds * len(places):
                    report(name, messages, threads, sides)
    return results


def rate(rounds):
    return statistics.median(each for each, _ in rounds)


def ratio(rounds, own_rounds):
    """Round by round, so that a slow moment of the machine counts against both sides."""
    ratios = [first / second for (first, _), (second, _) in zip(rounds, own_rounds, strict=True)]
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def cpu(rounds):
    return " + ".join(f"{statistics.mean(part):.2f}" for part in zip(*(spent for _, spent in rounds), strict=True))


def report(name, messages, threads, sides):
    for side, rounds in sides.items():
        against = "" if side == OWN else ratio(rounds, sides[OWN])
        print(f"| {name} | {messages} | {threads} | {side} | {rate(rounds):.1f} | {against} | {cpu(rounds)} |")


def draw(options, results):
    from matplotlib import pyplot

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "afterturn"})
    names, colours = [name for name in options.only if name != BARE], {OURS: "#2563eb", OWN: "#9ca3af"}
    figure, panels = pyplot.subplots(
        len(options.messages), len(options.threads), figsize=(9, 4.6), sharex="row", sharey=True, squeeze=False
    )
    cases = itertools.product(options.messages, options.threads)
    for panel, (messages, threads) in zip(panels.flat, cases, strict=True):
        for shift, (side, colour) in zip((-0.2, 0.2), colours.items(), strict=True):
            rates = [rate(results[name, messages, threads][side]) for name in names]
            bars = panel.barh([row + shift for row in range(len(names))], rates, 0.4, color=colour, label=side)
            panel.bar_label(bars, fmt="%.0f", padding=3)
        panel.set(title=f"{messages} messages, {threads} thread{'s' * (threads > 1)}", xmargin=0.1)
        panel.set_yticks(range(len(names)), names)
        panel.spines[["top", "right"]].set_visible(False)
    panel.invert_yaxis()
    figure.legend(*panel.get_legend_handles_labels(), loc="upper center", ncols=2, frameon=False)
    figure.supxlabel("whole turns a second (median)", fontsize="medium")
    figure.tight_layout(rect=(0, 0, 1, 0.94))
    figure.savefig(options.chart, metadata={"Date": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 16])
    parser.add_argument("--messages", type=int, nargs="+", default=[30, 400], choices=[30, 400])
    parser.add_argument("--only", nargs="+", default=list(WORKLOADS), choices=WORKLOADS)
    parser.add_argument("--chart", type=Path)
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores; {options.rounds} interleaved rounds\n")
    print("| | Messages | Threads | Store | Turns a second | Against its own | CPU ms: agent + Afterturn + Postgres |")
    print("|---" * 7 + "|")
    results = uvloop.run(measure(options))
    if options.chart:
        draw(options, results)


if __name__ == "__main__":
    main()
