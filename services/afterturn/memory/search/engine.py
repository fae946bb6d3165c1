"""What the memory service calls to search."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from itertools import islice

import asyncpg
import numpy as np
from pydantic import PositiveInt
from threadpoolctl import threadpool_limits

from afterturn.errors import Unavailable
from afterturn.memory.search.cache import Snapshot, SnapshotCache
from afterturn.memory.search.indexer import Indexer
from afterturn.memory.search.likeness import Likeness, Related
from afterturn.memory.search.passages import Passage
from afterturn.memory.search.ranking import Hit, Query
from afterturn.memory.search.reranker import Reranker
from afterturn.search.embedding.embedder import open_embedder
from afterturn.search.embedding.local import CrossEncoder
from afterturn.search.embedding.settings import EmbeddingSettings
from afterturn.search.embedding.vectors import Halves
from afterturn.search.encoder import KEYWORD_FALLBACKS, MAX_QUERY_CHARS, Encoder
from afterturn.server.runtime import Runtime
from afterturn.telemetry.tracing import span

log = logging.getLogger(__name__)

# How many stored facts `relate` embeds itself, when the indexer has not reached them yet.
MAX_FACTS_CAUGHT_UP = 128
RELATE_EMBEDDING_SECONDS = 15


class SearchSettings(EmbeddingSettings):
    search_cache_facts: PositiveInt = 50_000


class Search:
    def __init__(self, cache: SnapshotCache, encoder: Encoder, indexer: Indexer, reranker: Reranker | None) -> None:
        self._cache = cache
        self._encoder = encoder
        self._indexer = indexer
        self._reranker = reranker

    async def rank(
        self, store_uid: int, actor_id: str, query: str, path_prefix: str = "", session_id: str = "", limit: int = 10
    ) -> list[Hit]:
        """The actor's best entries, best first."""
        vector, snapshot = await asyncio.gather(self._encoder.query(query), self._snapshot(store_uid, actor_id))
        if (index := snapshot.index) is None:
            return []

        def ranked() -> list[Hit]:
            count = max(limit, self._reranker.candidates) if self._reranker else limit
            weighed = Query(query, vector, self._encoder.weight(query))
            hits = index.rank(weighed, path_prefix=path_prefix, session_id=session_id, limit=count)
            return self._reranker.reordered(query, hits)[:limit] if self._reranker else hits

        with span("rank"):
            return await asyncio.to_thread(ranked)

    async def relate(
        self, store_uid: int, actor_id: str, texts: Sequence[str], per_text: int = 5, max_pairs: int = 20
    ) -> Related:
        """The stored facts nearest to each text, and pairs of stored facts that look alike."""
        snapshot = await self._snapshot(store_uid, actor_id)
        if (index := snapshot.index) is None:
            return Related([[] for _ in texts], [])
        new = [Passage.of(text[:MAX_QUERY_CHARS]) for text in texts]
        waiting = (passage for passage in reversed(index.passages) if passage.digest in snapshot.awaited)
        vectors = snapshot.vectors | await self._embed_if_possible([*new, *islice(waiting, MAX_FACTS_CAUGHT_UP)])

        def related() -> Related:
            likeness = Likeness(index, vectors, self._encoder.weight)
            nearest = [likeness.nearest(passage.text, vectors.get(passage.digest), per_text) for passage in new]
            return Related(nearest, likeness.pairs(max_pairs))

        return await asyncio.to_thread(related)

    def forget(self, store_uid: int, actor_id: str | None = None) -> None:
        """Drops this process's copy of an actor's text, or a whole store's, without waiting for it to expire."""
        self._cache.forget(store_uid, actor_id)

    async def _snapshot(self, store_uid: int, actor_id: str) -> Snapshot:
        return await self._cache.current(store_uid, actor_id, self._indexer.model_uid)

    async def _embed_if_possible(self, passages: Sequence[Passage]) -> dict[bytes, Halves]:
        if not passages:
            return {}
        try:
            async with asyncio.timeout(RELATE_EMBEDDING_SECONDS):
                vectors = await self._encoder.passages([passage.text for passage in passages])
        except (Unavailable, TimeoutError) as error:
            KEYWORD_FALLBACKS.inc()
            log.warning("relating facts by keywords alone", extra={"cause": str(error)})
            return {}
        return {passage.digest: vector for passage, vector in zip(passages, vectors.astype(np.float16), strict=True)}


@asynccontextmanager
async def open_search(runtime: Runtime) -> AsyncIterator[Search]:
    settings = SearchSettings.load()
    # The matrices are small, and BLAS's own threads would spin on the cores that serve requests.
    threadpool_limits(1, "blas")
    reranker = None
    if settings.reranker_model:
        model = await asyncio.to_thread(CrossEncoder, settings.reranker_model, settings.embedding_threads)
        reranker = Reranker(model, settings.reranker_candidates)
    async with open_embedder(settings) as embedder:
        encoder = Encoder(embedder, settings)
        indexer = Indexer(runtime.db, encoder)
        try:
            await indexer.register_model()
        except (Unavailable, asyncpg.LockNotAvailableError) as error:  # The indexer keeps trying.
            log.warning("starting without the embedder", extra={"cause": str(error)})
        cache = SnapshotCache(runtime.db, encoder, settings.search_cache_facts)
        runtime.spawn(indexer.run())
        runtime.repeat(cache.drop_idle, seconds=60)
        yield Search(cache, encoder, indexer, reranker)
