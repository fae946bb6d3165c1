"""How often search puts a right fact first, through the REST API and beside three other rankers.

    python -m tests.benchmarks.search_quality DATA

DATA holds locomo/*.json, and optionally memorybank/memory_bank_*.json.
"""

import argparse
import asyncio
import json
import random
import re
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import bm25s
import numpy as np
import Stemmer
from bm25s.stopwords import STOPWORDS_EN_PLUS

from afterturn.search.embedding.embedder import open_embedder
from afterturn.search.embedding.settings import EmbeddingSettings
from tests.benchmarks.evidence_rivals import run_script
from tests.benchmarks.search_stack import STORE, embedded, search_stack

DEPTHS = (1, 5, 10)
UNANSWERABLE = 5


@dataclass
class Actor:
    facts: list[str]
    queries: list[str]
    # For each query, the rows of the facts that answer it.
    answers: list[set[int]]


def locomo_actor(conversation):
    """Reference facts, and the questions whose evidence one of them cites."""

    def turns(ids):
        return set(re.findall(r"D\d+:\d+", str(ids)))

    facts = [fact for day in conversation["observation"].values() for said in day.values() for fact in said]
    actor = Actor([text for text, _ in facts], [], [])
    for question in conversation["qa"]:
        rows = {row for row, (_, cited) in enumerate(facts) if turns(cited) & turns(question["evidence"])}
        if rows and question["category"] != UNANSWERABLE:
            actor.queries.append(question["question"].strip())
            actor.answers.append(rows)
    return actor


def memorybank_actor(user):
    """It has no labelled questions, so each of the assistant's replies must find the message that it answers."""
    turns = [turn for day in user["history"].values() for turn in day]
    return Actor([t["query"] for t in turns], [t["response"] for t in turns], [{row} for row in range(len(turns))])


def data_sets(folder):
    conversations = [each for file in sorted(folder.glob("locomo/*.json")) for each in json.loads(file.read_bytes())]
    if not conversations:
        sys.exit(f"No LoCoMo conversations in {folder}/locomo.")
    yield "LoCoMo", [locomo_actor(conversation) for conversation in conversations]
    for file in sorted(folder.glob("memorybank/memory_bank_*.json")):
        yield file.stem, [memorybank_actor(user) for user in json.loads(file.read_bytes()).values()]


async def by_afterturn(client, db, label, actors, shuffled):
    for number, actor in enumerate(actors):
        rows = list(range(len(actor.facts)))
        if shuffled:
            random.Random(0).shuffle(rows)
        for row in rows:
            await client.create_entry(STORE, f"/fact{row}", actor.facts[row], actor_id=f"{label} {number}")
    await embedded(db)

    async def ranking(number, query):
        results = await client.search(STORE, query, actor_id=f"{label} {number}", limit=max(DEPTHS))
        return [int(result.entry.path.removeprefix("/fact")) for result in results]

    started = time.perf_counter()
    rankings = [[await ranking(number, query) for query in actor.queries] for number, actor in enumerate(actors)]
    return rankings, (time.perf_counter() - started) / sum(map(len, rankings))


def by_bm25(actor):
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    index = bm25s.BM25()
    index.index(bm25s.tokenize(actor.facts, **options), show_progress=False)
    return index.retrieve(bm25s.tokenize(actor.queries, **options), k=max(DEPTHS), show_progress=False).documents


def by_vectors(actor, vectors):
    queries, facts = (np.array([vectors[text] for text in texts]) for texts in (actor.queries, actor.facts))
    return np.argsort(-(queries @ facts.T))


def by_mem0(actors, vectors):
    job = {
        "actors": [{"facts": actor.facts, "queries": actor.queries} for actor in actors],
        "vectors": {text: vector.tolist() for text, vector in vectors.items()},
        "depth": max(DEPTHS),
        "stop_words": STOPWORDS_EN_PLUS,
    }
    return run_script("search_mem0.py", job)


async def vectors_of(actors):
    settings = EmbeddingSettings.load()
    prefixes = {fact: settings.embedding_document_prefix for actor in actors for fact in actor.facts}
    prefixes |= {query: settings.embedding_query_prefix for actor in actors for query in actor.queries}
    async with open_embedder(settings) as embedder:
        vectors = await embedder.embed([prefix + text for text, prefix in prefixes.items()])
    return dict(zip(prefixes, vectors, strict=True))


def report(name, actors, rankings):
    cases = [
        case for actor, ranked in zip(actors, rankings, strict=True) for case in zip(actor.answers, ranked, strict=True)
    ]
    hits = (np.mean([not right.isdisjoint(ranking[:depth]) for right, ranking in cases]) for depth in DEPTHS)
    print(f"| {name} | {' | '.join(f'{share:.3f}' for share in hits)} |", flush=True)


async def main(options):
    async with search_stack() as (_, client, db):
        for label, actors in data_sets(options.data):
            print(f"\n| {label}, {sum(len(actor.queries) for actor in actors)} queries | hit@1 | hit@5 | hit@10 |")
            print("|---|---|---|---|")
            rankings, seconds = await by_afterturn(client, db, label, actors, options.shuffled)
            report(f"Afterturn ({seconds * 1000:.0f} ms a search)", actors, rankings)
            if label == "LoCoMo" and not options.alone:
                vectors = await vectors_of(actors)
                report("BM25 alone", actors, map(by_bm25, actors))
                report("Vectors alone", actors, [by_vectors(actor, vectors) for actor in actors])
                report("Mem0", actors, by_mem0(actors, vectors))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--alone", action="store_true", help="leave out the other rankers")
    parser.add_argument("--shuffled", action="store_true", help="write the facts in random order")
    asyncio.run(main(parser.parse_args()))
