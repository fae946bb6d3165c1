"""Embeds what has been written, in the background. Any number of replicas share the work."""

import asyncio
import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from prometheus_client import Counter, Gauge

from afterturn.db.database import Database, Row
from afterturn.errors import ApiError
from afterturn.memory.queries import embeddings as queries
from afterturn.memory.search.passages import split_passages, texts_to_embed
from afterturn.search.embedding.vectors import Floats
from afterturn.search.encoder import Encoder

log = logging.getLogger(__name__)

BACKLOG = Gauge("afterturn_embedding_backlog", "Writes that wait to be embedded")
FAILURES = Counter("afterturn_embedding_failures", "Rounds of background embedding that failed")

ENTRIES_PER_ROUND = 64
PASSAGES_PER_ROUND = 96
IDLE_SECONDS = 0.2
RETRY_SECONDS = 1
UPKEEP_SECONDS = 30
# Work that outlasts its lease may be done twice, which is harmless.
LEASE = timedelta(seconds=10)
KEEP_UNUSED_MODEL = timedelta(minutes=10)


@dataclass(frozen=True)
class _Work:
    """What one round does for one entry."""

    entry_uid: int
    version: int
    jobs: list[int]
    new: dict[bytes, str]
    stale: set[bytes]
    finishes: bool


class Indexer:
    def __init__(self, db: Database, encoder: Encoder) -> None:
        self._db = db
        self._encoder = encoder
        self._next_upkeep = 0.0
        # None until the embedder has first answered.
        self.model_uid: int | None = None

    async def register_model(self) -> int:
        self.model_uid = await queries.use_model(self._db, await self._encoder.model_name())
        return self.model_uid

    async def run(self) -> None:
        count = ENTRIES_PER_ROUND
        while True:
            try:
                model_uid = await self._current_model()
                if rows := await queries.claim(self._db, model_uid, count, LEASE):
                    # Few long entries fill a round, and reading more of them would be wasted.
                    count = min(2 * await self._round(model_uid, rows) + 1, ENTRIES_PER_ROUND)
                else:
                    await asyncio.sleep(IDLE_SECONDS)
            except Exception as error:
                FAILURES.inc()
                expected = isinstance(error, ApiError)
                log.warning("embedding failed", extra={"cause": str(error) if expected else ""}, exc_info=not expected)
                # One text that the embedder refuses must not hold up the others for good.
                count = 1
                await asyncio.sleep(RETRY_SECONDS)

    async def _current_model(self) -> int:
        if self.model_uid is not None and time.monotonic() < self._next_upkeep:
            return self.model_uid
        model_uid = await self.register_model()
        await queries.backfill(self._db, model_uid)
        await queries.drop_unused_models(self._db, KEEP_UNUSED_MODEL)
        BACKLOG.set(await queries.backlog(self._db, model_uid))
        self._next_upkeep = time.monotonic() + UPKEEP_SECONDS
        return model_uid

    async def _round(self, model_uid: int, rows: list[Row]) -> int:
        """Returns how many of the entries it finished."""
        plan = await asyncio.to_thread(_plan, [row for row in rows if row["version"] is not None])
        texts = {digest: text for work in plan for digest, text in work.new.items()}
        vectors = dict(zip(texts, await self._encoder.passages(list(texts.values())), strict=True)) if texts else {}
        return await self._save(model_uid, plan, vectors, rows)

    async def _save(self, model_uid: int, plan: list[_Work], vectors: dict[bytes, Floats], rows: list[Row]) -> int:
        async with self._db.transaction() as connection:
            # Nothing is saved for an entry that was edited or erased in the meantime.
            held = await queries.hold_entries(connection, [work.entry_uid for work in plan])
            saved = [work for work in plan if (work.entry_uid, work.version) in held]
            stale = [(work.entry_uid, digest) for work in saved for digest in work.stale]
            new = [(work.entry_uid, digest, vectors[digest]) for work in saved for digest in work.new]
            await queries.remove_embeddings(connection, model_uid, stale)
            await queries.add_embeddings(connection, model_uid, new)
            done = [job for work in saved if work.finishes for job in work.jobs]
            done += (job for row in rows if row["version"] is None for job in row["jobs"])
            unfinished = {job for row in rows for job in row["jobs"]}.difference(done)
            await queries.release(connection, done=done, unfinished=list(unfinished))
        return sum(row["jobs"][0] not in unfinished for row in rows)


def _plan(rows: Sequence[Row]) -> list[_Work]:
    plan = []
    room = PASSAGES_PER_ROUND
    for row in rows:
        if room == 0:
            break
        wanted = texts_to_embed(split_passages(row["path"], row["description"], row["content"]))
        embedded = set(row["embedded"])
        missing = [(digest, text) for digest, text in wanted.items() if digest not in embedded]
        new, stale = dict(missing[:room]), embedded - wanted.keys()
        plan.append(_Work(row["entry_uid"], row["version"], row["jobs"], new, stale, finishes=len(missing) <= room))
        room -= len(new)
    return plan
