"""Embeds what has been written, in the background. Any number of replicas share the work."""

import asyncio
import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from prometheus_client import Counter, Gauge

from afterturn.db.database import Connection, Database, Row
from afterturn.errors import ApiError
from afterturn.memory.queries import embeddings as queries
from afterturn.memory.search.passages import entry_passages
from afterturn.search.encoder import Encoder
from afterturn.search.passages import passage_digest, split_passages

log = logging.getLogger(__name__)

BACKLOG = Gauge("afterturn_embedding_backlog", "Facts and entries that wait to be embedded")
FAILURES = Counter("afterturn_embedding_failures", "Rounds of background embedding that failed")

JOBS_PER_ROUND = 128
PASSAGES_PER_ROUND = 96
IDLE_SECONDS = 0.2
RETRY_SECONDS = 1
UPKEEP_SECONDS = 30
# Work that outlasts its lease may be done twice, which is harmless.
LEASE = timedelta(seconds=10)
KEEP_UNUSED_MODEL = timedelta(minutes=10)


@dataclass(frozen=True)
class _Work:
    """What one round does for one fact, or for one entry's own passages."""

    claim: Row
    new: dict[bytes, str]
    stale: set[bytes]
    finishes: bool


class Indexer:
    def __init__(self, db: Database, encoder: Encoder) -> None:
        self._db = db
        self._encoder = encoder
        self._next_upkeep = 0.0
        # The name that its vectors are stored under. None until the embedder has first answered.
        self.model: str | None = None

    async def register_model(self) -> str:
        name = await self._encoder.model_name()
        await queries.use_model(self._db, name)
        self.model = name
        return name

    async def run(self) -> None:
        count = JOBS_PER_ROUND
        while True:
            try:
                model = await self._current_model()
                if claims := await queries.claim(self._db, model, count, LEASE):
                    # Few long texts fill a round, and reading more of them would be wasted.
                    count = min(2 * await self._round(model, claims) + 1, JOBS_PER_ROUND)
                else:
                    await asyncio.sleep(IDLE_SECONDS)
            except Exception as error:
                FAILURES.inc()
                expected = isinstance(error, ApiError)
                log.warning("embedding failed", extra={"cause": str(error) if expected else ""}, exc_info=not expected)
                # One text that the embedder refuses must not hold up the others for good.
                count = 1
                await asyncio.sleep(RETRY_SECONDS)

    async def _current_model(self) -> str:
        if self.model is not None and time.monotonic() < self._next_upkeep:
            return self.model
        model = await self.register_model()
        await queries.backfill(self._db, model)
        await queries.drop_unused_models(self._db, KEEP_UNUSED_MODEL)
        BACKLOG.set(await queries.backlog(self._db, model))
        self._next_upkeep = time.monotonic() + UPKEEP_SECONDS
        return model

    async def _round(self, model: str, claims: list[Row]) -> int:
        """Returns how many jobs it finished."""
        plan = await asyncio.to_thread(_plan, claims)
        texts = {digest: text for work in plan for digest, text in work.new.items()}
        vectors = dict(zip(texts, await self._encoder.passages(list(texts.values())), strict=True)) if texts else {}

        async def save(connection: Connection, actor_uids: set[int]) -> int:
            theirs = [work for work in plan if work.claim["actor_uid"] in actor_uids]
            # Nothing is saved for a text that was edited or erased in the meantime.
            unchanged = await queries.unchanged(connection, [work.claim for work in theirs])
            saved = [work for index, work in enumerate(theirs) if index in unchanged]
            stale = [(work.claim, digest) for work in saved for digest in work.stale]
            new = [(work.claim, digest, vectors[digest]) for work in saved for digest in work.new]
            done = [job for work in saved if work.finishes for job in work.claim["jobs"]]
            await queries.save(connection, model, stale=stale, new=new)
            await queries.release(connection, [claim for claim in claims if claim["actor_uid"] in actor_uids], done)
            return len(done)

        actor_uids = {claim["actor_uid"] for claim in claims}
        async with self._db.transaction() as connection:
            idle = await queries.hold_idle_actors(connection, actor_uids)
            finished = await save(connection, idle) if idle else 0
        # One by one: to hold an actor while waiting for another would put its writers behind that other's write.
        for uid in actor_uids - idle:
            async with self._db.transaction() as connection:
                await queries.hold_actor(connection, uid)
                finished += await save(connection, {uid})
        return finished


def _plan(claims: Sequence[Row]) -> list[_Work]:
    plan = []
    room = PASSAGES_PER_ROUND
    for claim in claims:
        if room == 0:
            break
        wanted = {passage_digest(passage): passage for passage in _passages(claim["texts"])}
        embedded = set(claim["embedded"])
        missing = [(digest, text) for digest, text in wanted.items() if digest not in embedded]
        plan.append(_Work(claim, dict(missing[:room]), embedded - wanted.keys(), finishes=len(missing) <= room))
        room -= len(plan[-1].new)
    return plan


def _passages(texts: dict[str, Any] | None) -> list[str]:
    if texts is None:
        return []
    return split_passages(texts["text"]) if "text" in texts else entry_passages(**texts)
