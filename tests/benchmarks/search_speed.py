"""What a search costs beside embedding its query, alone and in a crowded store, and what embedding costs sessions.

python -m tests.benchmarks.search_speed [--facts 2000] [--others 1000000] [--writes 10000]
"""

import argparse
import asyncio
import os
import random
import time
from statistics import median, quantiles

from afterturn.search.embedding.local import LocalEmbedder
from tests.benchmarks.search_stack import STORE, copy_actor, embedded, search_stack

ACTOR = "measured"
FACTS_PER_ENTRY = 10
WRITERS = 4

PEOPLE = ("Ada", "Bruno", "Chidi", "Dana", "Emil", "Farah", "Goran", "Hana")
DEEDS = ("repaired", "borrowed", "photographed", "sold", "painted", "ordered", "lost", "reviewed", "designed")
THINGS = ("bicycle", "cello", "greenhouse", "sailing boat", "budget", "telescope", "quilt", "espresso machine")
PLACES = ("Porto", "Tallinn", "Nairobi", "Osaka", "Quito", "Leeds", "Perth", "Halifax", "Brno")
REASONS = ("as a favour to a neighbour", "before the move", "during a rainy holiday", "for the annual fair")


def fact(chance):
    who, did, thing, place, why = map(chance.choice, (PEOPLE, DEEDS, THINGS, PLACES, REASONS))
    return f"{who} {did} the {thing} in {place} {why}, in week {chance.randint(1, 52)}."


def question(chance):
    return "When was it that {} {} a {} in {}?".format(*map(chance.choice, (PEOPLE, DEEDS, THINGS, PLACES)))


async def timed(awaitable):
    started = time.perf_counter()
    result = await awaitable
    return (time.perf_counter() - started) * 1000, result


def embedding_ms(embedder, query):
    started = time.perf_counter()
    embedder.embed([query])
    return (time.perf_counter() - started) * 1000


async def measure_searches(server, client, label, queries):
    """Prints a row. Returns the median, and what was found."""
    await server.stop()
    await server.start()
    first, _ = await timed(client.search(STORE, queries[0], actor_id=ACTOR))
    embedders = [LocalEmbedder(threads=threads) for threads in (1, os.cpu_count())]
    searches, embeddings = [], []
    for query in queries:
        searches.append(await timed(client.search(STORE, query, actor_id=ACTOR)))
        embeddings.append([embedding_ms(embedder, query) for embedder in embedders])
    after_writes = []
    for query in queries[:10]:
        entry = await client.create_entry(STORE, "/new", "Has taken up fencing.", actor_id=ACTOR)
        after_writes.append((await timed(client.search(STORE, query, actor_id=ACTOR)))[0])
        await client.delete_entry(entry.name)
    search = median(ms for ms, _ in searches)
    embedding = min(map(median, zip(*embeddings, strict=True)))
    print(f"| {label} | {search:.1f} | {embedding:.1f} | {search / embedding:.2f} | ", end="")
    print(f"{median(after_writes):.0f} | {first:.0f} |", flush=True)
    return search, [[(result.entry.path, result.fact) for result in results] for _, results in searches]


async def search_speed(server, client, db, options):
    chance = random.Random(0)
    for number in range(options.facts // FACTS_PER_ENTRY):
        content = "\n".join(fact(chance) for _ in range(FACTS_PER_ENTRY))
        await client.create_entry(STORE, f"/topic{number}", content, actor_id=ACTOR)
    await embedded(db)
    queries = [question(chance) for _ in range(options.queries)]
    print(f"| {options.facts:,} facts, in ms | Search | Embedding | Ratio | After a write | After a restart |")
    print("|---|---|---|---|---|---|")
    alone, found_alone = await measure_searches(server, client, "alone", queries)
    await copy_actor(db, STORE, ACTOR, options.others // options.facts)
    await db.execute("CHECKPOINT")
    crowded, found_crowded = await measure_searches(server, client, f"among {options.others:,} others", queries)
    print(f"\nCrowded against alone: {crowded / alone:.2f} times. Same results: {found_alone == found_crowded}.\n")


async def turns_during(client, label, work):
    async def turn():
        await client.last_items(STORE, "chat", 50)
        await client.append(STORE, "chat", ["x" * 600] * 2)

    task, times = asyncio.ensure_future(timed(work)), []
    while not task.done():
        times.append((await timed(turn()))[0])
        await asyncio.sleep(0.01)
    print(f"| {label} | {task.result()[0] / 1000:.0f} | {median(times):.1f} | {quantiles(times, n=100)[-1]:.1f} |")


async def session_latency(client, db, writes):
    async def writer(first):
        chance = random.Random(first)
        for number in range(first, writes, WRITERS):
            await client.create_entry(STORE, f"/{number}", fact(chance), actor_id=f"writer-{number % 100}")

    await client.create_session_store(STORE)
    await client.create_session(STORE, "chat", actor_id=ACTOR)
    await client.append(STORE, "chat", ["x" * 600] * 50)
    print("| A session turn | Seconds | p50 ms | p99 ms |\n|---|---|---|---|")
    await turns_during(client, "idle", asyncio.sleep(5))
    await turns_during(client, f"while {writes:,} entries are written", asyncio.gather(*map(writer, range(WRITERS))))
    await turns_during(client, "until all are embedded", asyncio.gather(embedded(db), asyncio.sleep(1)))


async def main(options):
    async with search_stack() as (server, client, db):
        await search_speed(server, client, db, options)
        await session_latency(client, db, options.writes)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--facts", type=int, default=2000)
    parser.add_argument("--others", type=int, default=1_000_000)
    parser.add_argument("--writes", type=int, default=10_000)
    parser.add_argument("--queries", type=int, default=300)
    asyncio.run(main(parser.parse_args()))
