"""Other ways to fill a context, for evidence_delivered. All get the passages and vectors that Afterturn made."""

import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import bm25s
import numpy as np
import Stemmer
from bm25s.stopwords import STOPWORDS_EN_PLUS

from afterturn.recall.queries import messages

DEPTH = 100
RANK_OFFSET = 60


class Passage(NamedTuple):
    item_id: str
    time: str
    role: str
    text: str
    vector: np.ndarray


async def indexed_passages(db, actor_id):
    """Read from the index, since embedding them again would double the run."""
    sessions = await db.fetch("SELECT * FROM recall.sessions WHERE actor_id = $1 ORDER BY session_uid", actor_id)
    embedder = await db.fetchval("SELECT key FROM recall.embedders")
    first_seqs = {session["session_uid"]: 0 for session in sessions}
    passages = []
    for row in await messages.since(db, sessions[0]["store_uid"], actor_id, first_seqs, embedder):
        if (message := messages.as_message(row)).sentences:
            vectors = np.frombuffer(row["vectors"], "<f2").reshape(len(message.passage_starts), -1).astype(np.float32)
            for places, vector in zip(message.passages(), vectors, strict=True):
                said = message.said_time.isoformat()
                passages.append(Passage(message.item_id, said, message.role, message.text(places), vector))
    return passages


def packed(passages, ranking, room):
    """The best that fit, each on a line with its date and speaker, as pieces."""
    pieces = []
    for passage in (passages[row] for row in ranking):
        size = len(f"{passage.time[:10]} {passage.role}: {passage.text}\n".encode())
        if size <= room:
            room -= size
            pieces.append({"text": passage.text, "sources": [{"item_id": passage.item_id}]})
    return pieces


def plain(passages, queries, _database_url):
    """BM25 and vectors, fused by reciprocal rank. `queries` maps each to its vector."""
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    index = bm25s.BM25()
    index.index(bm25s.tokenize([passage.text for passage in passages], **options), show_progress=False)
    matrix = np.array([passage.vector for passage in passages])
    for query, vector in queries.items():
        (terms,) = bm25s.tokenize([query], return_ids=False, **options)
        both = (index.get_scores(terms or [""]), matrix @ vector)
        fused = sum(1 / (RANK_OFFSET + 1 + np.argsort(np.argsort(-scores))) for scores in both)
        yield np.argsort(-fused)[:DEPTH]


def mem0(passages, queries, _database_url):
    return _in_its_own_environment("search_mem0.py", passages, queries, stop_words=STOPWORDS_EN_PLUS, depth=DEPTH)


def hindsight(passages, queries, database_url):
    return _in_its_own_environment("evidence_hindsight.py", passages, queries, database_url=database_url)


def _in_its_own_environment(script, passages, queries, **fields):
    actor = {"facts": [each.text for each in passages], "times": [each.time for each in passages]}
    vectors = {passage.text: passage.vector for passage in passages} | queries
    job = {
        "actors": [{**actor, "queries": list(queries)}],
        "vectors": {text: vector.tolist() for text, vector in vectors.items()},
        **fields,
    }
    return run_script(script, job)[0]


def run_script(script, job):
    uv, path = Path(sys.executable).with_name("uv"), Path(__file__).with_name(script)
    command = [uv, "run", "--quiet", "--python", sys.executable, "--script", path]
    return json.loads(
        subprocess.run(command, input=json.dumps(job).encode(), stdout=subprocess.PIPE, check=True).stdout
    )
