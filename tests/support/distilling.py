"""Runs conversations through the engine without a database, for tests of distillers and for benchmarks."""

import json
from datetime import UTC, datetime
from itertools import count

from afterturn.access.stores import Store
from afterturn.distil.contract import WorkCounts
from afterturn.distil.engine import Engine
from afterturn.distil.merging import Merger
from afterturn.distil.rejections import Rejection
from afterturn.distil.window import Window
from afterturn.memory.entry import Entry
from afterturn.memory.ledger.plan import plan
from afterturn.memory.messages import entry_message, ledger_fact
from afterturn.memory.revision import Revision
from afterturn.memory.search.engine import FEW_FACTS
from afterturn.search.terms import content_terms
from afterturn.v1.memory_ledger_pb2 import (
    EntryPlace,
    ReadActorResponse,
    ReadEntriesResponse,
    RecogniseMessagesResponse,
    RelatedFact,
    RelateFactsResponse,
)
from afterturn.v1.memory_pb2 import ManagedMemoryEntry
from afterturn.v1.session_feed_pb2 import FeedItem, FeedSession, ReadItemsResponse

STORE = "memory-stores/test"
_session_uids, _entry_ids = count(1), count(1)


def moment(day):
    return datetime.fromisoformat(day).replace(tzinfo=UTC)


def page(*items, on="2024-03-10", session_uid=None, time_zone="", **fields):
    """One session's items. A string is a message from the user."""
    uid = session_uid or next(_session_uids)
    return ReadItemsResponse(
        session=FeedSession(uid=uid, name=f"session-stores/test/sessions/{uid}", time_zone=time_zone),
        items=[
            FeedItem(
                seq=position + 1,
                position=position,
                item_id=f"item-{position}",
                data_json=json.dumps({"role": "user", "content": item} if isinstance(item, str) else item),
                create_time=moment(on),
                **fields,
            )
            for position, item in enumerate(items)
        ],
    )


class Memory:
    """One actor's memory, changed by the ledger's own code, and each step that was committed to it."""

    store, actor_id = STORE, "a"

    def __init__(self):
        self.actor = ReadActorResponse(version=1)
        self.revision = Revision(moment("2030-01-01"), {}, {}, {})
        self.seen, self.spent = set(), set()
        self.steps, self.rejected = [], []
        self.counts = WorkCounts()

    def write(self, path, content, on="2020-01-01", **fields):
        """As an agent would."""
        given = ManagedMemoryEntry(actor_id="a", path=path, content=content, **fields)
        written = Revision(moment(on), {}, {}, {})
        written.put(Entry.new(str(next(_entry_ids)), given, moment(on)))
        held = self.revision
        self.revision = Revision(
            held.now, held.entries | written.entries, held.lines | written.lines, held.facts | written.facts
        )

    async def learn(self, distiller, *pages, instructions="", **options):
        engine = Engine(distiller, instructions, self.counts)
        pending = list(pages)
        while pending:
            self.actor.own_paths[:] = [
                entry.path for entry in reversed(self.entries) if not entry.pinned and not entry.session_id
            ]
            window = Window(self.actor, distiller.token_budget, **options)
            window.recognise(RecogniseMessagesResponse(seen=self.seen))
            while pending and not window.full:
                del pending[0].items[: window.add(pending[0])]
                if not pending[0].items:
                    pending.pop(0)
            facts = await engine.distil(window, self.actor, self)
            self.commit((await engine.merge(facts, self.actor, Merger(self, distiller))).steps)
            self.rejected += engine.rejected
            self.seen.update(window.seen_messages)

    def commit(self, steps):
        self.steps += steps
        for delta in plan(steps, "a", self.revision):
            self.spent.update(delta.spent_sources)
            self.actor.forgotten_sources.extend(each for each, forgotten in delta.spent_sources.items() if forgotten)

    async def relate(self, texts, neighbour_count, pair_count):
        """Word overlap stands in for the search index."""
        stored = [
            RelatedFact(id=fact.id, entry=f"{STORE}/entries/{fact.entry_id}", text=fact.text) for fact in self.current
        ]
        response = RelateFactsResponse()
        for text in texts:
            nearest = sorted(stored, key=lambda fact: -_overlap(text, fact.text))
            response.neighbours.add(facts=nearest[:neighbour_count] if len(stored) > FEW_FACTS else stored)
        for at, first in enumerate(stored[:30]):
            for second in stored[:at]:
                if _overlap(first.text, second.text) > 0.7 and len(response.pairs) < pair_count:
                    response.pairs.add(first=first, second=second)
        return response

    async def read_entries(self, request):
        response = ReadEntriesResponse(spent_sources=self.spent.intersection(request.sources))
        places = {(place.session_id, place.path) for place in request.places}
        for prefix in request.prefixes:
            parts = [
                e.place for e in self.entries if e.session_id == prefix.session_id and e.path.startswith(prefix.path)
            ]
            response.taken_places.extend(EntryPlace(session_id=session_id, path=path) for session_id, path in parts)
            places.update(parts[-1:])
        for entry in self.entries:
            oversized = 0 < request.longer_than < len(entry.content) and not entry.pinned
            if entry.place in places or f"{STORE}/entries/{entry.entry_id}" in request.names or oversized:
                message = entry_message(Store(1, STORE), entry)
                response.entries.add(entry=message, facts=map(ledger_fact, self._facts_of(entry)))
        return response

    def _facts_of(self, entry):
        return [self.revision.facts[line.fact_id] for line in self.revision.lines[entry.entry_id] if line.fact_id]

    @property
    def entries(self):
        return list(self.revision.entries.values())

    @property
    def current(self):
        return [fact for entry in self.entries for fact in self._facts_of(entry)]

    @property
    def states(self):
        """Of every fact that was ever stored, by its text."""
        return {fact.text: fact.state for fact in self.revision.facts.values()}

    @property
    def reasons(self):
        return [Rejection(each.reason) for each in self.rejected]

    @property
    def contents(self):
        return {entry.path: entry.content for entry in self.entries}

    @property
    def facts(self):
        return [fact.text for fact in self.current]

    @property
    def quotes(self):
        """The quotes behind each fact."""
        return {fact.text: [source.quote for source in fact.sources] for fact in self.current if fact.sources}


def _overlap(text, other):
    words = set(content_terms(text))
    return len(words.intersection(content_terms(other))) / max(len(words), 1)
