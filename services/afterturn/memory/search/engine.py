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

from afterturn.access.stores import Store
from afterturn.db.database import Database
from afterturn.errors import Unavailable
from afterturn.memory.expiry import expire
from afterturn.memory.queries import search
from afterturn.memory.search.actor_index import ActorIndex, IndexedFact, VectorKey
from afterturn.memory.search.cache import IndexCache
from afterturn.memory.search.indexer import Indexer
from afterturn.memory.search.likeness import Likeness, Related
from afterturn.memory.search.ranking import Hit, rank
from afterturn.memory.search.reranker import Reranker
from afterturn.search.embedding.embedder import open_embedder
from afterturn.search.embedding.local import CrossEncoder
from afterturn.search.embedding.settings import EmbeddingSettings
from afterturn.search.embedding.vectors import Floats
from afterturn.search.encoder import KEYWORD_FALLBACKS, MAX_QUERY_CHARS, Encoder
from afterturn.search.index import Query
from afterturn.server.runtime import Runtime
from afterturn.telemetry.tracing import span

log = logging.getLogger(__name__)

# An actor with so few facts has them all related to each new one, and nothing is embedded.
FEW_FACTS = 12
# How many stored facts `relate` embeds itself, when the indexer has not reached them yet.
MAX_FACTS_CAUGHT_UP = 128
RELATE_EMBEDDING_SECONDS = 15


class SearchSettings(EmbeddingSettings):
    search_cache_facts: PositiveInt = 50_000


class Search:
    def __init__(
        self, db: Database, cache: IndexCache, encoder: Encoder, indexer: Indexer, reranker: Reranker | None
    ) -> None:
        self._db = db
        self._cache = cache
        self._encoder = encoder
        self._indexer = indexer
        self._reranker = reranker

    async def rank(
        self, store: Store, actor_id: str, query: str, path_prefix: str = "", session_id: str = "", limit: int = 10
    ) -> list[Hit]:
        """The actor's best entries, best first."""
        vector, (index, _) = await asyncio.gather(self._encoder.query(query), self._index(store, actor_id))

        def ranked() -> list[Hit]:
            count = max(limit, self._reranker.candidates) if self._reranker else limit
            weighed = Query(query, vector, self._encoder.weight(query))
            with index.lock:
                hits = rank(index, weighed, path_prefix=path_prefix, session_id=session_id, limit=count)
            return self._reranker.reordered(query, hits)[:limit] if self._reranker and hits else hits

        with span("rank"):
            return await asyncio.to_thread(ranked)

    async def relate(
        self, store: Store, actor_id: str, texts: Sequence[str], per_text: int, max_pairs: int, *, pair_old_facts: bool
    ) -> Related:
        """The stored facts nearest to each text, and pairs of stored facts that look alike."""
        index, maintained_version = await self._index(store, actor_id)
        texts = [text[:MAX_QUERY_CHARS] for text in texts]

        def look() -> tuple[list[IndexedFact] | None, dict[VectorKey, str]]:
            with index.lock:
                waiting = islice(reversed(index.awaited.items()), MAX_FACTS_CAUGHT_UP)
                few = Likeness(index, self._encoder.weight).all_facts(at_most=FEW_FACTS)
                return few, {key: index.passage(row).text for key, row in waiting}

        few, waiting = await asyncio.to_thread(look)
        if few is not None and (texts or not few):
            return Related([few for _ in texts], [])
        vectors = await self._embed_if_possible([*texts, *waiting.values()])

        def related() -> Related:
            with index.lock:
                index.put_vectors({key: vectors[text].astype(np.float16) for key, text in waiting.items() if vectors})
                likeness = Likeness(index, self._encoder.weight)
                nearest = [likeness.nearest(text, vectors.get(text), per_text) for text in texts]
                return Related(nearest, likeness.pairs(max_pairs, -1 if pair_old_facts else maintained_version))

        return await asyncio.to_thread(related)

    def forget(self, store_uid: int, actor_id: str | None = None) -> None:
        """Drops this process's copy of an actor's text, or a whole store's, without waiting for it to expire."""
        self._cache.forget(store_uid, actor_id)

    async def _index(self, store: Store, actor_id: str) -> tuple[ActorIndex, int]:
        """With the version up to which the actor's facts have been maintained."""
        actor = await search.actor(self._db, store.uid, actor_id)
        if actor and actor["has_due_facts"]:
            # A result shows its entry's content, which must not hold a fact whose time is up.
            await expire(self._db, store, actor_id)
            actor = await search.actor(self._db, store.uid, actor_id)
        if actor is None:
            return ActorIndex(), 0
        return await self._cache.current((store.uid, actor_id), actor, self._indexer.model), actor["maintained_version"]

    async def _embed_if_possible(self, texts: Sequence[str]) -> dict[str, Floats]:
        if not texts:
            return {}
        try:
            async with asyncio.timeout(RELATE_EMBEDDING_SECONDS):
                return dict(zip(texts, await self._encoder.passages(texts), strict=True))
        except (Unavailable, TimeoutError) as error:
            KEYWORD_FALLBACKS.inc()
            log.warning("relating facts by keywords alone", extra={"cause": str(error)})
            return {}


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
        cache = IndexCache(runtime.db, encoder, settings.search_cache_facts)
        runtime.spawn(indexer.run())
        runtime.repeat(cache.drop_idle, seconds=60)
        yield Search(runtime.db, cache, encoder, indexer, reranker)
