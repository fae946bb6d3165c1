"""Runs conversations through the engine without a database, for tests of distillers and for benchmarks."""

import json
from datetime import UTC, datetime
from itertools import count

from afterturn.distil.contract import WorkCounts
from afterturn.distil.engine import Engine
from afterturn.distil.window import Window
from afterturn.distil.wording import share_found
from afterturn.formats import fact_lines
from afterturn.v1.memory_ledger_pb2 import ReadActorResponse, RelatedFact, RelateFactsResponse, SourcedEntry
from afterturn.v1.memory_pb2 import ManagedMemoryEntry
from afterturn.v1.session_feed_pb2 import FeedItem, FeedSession, ReadItemsResponse

STORE = "memory-stores/test"
_session_uids = count(1)


def moment(day):
    return datetime.fromisoformat(day).replace(tzinfo=UTC)


def page(*items, on="2024-03-10", session_uid=None, **fields):
    """One session's items. A string is a message from the user."""
    uid = session_uid or next(_session_uids)
    return ReadItemsResponse(
        session=FeedSession(uid=uid, name=f"session-stores/test/sessions/{uid}"),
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
    """One actor's entries, and each step that was committed to them."""

    def __init__(self):
        self.actor = ReadActorResponse()
        self.steps = []
        self.counts = WorkCounts()

    def write(self, path, content, on="2020-01-01", **fields):
        """As an agent would."""
        name, time = f"{STORE}/entries/{len(self.actor.entries)}", moment(on)
        entry = ManagedMemoryEntry(
            name=name, actor_id="a", path=path, content=content, etag="1", create_time=time, update_time=time, **fields
        )
        self.actor.entries.append(SourcedEntry(entry=entry))

    async def learn(self, distiller, *pages, instructions=""):
        engine = Engine(distiller, instructions, self.counts)
        pending = list(pages)
        while pending:
            window = Window(self.actor, distiller.token_budget)
            while pending and not window.full:
                del pending[0].items[: window.add(pending[0])]
                if not pending[0].items:
                    pending.pop(0)
            facts = await engine.distil(window, self.actor)
            for step in await engine.merge(facts, self.actor, self.relate, store=STORE, actor_id="a"):
                self.commit(step)
            self.actor.seen_messages.extend(window.seen_messages)

    def commit(self, step):
        self.steps.append(step)
        entries = {each.entry.name: each for each in self.actor.entries if each.entry.name not in step.deletes}
        entries |= {write.entry.name: write for write in step.writes}
        stored = ReadActorResponse(entries=entries.values())
        for each in stored.entries:
            each.entry.etag = "1"
        del self.actor.entries[:]
        self.actor.MergeFrom(stored)

    async def relate(self, texts, neighbour_count, pair_count):
        """Word overlap stands in for the search index."""
        stored = [
            RelatedFact(entry=each.entry.name, text=text)
            for each in self.actor.entries
            for text in fact_lines.facts(each.entry.content)
        ]
        response = RelateFactsResponse()
        for text in texts:
            nearest = sorted(stored, key=lambda fact: -share_found(text, fact.text))
            response.neighbours.add(facts=nearest[:neighbour_count])
        for at, first in enumerate(stored[:30]):
            for second in stored[:at]:
                if share_found(first.text, second.text) > 0.7 and len(response.pairs) < pair_count:
                    response.pairs.add(first=first, second=second)
        return response

    @property
    def contents(self):
        return {each.entry.path: each.entry.content for each in self.actor.entries}

    @property
    def facts(self):
        return [text for each in self.actor.entries for text in fact_lines.facts(each.entry.content)]

    @property
    def quotes(self):
        """The quotes behind each fact."""
        return {
            fact.text: [source.quote for source in fact.sources] for each in self.actor.entries for fact in each.facts
        }
