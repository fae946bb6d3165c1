"""What the memory service calls to search."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from itertools import islice

import asyncpg
import numpy as np
from pydantic import PositiveInt

from afterturn.access.stores import Store
from afterturn.db.database import Database, Row
from afterturn.errors import Unavailable
from afterturn.memory.expiry import expire
from afterturn.memory.queries import search
from afterturn.memory.search.actor_index import ActorIndex, IndexedFact, VectorKey
from afterturn.memory.search.cache import IndexCache
from afterturn.memory.search.indexer import Indexer
from afterturn.memory.search.likeness import Likeness, Related
from afterturn.memory.search.ranking import Hit, rank
from afterturn.memory.search.recollection import Recollection
from afterturn.memory.search.reranker import Reranker
from afterturn.memory.search.standing import judge_all
from afterturn.search.embedding.local import CrossEncoder
from afterturn.search.embedding.settings import EmbeddingSettings
from afterturn.search.embedding.vectors import Floats
from afterturn.search.encoder import KEYWORD_FALLBACKS, MAX_QUERY_CHARS, Encoder, open_encoder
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
    search_cache_facts: PositiveInt = 100_000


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
        weighed, (index, _) = await asyncio.gather(self._encoder.query(query), self._index(store, actor_id))

        def ranked() -> list[Hit]:
            count = max(limit, self._reranker.candidates) if self._reranker else limit
            with index.lock:
                hits = rank(index, weighed, path_prefix=path_prefix, session_id=session_id, limit=count)
            return self._reranker.reordered(query, hits)[:limit] if self._reranker and hits else hits

        with span("rank"):
            return await asyncio.to_thread(ranked)

    async def relate(
        self, store: Store, actor_id: str, texts: Sequence[str], per_text: int, max_pairs: int, *, pair_old_facts: bool
    ) -> Related:
        """The stored facts nearest to each text, and pairs of stored facts that look alike."""
        index, actor = await self._index(store, actor_id)
        maintained_version = actor["maintained_version"] if actor else 0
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

    async def adopt(self, text: str, vector: bytes, embedder: str, meaning_weight: float) -> Query:
        """A query that another role has embedded. It is embedded again only if that role has another model."""
        if vector and embedder != self._indexer.model:
            return await self._encoder.query(text)
        return Query(text, np.frombuffer(vector, dtype="<f4") if vector else None, meaning_weight)

    async def recollect(self, store: Store, actor_id: str) -> tuple[ActorIndex, Recollection]:
        index, actor = await self._index(store, actor_id)
        stamp = f"{store.uid} {actor['version']} {actor['write_time']}" if actor else "none"
        # It lives with the index, and so is dropped when that is.
        if index.recollection is None or index.recollection.stamp != stamp:
            index.recollection = Recollection(self._db, store, actor_id, stamp)
        return index, index.recollection

    def forget(self, store_uid: int, actor_id: str | None = None) -> None:
        """Drops this process's copy of an actor's text, or a whole store's, without waiting for it to expire."""
        self._cache.forget(store_uid, actor_id)

    async def _index(self, store: Store, actor_id: str) -> tuple[ActorIndex, Row | None]:
        """With the actor's row, if it has one."""
        actor = await search.actor(self._db, store.uid, actor_id)
        if actor and actor["has_due_facts"]:
            # A result shows its entry's content, which must not hold a fact whose time is up.
            await expire(self._db, store, actor_id)
            actor = await search.actor(self._db, store.uid, actor_id)
        if actor is None:
            return ActorIndex(), None
        return await self._cache.current((store.uid, actor_id), actor, self._indexer.model), actor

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
    reranker = None
    if settings.reranker_model:
        model = await asyncio.to_thread(CrossEncoder, settings.reranker_model, settings.embedding_threads)
        reranker = Reranker(model, settings.reranker_candidates)
    encoder = await runtime.open_once(open_encoder)
    indexer = Indexer(runtime.db, encoder)
    try:
        await indexer.register_model()
    except (Unavailable, asyncpg.LockNotAvailableError) as error:  # The indexer keeps trying.
        log.warning("starting without the embedder", extra={"cause": str(error)})
    cache = IndexCache(runtime.db, encoder, settings.search_cache_facts)
    runtime.spawn(indexer.run())
    runtime.repeat(cache.drop_idle, seconds=60)
    runtime.repeat(partial(judge_all, runtime.db), seconds=2)
    yield Search(runtime.db, cache, encoder, indexer, reranker)
