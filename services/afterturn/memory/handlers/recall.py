"""FactRecall: the facts for a context."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from afterturn.access.call import Call
from afterturn.access.stores import Store, StoreCatalog
from afterturn.memory.search.engine import Search
from afterturn.memory.search.ranking import best_facts
from afterturn.memory.search.recollection import Recollection, StandingFact
from afterturn.rpc.times import to_datetime
from afterturn.search.index import Query
from afterturn.v1.access_pb2 import READ
from afterturn.v1.fact_recall_pb2 import RecalledFact, RecallFactsRequest, RecallFactsResponse

# One fact is offered for every so many bytes of room.
_BYTES_A_FACT, _SPARE_FACTS = 100, 8
# A standing fact's line has a label and a date.
_LABEL_BYTES = 20

_Precedence = tuple[bool, bool, float]


class _Offer(NamedTuple):
    """One actor's. Each fact comes after what it is ranked by."""

    recollection: Recollection
    matching: list[tuple[float, RecalledFact]]
    standing: list[tuple[_Precedence, RecalledFact]]
    affinity: float


class RecallHandlers:
    def __init__(self, stores: StoreCatalog, search: Search) -> None:
        self._stores = stores
        self._search = search

    async def RecallFacts(self, request: RecallFactsRequest, call: Call) -> RecallFactsResponse:
        store = await self._stores.open(request.store, call.principal, READ)
        query = None
        if request.query:
            query = await self._search.adopt(
                request.query, request.query_vector, request.embedder, request.meaning_weight
            )
        actor_ids = dict.fromkeys([request.actor_id, *request.shared_actor_ids])
        offers = await asyncio.gather(*(self._offer(store, actor_id, query, request) for actor_id in actor_ids))
        matching = sorted((each for offer in offers for each in offer.matching), key=lambda each: -each[0])
        standing = sorted((each for offer in offers for each in offer.standing), key=lambda each: each[0], reverse=True)
        facts = list(_clipped((fact for _, fact in matching[: _count(request)]), request.room))
        response = RecallFactsResponse(
            facts=facts,
            scores=[score for score, _ in matching[: len(facts)]],
            affinity=max(offer.affinity for offer in offers),
            standing_facts=[fact for _, fact in standing],
        )
        own = offers[0].recollection
        if request.HasField("known_stamp") and request.known_stamp != own.stamp:
            response.provenance.CopyFrom(await own.provenance())
        return response

    async def _offer(self, store: Store, actor_id: str, query: Query | None, request: RecallFactsRequest) -> _Offer:
        index, recollection = await self._search.recollect(store, actor_id)
        period = [
            to_datetime(getattr(request, end)) if request.HasField(end) else None for end in ("start_time", "end_time")
        ]
        standing, count = await recollection.standing(), _count(request)
        if query:
            among = set(await recollection.stated_between(period)) if any(period) else None
            best = await asyncio.to_thread(best_facts, index, query, count, among, [each.id for each in standing])
            ids, scores, affinity = best
        else:
            ids, scores, affinity = await recollection.stated_between(period, count), {}, 0

        chosen = list(_that_fit(standing, scores, request.room // 4))
        facts = await recollection.facts([*ids, *(each.id for each in chosen)])
        return _Offer(
            recollection,
            [
                (scores[each] if query else facts[each].stated_time.seconds, facts[each])
                for each in ids
                if each in facts
            ],
            [(_precedence(each, scores), facts[each.id]) for each in chosen if each.id in facts],
            affinity,
        )


def _precedence(fact: StandingFact, scores: Mapping[str, float]) -> _Precedence:
    return fact.pinned, not fact.in_passing, scores.get(fact.id, 0)


def _that_fit(standing: Sequence[StandingFact], scores: Mapping[str, float], room: int) -> Iterator[StandingFact]:
    """If there are too many, those said in passing are mostly one-off requests, and get only a quarter of the room."""
    passing_room = room // 4 if sum(each.size + _LABEL_BYTES for each in standing) > room else room
    for each in sorted(standing, key=lambda each: _precedence(each, scores), reverse=True):
        if each.size < (min(room, passing_room) if each.in_passing else room):
            yield each
            room -= each.size
            passing_room -= each.size * each.in_passing


def _count(request: RecallFactsRequest) -> int:
    return request.room // _BYTES_A_FACT + _SPARE_FACTS


def _clipped(facts: Iterable[RecalledFact], room: int) -> Iterator[RecalledFact]:
    """A fact can be a megabyte of code, of which no more than the room can be shown."""
    for fact in facts:
        if fact.ByteSize() > room:
            whole, fact = fact, RecalledFact()
            fact.CopyFrom(whole)
            fact.text = whole.text[:room]
        yield fact
