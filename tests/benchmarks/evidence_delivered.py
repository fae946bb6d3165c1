"""How much of the evidence for a question reaches the prompt, in 2,000 tokens, through the REST API.

    python -m tests.benchmarks.evidence_delivered DATA [--conversations N] [--rivals] [--keep FOLDER]

DATA holds recall/beam.json and recall/locomo.json: conversations with dated `sessions` of `turns`, and `questions` with
an `answer` and the ids of the `evidence` turns. A turn is delivered if pieces cite it and hold at least half of the
words that it shares with the answer. Each conversation is one actor, distilled by `builtin`.
"""

import argparse
import asyncio
import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean

import aiohttp
from bm25s.stopwords import STOPWORDS_EN_PLUS

from afterturn.search.embedding.local import LocalEmbedder
from tests.benchmarks import evidence_rivals as rivals
from tests.benchmarks.search_stack import embedded, search_stack
from tests.support.api import Api, RestTransport, unique
from tests.support.processes import ADMIN_TOKEN

ROOM = 8000
TARGETS = {"beam": 0.78, "locomo": 0.87}
LEAD_OVER_PLAIN, UNRELATED_SHARE = 0.10, 0.25
# Model-written, and about nothing that the conversations were meant to cover.
UNRELATED = Path(__file__).with_name("cases").joinpath("unrelated_questions.txt").read_text().splitlines()
FUNCTION_WORDS = frozenset(STOPWORDS_EN_PLUS)


def words(text):
    found = re.findall(r"[^\W_]+", str(text).lower())
    return {word[:5] for word in found if (len(word) >= 3 or word.isdigit()) and word not in FUNCTION_WORDS}


def delivered(question, turns, pieces):
    """For each evidence turn, its role and whether it arrived."""
    for turn in (turns[turn_id] for turn_id in question["evidence"]):
        citing = [
            each for each in pieces if turn["item_id"] in {source["item_id"] for source in each.get("sources", ())}
        ]
        wanted = words(turn["text"]) & words(question["answer"])
        yield turn["role"], bool(citing) and 2 * len(wanted & words(" ".join(p["text"] for p in citing))) >= len(wanted)


async def store(api, sessions, actor, conversation):
    """Returns the turns by id, each with its `item_id`. What an earlier run stored is used again."""
    turns = {}
    for number, session in enumerate(conversation["sessions"]):
        name = f"{sessions}/sessions/{actor}-{number}"
        await api.send("POST", f"{sessions}/sessions", {"actor_id": actor}, session_id=f"{actor}-{number}")
        items = [
            {"data": {"role": turn["role"], "content": turn["text"]}, "event_time": session["time"]}
            for turn in session["turns"]
        ]
        if not await api.items(name):
            await api("POST", f"{name}/items:append", {"items": items})
        for turn, item in zip(session["turns"], await api.items(name), strict=True):
            turns[turn["id"]] = turn | {"item_id": item["item_id"]}
    return turns


async def settle(api, pipeline, stores, actor):
    run = (await api("POST", f"{pipeline}/run"))["name"]
    while (state := (await api("GET", run))["state"]) == "RUNNING":
        await asyncio.sleep(0.5)
    assert state == "SUCCEEDED", state
    while (await ask(api, stores, actor, ""))["pending_items"]:
        await asyncio.sleep(1)


async def ask(api, stores, actor, query):
    context = await api("POST", "context:build", {"actor_id": actor, "query": query, "max_tokens": ROOM // 4, **stores})
    assert len(context.get("text", "").encode()) <= ROOM
    return {"text": "", "pieces": [], **context}


def size_without_standing_facts(context):
    standing = tuple(piece["text"] + "\n" for piece in context["pieces"] if piece.get("standing"))
    return sum(len(line.encode()) for line in context["text"].splitlines(keepends=True) if not line.endswith(standing))


async def measure(server, api, db, label, conversations, others):
    """The share of each question's evidence that each way delivers, and more about Afterturn's."""
    await api.send("POST", "session-stores", {"searchable": True}, session_store_id=label)
    sessions, memory = f"session-stores/{label}", await api.memory_store()
    stores, pipeline = {"session_store": sessions, "memory_store": memory}, await api.pipeline(sessions, memory)
    scores, details, embedder = defaultdict(list), defaultdict(list), LocalEmbedder()
    for number, conversation in enumerate(conversations):
        actor, questions = f"{label}-{number}", conversation["questions"]
        turns = await store(api, sessions, actor, conversation)
        await settle(api, pipeline, stores, actor)
        await embedded(db)
        for question in questions:
            arrived = list(delivered(question, turns, (await ask(api, stores, actor, question["text"]))["pieces"]))
            scores["Afterturn"].append(mean(ok for _, ok in arrived))
            details[f"kind {question['kind']}"].append(scores["Afterturn"][-1])
            for role, ok in arrived:
                details[f"{role}'s turns"].append(ok)
        for query in UNRELATED:
            details["unrelated"].append(size_without_standing_facts(await ask(api, stores, actor, query)) / ROOM)

        passages, texts = await rivals.indexed_passages(db, actor), [question["text"] for question in questions]
        queries = dict(zip(texts, embedder.embed(texts), strict=True))
        for name, rank in others.items():
            await db.execute(f"CREATE DATABASE {(database := unique('rival').replace('-', '_'))}")
            url = server.env["AFTERTURN_DATABASE_URL"].replace("/postgres?", f"/{database}?")
            rankings = dict(zip(queries, rank(passages, queries, url), strict=True))
            for question in questions:
                pieces = rivals.packed(passages, rankings[question["text"]], ROOM)
                scores[name].append(mean(ok for _, ok in delivered(question, turns, pieces)))
    return {name: mean(values) for name, values in scores.items()}, details


def report(label, scores, details):
    unrelated, lead = mean(details.pop("unrelated")), scores["Afterturn"] - scores["Plain retrieval"]
    rows = [
        ("Afterturn", scores.pop("Afterturn"), TARGETS[label], 1),
        *((name, score, None, 0) for name, score in scores.items()),
        ("Afterturn above plain retrieval", lead, LEAD_OVER_PLAIN, 1),
        ("Share of the room for an unrelated question", unrelated, UNRELATED_SHARE, -1),
        *((f"Afterturn, {name} ({len(values)})", mean(values), None, 0) for name, values in sorted(details.items())),
    ]
    missed = [name for name, figure, target, sign in rows if target and sign * (figure - target) < 0]
    print(f"\n| {label} | Figure | Target |\n|---|---|---|")
    for name, figure, target, _ in rows:
        print(f"| {name} | {figure:.3f} | {target or ''}{' MISSED' * (name in missed)} |", flush=True)
    return not missed


async def main(options):
    others = {"Plain retrieval": rivals.plain}
    if options.rivals:
        others |= {"Mem0": rivals.mem0, "Hindsight": rivals.hindsight}
    met = []
    async with search_stack(options.keep) as (server, _, db), aiohttp.ClientSession() as http:
        api = Api(RestTransport(http, server.url), ADMIN_TOKEN)
        for label in TARGETS:
            conversations = json.loads((options.data / "recall" / f"{label}.json").read_text())[: options.conversations]
            met.append(report(label, *await measure(server, api, db, label, conversations, others)))
    return all(met)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--conversations", type=int, help="only the first N of each set")
    parser.add_argument("--rivals", action="store_true", help="also run Mem0 and Hindsight, which are downloaded")
    parser.add_argument("--keep", type=Path, help="a folder for the data, so that the next run embeds no message")
    sys.exit(not asyncio.run(main(parser.parse_args())))
