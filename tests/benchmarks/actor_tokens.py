"""A session turn with an actor token against one with a principal's, and the cost of making an actor token."""

import argparse
import asyncio
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import AsyncExitStack
from pathlib import Path

import uvloop

from afterturn import Client
from afterturn.db.embedded import embedded_postgres
from tests.benchmarks.turns.bare import HISTORY, PAIR, STORE, TAIL
from tests.support import processes

MOST_RATIO = 1.1
STORES = [f"session-stores/{STORE}"]


async def take_turn(client, session_id):
    assert len(await client.last_items(STORE, session_id, TAIL)) == TAIL
    await client.append(STORE, session_id, PAIR)


async def measure(turns):
    """Median milliseconds. The two tokens take turns, so that both meet the same load on the machine."""
    seconds = defaultdict(list)

    async def timed(name, work):
        started = time.perf_counter()
        await work
        seconds[name].append(time.perf_counter() - started)

    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="afterturn-bench-")))
        postgres = await stack.enter_async_context(embedded_postgres(folder / "postgres"))
        server = await stack.enter_async_context(processes.serve("gateway", "sessions", database_url=postgres.url))
        maker = await stack.enter_async_context(server.client())
        await maker.create_session_store(STORE)
        token = (await maker.create_actor_token("ana", STORES, permission="WRITE")).token
        clients = {"principal": maker, "actor": await stack.enter_async_context(Client(maker.url, token=token))}
        ids = {
            name: (await client.create_session(STORE, actor_id="ana")).session_id for name, client in clients.items()
        }
        await asyncio.gather(*(client.append(STORE, ids[name], HISTORY) for name, client in clients.items()))
        for _ in range(turns):
            for name, client in clients.items():
                await timed(name, take_turn(client, ids[name]))
        for _ in range(turns // 4):
            await timed("making", maker.create_actor_token("ana", STORES))
    return {name: 1000 * statistics.median(each) for name, each in seconds.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=2000)
    median = uvloop.run(measure(parser.parse_args().turns))
    ratio = median["actor"] / median["principal"]
    print(
        f"A turn: {median['principal']:.2f} ms with a principal's token, {median['actor']:.2f} ms with an actor token."
    )
    print(f"That is {ratio:.2f} times. Target: at most {MOST_RATIO}.", "MISSED" if ratio > MOST_RATIO else "")
    print(f"Making an actor token: {median['making']:.2f} ms.")


if __name__ == "__main__":
    main()
