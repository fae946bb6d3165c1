"""The indexes of recently searched actors. Each use checks the actor's row, so none is ever stale.

An index is brought up to date from the last change that it has seen. If the database no longer holds that change,
because the actor was erased or the database went back in time, the index is built anew.
"""

import asyncio
import time
from dataclasses import dataclass, field
from datetime import datetime
from weakref import WeakValueDictionary

import msgspec
from cachetools import TTLCache

from afterturn.db.database import Database, Row
from afterturn.memory.queries import search
from afterturn.memory.search.actor_index import ActorIndex, IndexedEntry, IndexedFact, VectorKey
from afterturn.search.embedding.vectors import Halves
from afterturn.search.encoder import Encoder

IDLE_SECONDS = 600
# A search itself embeds up to this many passages, so that one right after a write finds them by meaning.
FEW_AWAITED = 16
# Looking for many vectors that are not there yet may take this share of the time, and searches get the rest.
MANY_AWAITED, LOOKING_SHARE = 1000, 0.1
MAX_LOOK_PAUSE_SECONDS = 10

_Key = tuple[int, str]


@dataclass
class _Cached:
    index: ActorIndex = field(default_factory=ActorIndex)
    # The actor's version and write time.
    stamp: tuple[int, datetime] | None = None
    # The uid and time of the actor's latest change.
    last_change: tuple[int, datetime | None] = (0, None)
    next_look: float = 0

    @property
    def wants_vectors(self) -> bool:
        awaited = len(self.index.awaited)
        return awaited > 0 and (awaited < MANY_AWAITED or time.monotonic() >= self.next_look)


class IndexCache:
    def __init__(self, db: Database, encoder: Encoder, max_passages: int) -> None:
        self._db = db
        self._encoder = encoder
        # An actor larger than the whole cache displaces all others, which beats loading it for every search.
        self._cached: TTLCache[_Key, _Cached] = TTLCache(
            max_passages, IDLE_SECONDS, getsizeof=lambda cached: min(len(cached.index.passages) + 1, max_passages)
        )
        self._locks: WeakValueDictionary[_Key, asyncio.Lock] = WeakValueDictionary()

    async def current(self, key: _Key, actor: Row, model: str | None) -> ActorIndex:
        """`key` is the store's uid and the actor's id, and `actor` what `search.actor` has just read."""
        stamp = (actor["version"], actor["write_time"])
        cached = self._cached.get(key)
        if cached and cached.stamp == stamp and not cached.wants_vectors:
            self._cached[key] = cached
            return cached.index
        # A caller that gives up must not release the lock while a thread still updates the index.
        return await asyncio.shield(self._refreshed(key, stamp, model))

    def forget(self, store_uid: int, actor_id: str | None) -> None:
        for key in list(self._cached):
            if key[0] == store_uid and actor_id in (None, key[1]):
                self._cached.pop(key, None)

    async def drop_idle(self) -> None:
        self._cached.expire()

    async def _refreshed(self, key: _Key, stamp: tuple[int, datetime], model: str | None) -> ActorIndex:
        async with self._locks.setdefault(key, asyncio.Lock()):
            cached = self._cached.get(key)
            if cached is None or cached.index.is_mostly_empty:
                cached = _Cached()
            if cached.stamp != stamp:
                if not (written := await search.since_change(self._db, *key, *cached.last_change)):
                    return ActorIndex()
                index = cached.index if written["is_partial"] else ActorIndex()
                await asyncio.to_thread(_update, index, written)
                stamp = (written["version"], written["write_time"])
                cached = _Cached(index, stamp, (written["change_uid"] or 0, written["change_time"]))
            if cached.wants_vectors:
                started = time.monotonic()
                if vectors := await self._awaited_vectors(key, cached.index, model):
                    await asyncio.to_thread(_put_vectors, cached.index, vectors)
                cached.next_look = started + min((time.monotonic() - started) / LOOKING_SHARE, MAX_LOOK_PAUSE_SECONDS)
            self._cached[key] = cached
            return cached.index

    async def _awaited_vectors(self, key: _Key, index: ActorIndex, model: str | None) -> dict[VectorKey, Halves]:
        awaited = dict(index.awaited)
        vectors = await search.vectors(self._db, *key, model, list(awaited)) if model and awaited else {}
        if 0 < len(missing := awaited.keys() - vectors.keys()) <= FEW_AWAITED:
            vectors |= await self._encoder.catch_up({each: index.passage(awaited[each]).text for each in missing})
        return vectors


def _update(index: ActorIndex, written: Row) -> None:
    entries = msgspec.json.decode(written["entries"], type=list[IndexedEntry])
    facts = msgspec.json.decode(written["facts"], type=list[IndexedFact])
    with index.lock:
        index.update(entries, facts, written["gone_entries"], written["gone_facts"])


def _put_vectors(index: ActorIndex, vectors: dict[VectorKey, Halves]) -> None:
    with index.lock:
        index.put_vectors(vectors)
