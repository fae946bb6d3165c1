# /// script
# requires-python = ">=3.11"
# dependencies = ["mem0ai==2.2.1", "fastembed"]
# ///
"""Mem0's search over given facts and vectors, for the benchmarks. JSON in on stdin, rankings out on stdout.

It runs in an environment of its own, because Mem0 needs an older protobuf than the project is pinned to.
"""

import json
import os
import sys
import tempfile
from types import SimpleNamespace


def rankings(job, folder):
    os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=folder, ORT_DISABLE_TELEMETRY="1", HF_HUB_OFFLINE="1")
    from fastembed.sparse.bm25 import Bm25
    from mem0 import Memory

    vectors = job["vectors"]
    never_called = {"provider": "openai", "config": {"api_key": "unused"}}
    store = {"path": f"{folder}/qdrant", "embedding_model_dims": len(next(iter(vectors.values())))}
    memory = Memory.from_config(
        {"llm": never_called, "embedder": never_called, "vector_store": {"provider": "qdrant", "config": store}}
    )
    memory.embedding_model = SimpleNamespace(embed=lambda text, _action=None: vectors[text])
    # Mem0's own keyword encoder, given stop words so that it need not download them.
    memory.vector_store._bm25_encoder = Bm25("Qdrant/bm25", specific_model_path=folder, stopwords=job["stop_words"])
    for number, actor in enumerate(job["actors"]):
        user = {"user_id": f"actor-{number}"}
        for row, fact in enumerate(actor["facts"]):
            memory.add(fact, infer=False, metadata={"row": row}, **user)
        answers = (memory.search(query, filters=user, top_k=job["depth"], threshold=0) for query in actor["queries"])
        yield [[result["metadata"]["row"] for result in answer["results"]] for answer in answers]
    memory.vector_store.client.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        json.dump(list(rankings(json.load(sys.stdin), scratch)), sys.stdout)
