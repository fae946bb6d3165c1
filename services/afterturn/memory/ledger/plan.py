"""What a commit's steps would do to an actor's entries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from msgspec import structs

from afterturn.errors import Aborted, InvalidArgument
from afterturn.memory.entry import DREAMER, Edit, Entry, Source, Sources, net_edits
from afterturn.rpc import names
from afterturn.rpc.times import to_datetime
from afterturn.v1.memory_ledger_pb2 import CommitStep, SourcedEntry


@dataclass(frozen=True, slots=True)
class Plan:
    # The edits of each change that goes into history.
    changes: list[list[Edit]]
    # From the stored entries to the final ones, those that only gain sources included.
    net: list[Edit]

    @property
    def counted(self) -> list[Edit]:
        return [edit for edit in self.net if _text(edit.before) != _text(edit.after)]


def etags_read(steps: Sequence[CommitStep]) -> dict[str, str]:
    """The etag that each entry, by id, is expected to have. Empty for a new one."""
    etags: dict[str, str] = {}
    for step in steps:
        for name, etag in [*((write.entry.name, write.entry.etag) for write in step.writes), *step.deletes.items()]:
            etags.setdefault(_entry_id(name), etag)
    return etags


def cited(steps: Sequence[CommitStep]) -> Iterator[bytes]:
    facts = (fact for step in steps for write in step.writes for fact in write.facts)
    return (source.fingerprint for fact in facts for source in fact.sources)


def plan(steps: Sequence[CommitStep], actor_id: str, stored: dict[str, Entry], now: datetime) -> Plan:
    for entry_id, etag in etags_read(steps).items():
        if etag != (stored[entry_id].etag if entry_id in stored else ""):
            raise Aborted(f"The entry {entry_id} has changed since it was read.")
    changes, entries = [], stored
    for step in steps:
        earlier, entries = entries, _after_step(step, actor_id, entries, now)
        if edits := [edit for edit in net_edits(earlier, entries) if _text(edit.before) != _text(edit.after)]:
            changes.append(edits)
        if any(edit.before and edit.before.pinned for edit in edits):
            raise Aborted("A pipeline never changes a pinned entry.")
    return Plan(changes, net_edits(stored, entries))


def _after_step(step: CommitStep, actor_id: str, earlier: dict[str, Entry], now: datetime) -> dict[str, Entry]:
    entries = dict(earlier)
    for write in step.writes:
        given, entry_id = write.entry, _entry_id(write.entry.name)
        if given.actor_id != actor_id:
            raise InvalidArgument("A commit writes only its own actor's entries.")
        entry = entries.get(entry_id) or structs.replace(Entry.new(entry_id, given, now), source_type=DREAMER)
        if _text(entry) != (given.content, given.description):
            entry = entry.revised(now, content=given.content, description=given.description)
        entries[entry_id] = entry.with_sources(_sources(write))
    for name in step.deletes:
        entries.pop(_entry_id(name), None)
    return entries


def _text(entry: Entry | None) -> tuple[str, str] | None:
    return (entry.content, entry.description) if entry else None


def _entry_id(name: str) -> str:
    return names.parse(name, names.MEMORY_STORES, "entries")[1]


def _sources(write: SourcedEntry) -> Sources:
    sources: Sources = {}
    for fact in write.facts:
        sources.setdefault(fact.text, []).extend(
            Source(source.session, source.item_id, source.quote, to_datetime(source.event_time), source.fingerprint)
            for source in fact.sources
        )
    return sources
