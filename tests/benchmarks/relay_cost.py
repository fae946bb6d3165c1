"""CPU time of an agent's turn with gateway and sessions apart: calls sharing a stream, against an RPC for each."""

import argparse
import asyncio
import os
import statistics
import tempfile
from collections import defaultdict
from contextlib import AsyncExitStack
from pathlib import Path

import uvloop

from afterturn.db.embedded import embedded_postgres
from tests.benchmarks.turns import bare
from tests.support import processes

LEAST_SAVING = 0.2


def cpu_seconds(*servers):
    fields = (Path(f"/proc/{server.pid}/stat").read_text().rpartition(")")[2].split() for server in servers)
    return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")


async def milliseconds_a_turn(open_session, servers, clients, turns):
    async def take(turn):
        for _ in range(turns // clients):
            await turn()

    sessions = [await open_session() for _ in range(clients)]
    before = cpu_seconds(*servers)
    await asyncio.gather(*map(take, sessions))
    return 1000 * (cpu_seconds(*servers) - before) / (turns // clients * clients)


async def measure(options):
    costs = defaultdict(list)
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="afterturn-bench-")))
        postgres = await stack.enter_async_context(embedded_postgres(folder / "postgres"))
        sessions = await stack.enter_async_context(processes.serve("sessions", database_url=postgres.url))
        ways = {}
        # Only a gateway that has the internal token may relay.
        for relayed, token in ((True, processes.INTERNAL_TOKEN), (False, None)):
            gateway = processes.serve("gateway", sessions_address=sessions.address, internal_token=token)
            await stack.enter_async_context(gateway)
            ways[relayed] = await stack.enter_async_context(bare.afterturn_rest(gateway)), (gateway, sessions)
        async with gateway.client() as client:
            await client.create_session_store(bare.STORE)
        for _ in range(options.rounds):
            for clients in (1, 16):
                for relayed, (open_session, servers) in ways.items():
                    costs[clients, relayed].append(
                        await milliseconds_a_turn(open_session, servers, clients, options.turns)
                    )
    return {key: statistics.median(values) for key, values in costs.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--turns", type=int, default=320)
    costs = uvloop.run(measure(parser.parse_args()))
    print("| clients | CPU ms a turn, relayed | an RPC for each call | saved |\n|---|---|---|---|")
    savings = {clients: 1 - costs[clients, True] / costs[clients, False] for clients in (1, 16)}
    for clients, saving in savings.items():
        print(f"| {clients} | {costs[clients, True]:.2f} | {costs[clients, False]:.2f} | {saving:.0%} |")
    print(f"Target: {LEAST_SAVING:.0%} saved with 16 clients.", "MISSED" if savings[16] < LEAST_SAVING else "")


if __name__ == "__main__":
    main()
