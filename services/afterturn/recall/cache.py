"""The transcripts of recently searched actors. Each use checks with the sessions service, so none is ever stale."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from cachetools import TTLCache

from afterturn.access.call import Credentials
from afterturn.db.database import Database, Row
from afterturn.recall.context.visibility import Verdicts
from afterturn.recall.indexing.indexer import Indexer
from afterturn.recall.queries import messages, sessions
from afterturn.recall.transcript import Transcript
from afterturn.server.router import Router
from afterturn.v1.fact_recall_pb2 import Provenance
from afterturn.v1.session_feed_pb2 import DescribeActorRequest, DescribeActorResponse

Result = TypeVar("Result")

IDLE_SECONDS = 600
# A call itself updates the index of up to this many trimmed sessions. Others are left out until the indexer has.
_TRIMS_ON_THE_SPOT = 16


class _State(NamedTuple):
    """Of one session, as the sessions service has it."""

    stamp: int
    item_count: int
    removed_count: int


@dataclass(frozen=True, slots=True)
class Actor:
    """What the sessions service said of an actor, in a store that the caller may read."""

    store: str
    actor_id: str
    described: DescribeActorResponse
    states: dict[int, _State]


@dataclass(slots=True)
class View:
    """A transcript that holds nothing which has been removed from the sessions."""

    transcript: Transcript = field(default_factory=Transcript)
    pending_items: int = 0
    _judged: tuple[str, int, Verdicts] | None = None

    def verdicts(self, provenance: Provenance) -> Verdicts:
        state = provenance.stamp, len(self.transcript.passages)
        if self._judged is None or self._judged[:2] != state:
            self._judged = (*state, Verdicts.of(self.transcript, provenance))
        return self._judged[2]


@dataclass(slots=True)
class _Entry:
    view: View = field(default_factory=View)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    latest: Actor | None = None
    # The stamps of the sessions that are held whole, and the actor's if they all are, with every vector.
    stamps: dict[int, int] = field(default_factory=dict)
    complete_stamp: str | None = None


class TranscriptCache:
    def __init__(self, db: Database, router: Router, indexer: Indexer, max_passages: int) -> None:
        self._db = db
        self._router = router
        self._indexer = indexer
        # An actor larger than the whole cache displaces all others, which beats loading it for every search.
        self._entries: TTLCache[tuple[str, str], _Entry] = TTLCache(
            max_passages, IDLE_SECONDS, getsizeof=lambda entry: min(_size(entry), max_passages)
        )

    async def describe(self, store: str, actor_id: str, session_id: str, credentials: Credentials) -> Actor:
        """Fails unless the store is searchable and the caller may read it."""
        entry = self._entries.get((store, actor_id))
        known = entry.latest if entry else None
        request = DescribeActorRequest(
            store=store, actor_id=actor_id, session_id=session_id, known_stamp=known.described.stamp if known else ""
        )
        now = await self._router.call(request, DescribeActorResponse, credentials)
        if known and known.described.stamp == now.stamp:
            return Actor(store, actor_id, now, known.states)
        states = map(_State, now.stamps, now.item_counts, now.removed_counts)
        return Actor(store, actor_id, now, dict(zip(now.session_uids, states, strict=True)))

    async def read(self, actor: Actor, reader: Callable[[View], Result]) -> Result:
        """Runs `reader` in a thread. A caller that gives up does not undo the loading, which the next one needs."""

        async def locked() -> Result:
            async with self._entry(actor) as entry:
                if entry.complete_stamp != actor.described.stamp:
                    await self._refresh(entry, actor)
                return await asyncio.to_thread(reader, entry.view)

        return await asyncio.shield(locked())

    async def drop_idle(self) -> None:
        self._entries.expire()

    @asynccontextmanager
    async def _entry(self, actor: Actor) -> AsyncIterator[_Entry]:
        key = actor.store, actor.actor_id
        entry = self._entries.get(key) or self._entries.setdefault(key, _Entry())
        async with entry.lock:
            entry.latest = actor
            yield entry
        self._entries[key] = entry

    async def _refresh(self, entry: _Entry, actor: Actor) -> None:
        entry.complete_stamp = None
        if 2 * entry.view.transcript.present.sum() < len(entry.view.transcript.passages):
            entry.view, entry.stamps = View(), {}
        transcript, states = entry.view.transcript, actor.states
        changed = [uid for uid, state in states.items() if entry.stamps.get(uid) != state.stamp]
        usable = await self._usable(actor, changed) if changed else {}
        for uid in (entry.stamps.keys() | transcript.sessions.keys()) - states.keys() | set(changed):
            entry.stamps.pop(uid, None)
            if uid not in usable:
                transcript.remove(uid)
        await self._await_vectors(actor, transcript)
        await self._load(actor, transcript, usable)
        entry.stamps |= {uid: row["stamp"] for uid, row in usable.items() if row["stamp"] == states[uid].stamp}

        behind = [uid for uid in changed if uid not in entry.stamps]
        if behind:
            self._indexer.hurry()
        unread = sum(
            max(states[uid].item_count - (usable[uid]["read_count"] if uid in usable else 0), 0) for uid in behind
        )
        unembedded = sum(len({each.seq for each in held.awaited.values()}) for held in transcript.sessions.values())
        entry.view.pending_items = unread + unembedded
        if not behind and not unembedded:
            entry.complete_stamp = actor.described.stamp

    async def _usable(self, actor: Actor, uids: list[int]) -> dict[int, Row]:
        """The index's row for each of these sessions in which it holds nothing that has been removed."""

        def is_sound(row: Row) -> bool:
            state = actor.states[row["session_uid"]]
            if row["stamp"] == state.stamp or not row["read_seq"]:
                return True
            # It may be ahead of `state`, or behind it, but a session that went back in time can look like either.
            return bool(row["removed_count"] == state.removed_count and row["read_count"] < state.item_count)

        store_uid = actor.described.store_uid
        rows = await sessions.of_actor(self._db, store_uid, actor.actor_id, uids)
        usable = {row["session_uid"]: row for row in rows if is_sound(row)}
        if doubted := [row for row in rows if row["session_uid"] not in usable][:_TRIMS_ON_THE_SPOT]:
            await asyncio.gather(*map(self._indexer.take_out_removed, doubted))
            before = {row["session_uid"]: row for row in doubted}
            for row in await sessions.of_actor(self._db, store_uid, actor.actor_id, list(before)):
                if row["removed_count"] >= actor.states[row["session_uid"]].removed_count or is_sound(row):
                    usable[row["session_uid"]] = row
        return usable

    async def _load(self, actor: Actor, transcript: Transcript, indexed: dict[int, Row]) -> None:
        """Reads on from each session's last message held. If that one is gone, the session is read anew."""
        if not indexed:
            return
        lasts = {uid: held.last for uid in indexed if (held := transcript.sessions.get(uid)) and held.last}
        first_seqs = {uid: lasts[uid].seq if uid in lasts else 0 for uid in indexed}
        rows = await messages.since(
            self._db, actor.described.store_uid, actor.actor_id, first_seqs, self._indexer.embedder
        )
        new = []
        for row in rows:
            message = messages.as_message(row)
            if message.session_uid not in lasts:
                new.append((indexed[message.session_uid]["name"], message, row["vectors"]))
            elif message == lasts[message.session_uid]:
                del lasts[message.session_uid]
        if new:
            await asyncio.to_thread(transcript.add, new)
        for uid in lasts:
            transcript.remove(uid)
        await self._load(actor, transcript, {uid: indexed[uid] for uid in lasts})

    async def _await_vectors(self, actor: Actor, transcript: Transcript) -> None:
        if awaited := [each for held in transcript.sessions.values() for each in held.awaited.items()]:
            wanted = [message for _, message in awaited]
            made = await messages.vectors(self._db, actor.described.store_uid, wanted, self._indexer.embedder)
            await asyncio.to_thread(transcript.put_vectors, {awaited[place][0]: each for place, each in made.items()})


def _size(entry: _Entry) -> int:
    """Even an actor without messages takes some room."""
    return len(entry.view.transcript.passages) + 4
