"""What contexts have needed of one actor's facts, kept until the actor is next written."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from afterturn.access.stores import Store
from afterturn.db.database import Database, Row
from afterturn.memory.fact import Source, State
from afterturn.memory.messages import fact_name
from afterturn.memory.queries import recall as queries
from afterturn.memory.search.standing import judge
from afterturn.rpc.times import to_timestamp
from afterturn.v1.fact_recall_pb2 import Provenance, RecalledFact

# A call itself judges whether this many of the newest facts are standing, so a new instruction holds at once.
_JUDGED_ON_THE_SPOT = 8


class StandingFact(NamedTuple):
    id: str
    pinned: bool
    in_passing: bool
    size: int


class Recollection:
    def __init__(self, db: Database, store: Store, actor_id: str, stamp: str) -> None:
        self.stamp = stamp
        self._db = db
        self._store = store
        self._actor = store.uid, actor_id
        self._facts: dict[str, RecalledFact] = {}
        self._standing: list[StandingFact] | None = None

    async def facts(self, ids: Sequence[str]) -> dict[str, RecalledFact]:
        """Holds at least those of them that are current."""
        if missing := [each for each in ids if each not in self._facts]:
            rows = await queries.current_facts(self._db, *self._actor, missing)
            self._facts.update((row["id"], self._recalled(row)) for row in rows)
        return self._facts

    async def standing(self) -> list[StandingFact]:
        """Newest first."""
        if self._standing is not None:
            return self._standing
        rows = await queries.outline(self._db, *self._actor)
        if fresh := _unjudged(rows)[:_JUDGED_ON_THE_SPOT]:
            facts = await queries.current_facts(self._db, *self._actor, fresh)
            await judge(self._db, [self._store.uid] * len(facts), facts)
            rows = await queries.outline(self._db, *self._actor)
        standing = [
            StandingFact(row["id"], row["pinned"], row["in_passing"] and not row["pinned"], row["size"])
            for row in rows
            if row["pinned"] or row["standing"]
        ]
        # A judgement is no write, and does not change the stamp.
        self._standing = None if _unjudged(rows) else standing
        return standing

    async def stated_between(self, period: Sequence[object], limit: int | None = None) -> list[str]:
        return await queries.stated_between(self._db, *self._actor, period, limit)

    async def provenance(self) -> Provenance:
        provenance = Provenance(stamp=self.stamp, **dict(await queries.provenance(self._db, *self._actor) or {}))
        ended = {row["id"]: row for row in await queries.ended_facts(self._db, *self._actor)}
        latest = _last_successors(ended)
        successors = await self.facts(list(set(filter(None, latest.values()))))
        for fact_id, row in ended.items():
            if row["state"] != State.MERGED and row["fingerprints"]:
                provenance.past_facts.add(
                    fingerprints=row["fingerprints"],
                    end_time=to_timestamp(row["end_time"]),
                    successor=successors.get(latest[fact_id] or ""),
                )
        return provenance

    def _recalled(self, row: Row) -> RecalledFact:
        sources = msgspec.json.decode(row["sources"], type=list[Source])
        return RecalledFact(
            name=fact_name(self._store, row["id"]),
            actor_id=self._actor[1],
            text=row["text"],
            stated_time=to_timestamp(row["stated_time"]),
            sources=[
                RecalledFact.Source(session=each.session, item_id=each.item_id, fingerprint=each.fingerprint)
                for each in sources
            ],
            from_assistant=bool(sources) and all(each.role for each in sources),
        )


def _unjudged(outline: Iterable[Row]) -> list[str]:
    return [row["id"] for row in outline if row["standing"] is None and not row["pinned"]]


def _last_successors(ended: dict[str, Row]) -> dict[str, str | None]:
    """Where each chain of successors leaves the ended facts. An import can make a circle, which leads nowhere."""
    latest: dict[str, str | None] = {}
    for start in ended:
        chain, fact_id = [], start
        while fact_id in ended and fact_id not in latest:
            chain.append(fact_id)
            latest[fact_id] = None
            fact_id = ended[fact_id]["successor_id"]
        latest.update(dict.fromkeys(chain, latest.get(fact_id, fact_id)))
    return latest
