# /// script
# requires-python = ">=3.11"
# dependencies = ["hindsight-api-slim==1.1.0"]
# ///
"""Hindsight's recall over given passages and vectors, for evidence_delivered. JSON in on stdin, rankings out on stdout.

It has no language model, so it stores each passage as it is, and no reranker, so its retrievers are fused by rank.
"""

import asyncio
import json
import os
import sys
from contextlib import redirect_stdout
from datetime import datetime


async def rankings(job):
    os.environ.update(HINDSIGHT_API_LLM_PROVIDER="none", HINDSIGHT_API_RERANKER_PROVIDER="rrf", HF_HUB_OFFLINE="1")
    from hindsight_api import MemoryEngine, RequestContext
    from hindsight_api.engine.embeddings import Embeddings

    vectors = job["vectors"]

    class GivenVectors(Embeddings):
        provider_name, dimension = "given", len(next(iter(vectors.values())))

        async def initialize(self):
            pass

        async def encode(self, texts):
            # It adds the date to a passage, in brackets, before it embeds that.
            return [vectors.get(text) or vectors[text.rpartition(" (")[0]] for text in texts]

    engine, found = MemoryEngine(db_url=job["database_url"], embeddings=GivenVectors()), []
    await engine.initialize()
    for number, actor in enumerate(job["actors"]):
        bank, context = f"actor-{number}", RequestContext()
        contents = [
            {"content": text, "event_date": datetime.fromisoformat(time), "document_id": str(row)}
            for row, (text, time) in enumerate(zip(actor["facts"], actor["times"], strict=True))
        ]
        await engine.retain_batch_async(bank, contents, request_context=context)
        answers = [await engine.recall_async(bank, query, request_context=context) for query in actor["queries"]]
        found.append([[int(result.document_id) for result in answer.results] for answer in answers])
    await engine.close()
    return found


if __name__ == "__main__":
    with redirect_stdout(sys.stderr):
        ranked = asyncio.run(rankings(json.load(sys.stdin)))
    json.dump(ranked, sys.stdout)
