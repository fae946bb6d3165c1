"""How the sessions service's time and memory grow with its data, and under oversized input."""

import argparse
import asyncio
import io
import resource
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from functools import partial
from itertools import product
from pathlib import Path

import asyncpg
import grpc
import uvloop

from afterturn.db.embedded import embedded_postgres
from afterturn.v1 import sessions_pb2 as pb
from afterturn.v1.sessions_pb2_grpc import SessionStoreStub
from tests.benchmarks.process_memory import megabytes, reset_peak
from tests.benchmarks.turns.bare import PAIR, STORE, rest_calls
from tests.support.processes import ADMIN_TOKEN, serve

MIB = 1 << 20
MEMORY_CAP = 2048 * MIB


def milliseconds(latencies, percentile):
    return 1000 * sorted(latencies)[len(latencies) * percentile // 100]


def peak_since_last_asked(process):
    peak = megabytes(process, "VmHWM")
    reset_peak(process)
    return f"peak {peak:.0f} MB"


async def timed(work):
    started = time.perf_counter()
    await work
    return time.perf_counter() - started


async def compare(label, small, large, after_each=None):
    seconds = {small: [], large: []}
    for _ in range(300):
        for operation, taken in seconds.items():
            taken.append(await timed(operation()))
        if after_each:
            await after_each()
    few, many = (statistics.median(taken) * 1000 for taken in seconds.values())
    print(f"{label}: {few:.2f} ms and {many:.2f} ms, {many / few:.2f} times")


async def filled(calls, session_id, count):
    await calls.create(session_id)
    for start in range(0, count, 10_000):
        await calls.append(session_id, PAIR * (min(10_000, count - start) // 2))
    return session_id


async def turn(calls, session):
    await calls.read(session)
    await calls.append(session, PAIR)


async def growth(calls, server, connection, size):
    short, long = await filled(calls, "short", 200), await filled(calls, "long", size)
    async with server.client() as client:
        for store, count in (("few", 200), ("many", size)):
            await client.create_session_store(store)
            await connection.execute(
                """INSERT INTO sessions.sessions (store_uid, session_id, root_session_id, actor_id, metadata)
                   SELECT uid, n, n, n % ($2 / 20), '{}' FROM sessions.stores, generate_series(1, $2::int) n
                   WHERE store_id = $1""",
                store,
                count,
            )
        await connection.execute("ANALYZE")

        async def listing(store):
            assert len([s async for s in client.list_sessions(store, filter='actor_id = "7"')]) == 20

        async def restore_sizes():
            for session in (short, long) * len(PAIR):
                await calls.call("POST", f"/{session}/items:pop")

        await compare(
            f"a turn at 200 and {size:,} items", *(partial(turn, calls, s) for s in (short, long)), restore_sizes
        )
        await compare(f"an actor's sessions among 200 and {size:,}", partial(listing, "few"), partial(listing, "many"))

    sources = {count: await filled(calls, f"source-{count}", count) for count in (size // 10, size, size * 2)}
    await bulk_work(calls, sources, short)


async def bulk_work(calls, sources, other_session):
    seconds, beside = defaultdict(list), defaultdict(list)
    for attempt, (count, source) in product(range(5), sources.items()):
        fork = {"source_session_id": source, "actor_id": "a"}
        copy, doomed = f"copy-{count}-{attempt}", f"doomed-{count}-{attempt}"
        await calls.call("POST", ":fork", fork | {"session_id": doomed})
        for label, *call in (
            ("fork", "POST", ":fork", fork | {"session_id": copy}),
            ("clear", "POST", f"/{copy}/items:clear"),
            ("delete", "DELETE", f"/{doomed}"),
        ):
            work = asyncio.create_task(timed(calls.call(*call)))
            while not work.done():
                beside[label, count].append(await timed(turn(calls, other_session)))
            seconds[label, count].append(work.result() * 1000)
    for (label, count), taken in sorted(seconds.items()):
        spread = f"{statistics.median(taken):.0f} ms ({min(taken):.0f} to {max(taken):.0f})"
        others = ", ".join(f"p{rank} {milliseconds(beside[label, count], rank):.1f} ms" for rank in (50, 99))
        print(f"{label} {count:,} items: {spread}; another session's turn: {others}")


async def long_read(calls, server, mebibytes):
    session = await calls.create("gigabyte")
    for _ in range(mebibytes // 16):
        await calls.append(session, ["x" * (MIB // 2)] * 32)
    peak_since_last_asked(server)
    async with server.client() as client:
        size = sum([len(item.raw) async for item in client.list_items(STORE, session)])
    print(f"reading {size // MIB:,} MiB page by page: {peak_since_last_asked(server)}")


async def crowds(calls, server, count):
    item = b'"%s"' % (b"x" * (16 * MIB - 100))
    sessions = [await calls.create(f"crowd-{n}") for n in range(count)]

    async def post(session, body):
        async with calls.http.post(f"{calls.sessions}/{session}/items:append", data=io.BytesIO(body)) as reply:
            await reply.read()
            return reply.status

    async def get(session):
        async with calls.http.get(f"{calls.sessions}/{session}/items") as reply:
            await reply.read()
            return reply.status

    body = b'{"items":[{"data":%s},{"data":%s}]}' % (item, item)
    statuses = await asyncio.gather(*(post(session, body) for session in sessions))
    print(f"{count} REST appends of 32 MiB at once: {dict(Counter(statuses))}, {peak_since_last_asked(server)}")
    large = sessions[statuses.index(200)]
    statuses = await asyncio.gather(*(get(large) for _ in sessions))
    print(f"{count} reads of a 16 MiB item at once: {dict(Counter(statuses))}, {peak_since_last_asked(server)}")

    async with grpc.aio.insecure_channel(server.address) as channel:
        request = pb.AppendSessionItemsRequest(parent=f"session-stores/{STORE}/sessions/{large}")
        request.items.extend([pb.SessionItem(data_json=item)] * 2)
        token = [("authorization", f"Bearer {ADMIN_TOKEN}")]
        sent = [SessionStoreStub(channel).AppendSessionItems(request, metadata=token) for _ in sessions]
        codes = Counter([(await call.code()).name for call in sent])
    print(f"{count} gRPC appends of 32 MiB at once: {dict(codes)}, {peak_since_last_asked(server)}")

    for label, body in {
        "a body of 64 MiB": b" " * 64 * MIB,
        "an item of 31 MiB": b'{"items":[{"data":"%s"}]}' % (b"x" * 31 * MIB),
        "10 million items": b'{"items":[%s{}]}' % (b"{}," * 10**7),
        "an item 10 million deep": b'{"items":[{"data":%s%s}]}' % (b"[" * 10**7, b"]" * 10**7),
        "5 million lists, one too deep": b'{"items":[{"data":[%s%s%s]}]}'
        % (b"[]," * 5 * 10**6, b"[" * 200, b"]" * 200),
        "5 million brackets in strings": b'{"items":[{"data":[%s0]}]}' % (b'["["],' * 5 * 10**6),
        "5 million lone surrogates": b'{"items":[{"data":"%s"}]}' % (rb"\ud800" * 5 * 10**6),
    }.items():
        refusing = asyncio.create_task(post(large, body))
        seconds = await timed(refusing)
        print(f"{label}: {refusing.result()} in {seconds * 1000:.0f} ms, {peak_since_last_asked(server)}")


async def measure(options):
    with tempfile.TemporaryDirectory(prefix="afterturn-bench-") as folder:
        async with embedded_postgres(Path(folder) / "postgres") as postgres:
            async with serve("sessions", database_url=postgres.url) as alone:
                print(f"`afterturn serve sessions`, idle: {megabytes(alone, 'VmRSS'):.0f} MB")
            async with serve("sessions", "gateway", database_url=postgres.url) as server, rest_calls(server) as calls:
                resource.prlimit(server.pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
                async with server.client() as client:
                    await client.create_session_store(STORE)
                connection = await asyncpg.connect(postgres.url)
                await growth(calls, server, connection, options.size)
                await connection.close()
                await long_read(calls, server, options.read_mib)
                await crowds(calls, server, options.crowd)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--read-mib", type=int, default=1024)
    parser.add_argument("--crowd", type=int, default=64)
    uvloop.run(measure(parser.parse_args()))
