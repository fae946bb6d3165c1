"""What a commit's steps do to an actor's entries and facts."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from afterturn.errors import Aborted, InvalidArgument
from afterturn.memory.entry import DREAMER, Entry
from afterturn.memory.fact import Source, State
from afterturn.memory.ledger.by_text import infer_endings, names_by_text
from afterturn.memory.revision import Delta, Revision
from afterturn.rpc import names
from afterturn.rpc.times import optional_time, to_datetime
from afterturn.v1.memory_ledger_pb2 import CommitStep, FactEnding, LedgerFact, LedgerSource, SourcedEntry
from afterturn.v1.memory_pb2 import FactChange


def etags_read(steps: Sequence[CommitStep]) -> dict[str, str]:
    """The etag that each entry, by id, is expected to have. Empty for a new one."""
    etags: dict[str, str] = {}
    for step in steps:
        for name, etag in [*((write.entry.name, write.entry.etag) for write in step.writes), *step.deletes.items()]:
            etags.setdefault(entry_id_in(name), etag)
    return etags


def cited(steps: Sequence[CommitStep]) -> Iterator[bytes]:
    facts = (fact for step in steps for write in step.writes for fact in write.facts)
    return (source.fingerprint for fact in facts for source in fact.sources)


def successors(steps: Sequence[CommitStep]) -> set[str]:
    return {ending.successor_id for step in steps for ending in step.endings if ending.successor_id}


def entry_id_in(name: str) -> str:
    return names.parse(name, names.MEMORY_STORES, "entries")[1]


def plan(steps: Sequence[CommitStep], actor_id: str, revision: Revision) -> list[Delta]:
    """A delta for each step. The revision must hold the entries that they name, and the successors."""
    for entry_id, etag in etags_read(steps).items():
        if etag != (revision.entries[entry_id].etag if entry_id in revision.entries else ""):
            entry = revision.entries.get(entry_id)
            what = f"{entry.path} has changed" if entry else f"The entry {entry_id} has been deleted"
            raise Aborted(f"{what} since it was read.")
    deltas = [_take_step(step, actor_id, revision) for step in steps]
    if any(edit.before and edit.before.pinned for delta in deltas for edit in delta.edits):
        raise Aborted("A pipeline never changes a pinned entry.")
    return deltas


def _take_step(step: CommitStep, actor_id: str, revision: Revision) -> Delta:
    entries = [_written_entry(write, actor_id, revision) for write in step.writes]
    deleted = [entry_id for entry_id in map(entry_id_in, step.deletes) if entry_id in revision.entries]
    unnamed = names_by_text(revision, entries, deleted)
    for write, entry in zip(step.writes, entries, strict=True):
        if entry is not revision.entries.get(entry.entry_id):
            revision.put(entry, [(fact.text, fact.id) for fact in write.facts if fact.id] or unnamed[entry.entry_id])
        _update_facts(revision, entry.entry_id, write.facts)
    for entry_id in deleted:
        revision.delete(entry_id)
    for ending in step.endings:
        _end(revision, ending)
    infer_endings(revision)
    return revision.take()


def _written_entry(write: SourcedEntry, actor_id: str, revision: Revision) -> Entry:
    given, entry_id = write.entry, entry_id_in(write.entry.name)
    if given.actor_id != actor_id:
        raise InvalidArgument("A commit writes only its own actor's entries.")
    entry = revision.entries.get(entry_id)
    if entry is None:
        return structs.replace(Entry.new(entry_id, given, revision.now), source_type=DREAMER)
    if (entry.content, entry.description) == (given.content, given.description):
        return entry
    return entry.revised(revision.now, content=given.content, description=given.description)


def _update_facts(revision: Revision, entry_id: str, given: Sequence[LedgerFact]) -> None:
    by_id, by_text = {fact.id: fact for fact in given}, {fact.text: fact for fact in given if not fact.id}
    for line in revision.lines[entry_id]:
        if line.fact_id and (update := by_id.get(line.fact_id) or by_text.get(line.text)):
            fact = revision.facts[line.fact_id].with_sources(map(_source, update.sources))
            if update.id:
                fact = fact.but(
                    expire_time=optional_time(update, "expire_time"),
                    standing=update.standing if update.HasField("standing") else None,
                )
            revision.set_fact(fact)


def _end(revision: Revision, ending: FactEnding) -> None:
    fact, successor = revision.facts.get(ending.fact_id), revision.facts.get(ending.successor_id)
    if fact is None or fact.state is State.CURRENT:
        raise InvalidArgument("An ending must name a fact that loses its line in the same step.")
    if ending.action == FactChange.RETRACTED:
        revision.set_fact(fact.but(state=State.RETRACTED, successor_id=None))
        revision.forget(ending.retracting_sources)
    elif successor is None:
        raise Aborted("A fact has been removed since it was read.")
    elif ending.action == FactChange.SUPERSEDED:
        revision.set_fact(fact.superseded_by(successor))
    else:
        revision.set_fact(fact.but(state=State.MERGED, successor_id=successor.id))


def _source(source: LedgerSource) -> Source:
    said = to_datetime(source.event_time)
    return Source(source.session, source.item_id, source.quote, said, source.fingerprint, source.role)
