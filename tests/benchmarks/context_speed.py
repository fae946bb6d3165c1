"""What a context costs beside embedding its query, alone and in a crowded store, and what indexing costs sessions.

    python -m tests.benchmarks.context_speed [--messages 10000] [--others 1000000] [--backlog 100000]

The actor has a fact for every ten messages. A tenth of its messages are embedded, and the rest get copies of those
vectors. The others' messages are copies of the actor's, made in SQL.
"""

import argparse
import asyncio
import os
import random
import sys
import time
from statistics import median, quantiles

import aiohttp

from afterturn.search.embedding.local import LocalEmbedder
from tests.benchmarks.fact_scale import cpu_ms, report
from tests.benchmarks.search_speed import ACTOR, embedding_ms, fact, question, timed
from tests.benchmarks.search_stack import STORE, embedded, search_stack
from tests.support.api import Api, RestTransport, assistant, user
from tests.support.processes import ADMIN_TOKEN

CHATS, BACKLOG = "session-stores/chats", "session-stores/backlog"
MESSAGES_A_SESSION = 20
TURN_SECONDS = 10


def exchange(chance):
    return user(f"{fact(chance)} {question(chance)}"), assistant(f"{fact(chance)} {fact(chance)}")


async def converse(api, store, actor, messages, per_session=MESSAGES_A_SESSION):
    chance = random.Random(f"{actor} {messages}")
    for _ in range(messages // per_session):
        await api.session(store, actor, *(item for _ in range(per_session // 2) for item in exchange(chance)))


async def context(api, store, query):
    body = {"actor_id": ACTOR, "query": query, "session_store": store, "memory_store": STORE}
    return await api("POST", "context:build", body)


async def indexed(db, count):
    """Asked of the database, since loading the actor into memory is no part of indexing."""
    while await db.fetchval("SELECT count(*) FROM recall.messages WHERE embedder <> 0") < count:
        await asyncio.sleep(0.5)


async def index_cost(api, db, store, count):
    # What is loaded at first use is no cost of a message.
    await api.session(await api.session_store(searchable=True), "first", user(fact(random.Random(0))))
    await indexed(db, 1)
    cpu, started = cpu_ms(), time.monotonic()
    await api("PATCH", store, {"searchable": True})
    await indexed(db, count + 1)
    cpu, seconds = cpu_ms() - cpu, time.monotonic() - started
    tables = "pg_total_relation_size('recall.messages') + pg_total_relation_size('recall.sessions')"
    written = await db.fetchval(f"SELECT {tables}")
    await db.execute("VACUUM FULL ANALYZE recall.messages, recall.sessions")
    text = await db.fetchval("SELECT avg(octet_length(array_to_string(sentences, ' '))) FROM recall.messages")
    print(
        f"Indexing {count:,} messages of {text:.0f} bytes took {seconds:.0f} s. For each: {cpu / count:.1f} ms of CPU,"
    )
    print(f"{written / count:,.0f} bytes as written, {await db.fetchval(f'SELECT {tables}') / count:,.0f} compacted.\n")


async def borrow_vectors(db, count):
    """Gives the messages that wait the vectors of others, which cost a context the same."""
    rows = await db.fetch("SELECT embedder, vectors FROM recall.messages WHERE embedder <> 0")
    while await db.fetchval("SELECT count(*) FROM recall.messages WHERE embedder <> 0") < count:
        await db.execute(
            """UPDATE recall.messages SET embedder = $1,
               vectors = ($2::bytea[])[1 + (session_uid * 20 + seq) % cardinality($2::bytea[])] WHERE embedder = 0""",
            rows[0]["embedder"],
            [row["vectors"] for row in rows],
        )
        await asyncio.sleep(0.5)


async def context_ms(api, store, queries):
    """Medians, of a context and of embedding its query."""
    embedders = [LocalEmbedder(threads=threads) for threads in (1, os.cpu_count())]
    contexts, embeddings = [], []
    for query in queries:
        contexts.append((await timed(context(api, store, query)))[0])
        embeddings.append([embedding_ms(embedder, query) for embedder in embedders])
    return median(contexts), min(map(median, zip(*embeddings, strict=True)))


async def after_a_turn_ms(api, store, queries):
    session, chance, times = await api.session(store, ACTOR), random.Random(1), []
    for query in queries:
        await api.append(session, *exchange(chance))
        await asyncio.sleep(0.2)
        times.append((await timed(context(api, store, query)))[0])
    return median(times)


async def crowd(db, copies):
    """Sessions with their index but without their items, which no context reads."""
    await db.execute("SET session_replication_role = replica")
    uids = await db.fetchval("SELECT array_agg(uid) FROM sessions.sessions WHERE actor_id = $1", ACTOR)
    for table, key in (
        ("sessions.sessions", "uid"),
        ("recall.sessions", "session_uid"),
        ("recall.messages", "session_uid"),
    ):
        columns = [column.name for column in (await db.prepare(f"SELECT * FROM {table}")).get_attributes()]
        changed = {key: f"{key} + copy * 1000000::bigint", "actor_id": "'other-' || copy", "change_xid": "'0'"}
        changed["session_id"] = "session_id || copy"
        await db.execute(
            f"""INSERT INTO {table} ({", ".join(columns)}) OVERRIDING SYSTEM VALUE
                SELECT {", ".join(changed.get(name, name) for name in columns)}
                FROM generate_series(1, {copies}) copy, {table} WHERE {key} = ANY ($1)""",
            uids,
        )
    await db.execute("RESET session_replication_role; ANALYZE; CHECKPOINT")


async def turn_p99_ms(api, session):
    async def turn():
        await api("GET", f"{session}/items", page_size=50)
        await api.append(session, *["x" * 600] * 2)

    times, end = [], time.monotonic() + TURN_SECONDS
    while time.monotonic() < end:
        times.append((await timed(turn()))[0])
        await asyncio.sleep(0.005)
    return quantiles(times, n=100)[-1]


async def turns_while_indexing(api, db, backlog):
    session = await api.session(BACKLOG, "talker", *["x" * 600] * 50)
    await db.execute("CHECKPOINT")
    idle = await turn_p99_ms(api, session)
    await api("PATCH", BACKLOG, {"searchable": True})
    await asyncio.sleep(2)
    return report(
        f"A turn's p99 while {backlog:,} messages are indexed", idle, await turn_p99_ms(api, session), "ms", 3
    )


async def load(api, db, options):
    for store in (CHATS, BACKLOG):
        await api("POST", "session-stores", {}, session_store_id=store.rpartition("/")[2])
    sample = options.messages // 10
    await converse(api, CHATS, ACTOR, sample)
    await index_cost(api, db, CHATS, sample)
    await asyncio.gather(
        converse(api, CHATS, ACTOR, options.messages - sample), borrow_vectors(db, options.messages + 1)
    )
    chance, each = random.Random(0), options.backlog // 100
    for number in range(options.messages // 100):
        await api.remember(f"memory-stores/{STORE}", ACTOR, f"/{number}", "\n".join(fact(chance) for _ in range(10)))
    for number in range(100):
        await converse(api, BACKLOG, f"writer-{number}", each, per_session=min(each, 200))
    await embedded(db)
    while await db.fetchval("SELECT EXISTS (SELECT FROM memory.facts WHERE seems_standing IS NULL)"):
        await asyncio.sleep(0.5)
    await db.execute("VACUUM ANALYZE")


async def measure(api, db, options):
    chance = random.Random(2)
    queries = [question(chance) for _ in range(options.queries)]
    first, shown = await timed(context(api, CHATS, queries[0]))
    print(f"The first context takes {first:,.0f} ms, and has {len(shown['pieces'])} pieces.\n")

    print("| | Against | Figure | Ratio | At most |\n|---|---|---|---|---|")
    alone, embedding = await context_ms(api, CHATS, queries)
    met = [report(f"A context over {options.messages:,} messages, against embedding", embedding, alone, "ms", 6)]
    await crowd(db, options.others // options.messages)
    crowded, embedding_then = await context_ms(api, CHATS, queries)
    crowded *= embedding / embedding_then  # A shared machine's speed drifts between the two.
    met.append(report(f"The same among {options.others:,} of others, against alone", alone, crowded, "ms", 1.3))
    changed = await after_a_turn_ms(api, CHATS, queries[:20])
    print(f"| The same after each new turn | {alone:.1f} ms | {changed:.1f} ms | {changed / alone:.2f} | |")
    return all([*met, await turns_while_indexing(api, db, options.backlog)])


async def main(options):
    async with search_stack() as (server, _, db), aiohttp.ClientSession() as http:
        api = Api(RestTransport(http, server.url), ADMIN_TOKEN)
        await load(api, db, options)
        return await measure(api, db, options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--messages", type=int, default=10_000)
    parser.add_argument("--others", type=int, default=1_000_000)
    parser.add_argument("--backlog", type=int, default=100_000)
    parser.add_argument("--queries", type=int, default=200)
    sys.exit(not asyncio.run(main(parser.parse_args())))
