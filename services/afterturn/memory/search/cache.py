"""The indexes of recently searched actors. Each use checks the actor's version, so none is ever stale."""

import asyncio
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from cachetools import TTLCache

from afterturn.db.database import Database
from afterturn.memory.queries import search
from afterturn.memory.search.entries import SearchableEntry
from afterturn.memory.search.ranking import ActorIndex
from afterturn.search.embedding.vectors import Halves
from afterturn.search.encoder import Encoder

IDLE_SECONDS = 600
# So few passages are embedded on the spot, and a search right after a write finds them by meaning.
FEW_AWAITED = 16

_Key = tuple[int, str]


@dataclass(frozen=True)
class Snapshot:
    version: int = 0
    entries: dict[int, SearchableEntry] = field(default_factory=dict)
    vectors: dict[bytes, Halves] = field(default_factory=dict)
    # The digests that have no vector yet, each with an entry that holds it.
    awaited: dict[bytes, int] = field(default_factory=dict)
    # None for an actor without entries.
    index: ActorIndex | None = None


class SnapshotCache:
    def __init__(self, db: Database, encoder: Encoder, max_passages: int) -> None:
        self._db = db
        self._encoder = encoder
        # An actor larger than the whole cache displaces all others, which beats loading it for every search.
        self._snapshots: TTLCache[_Key, Snapshot] = TTLCache(
            max_passages, IDLE_SECONDS, getsizeof=lambda snapshot: min(_size(snapshot), max_passages)
        )
        self._locks: WeakValueDictionary[_Key, asyncio.Lock] = WeakValueDictionary()

    async def current(self, store_uid: int, actor_id: str, model_uid: int | None) -> Snapshot:
        actor = await search.actor(self._db, store_uid, actor_id)
        if actor is None:
            return Snapshot()
        key = (store_uid, actor_id)
        async with self._locks.setdefault(key, asyncio.Lock()):
            snapshot = self._snapshots.get(key, Snapshot())
            if snapshot.version < actor["version"] or snapshot.awaited:
                snapshot = await self._refreshed(snapshot, actor["uid"], actor["version"], model_uid)
            self._snapshots[key] = snapshot
        return snapshot

    def forget(self, store_uid: int, actor_id: str | None) -> None:
        for key in list(self._snapshots):
            if key[0] == store_uid and actor_id in (None, key[1]):
                self._snapshots.pop(key, None)

    async def drop_idle(self) -> None:
        self._snapshots.expire()

    async def _refreshed(self, old: Snapshot, actor_uid: int, version: int, model_uid: int | None) -> Snapshot:
        entries, vectors, awaited = old.entries, old.vectors, old.awaited
        if old.version < version:
            entries = await self._entries(actor_uid, old.entries)
            holders = {digest: entry.uid for entry in entries.values() for digest in entry.digests}
            vectors = {digest: vector for digest, vector in vectors.items() if digest in holders}
            awaited = {digest: uid for digest, uid in holders.items() if digest not in vectors}
        arrived = await search.vectors(self._db, model_uid, awaited) if awaited and model_uid is not None else {}
        if 0 < len(missing := awaited.keys() - arrived.keys()) <= FEW_AWAITED:
            passages = (passage for uid in {awaited[digest] for digest in missing} for passage in entries[uid].passages)
            texts = {passage.digest: passage.text for passage in passages if passage.digest in missing}
            arrived |= await self._encoder.catch_up(texts)
        if old.version >= version and not arrived:
            return old
        vectors = vectors | arrived
        awaited = {digest: uid for digest, uid in awaited.items() if digest not in arrived}
        index = await asyncio.to_thread(ActorIndex, list(entries.values()), vectors) if entries else None
        return Snapshot(max(version, old.version), entries, vectors, awaited, index)

    async def _entries(self, actor_uid: int, known: dict[int, SearchableEntry]) -> dict[int, SearchableEntry]:
        """Reads only the entries that have changed."""
        versions = await search.entry_versions(self._db, actor_uid)
        entries = {uid: entry for uid, entry in known.items() if entry.version == versions.get(uid)}
        rows = await search.entries(self._db, list(versions.keys() - entries.keys()))
        entries |= await asyncio.to_thread(lambda: {row["uid"]: SearchableEntry.from_row(row) for row in rows})
        return {uid: entries[uid] for uid in versions if uid in entries}


def _size(snapshot: Snapshot) -> int:
    return len(snapshot.index.passages) if snapshot.index else 1
