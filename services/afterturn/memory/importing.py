"""Stores exported facts as they were: with their ids, sources and times."""

from collections import Counter, defaultdict, deque
from datetime import datetime
from uuid import uuid4

from afterturn.errors import InvalidArgument
from afterturn.formats import fact_lines
from afterturn.formats.fact_ids import new_fact_id
from afterturn.memory import writes
from afterturn.memory.entry import Entry
from afterturn.memory.fact import Fact, Source, State
from afterturn.memory.queries import entries, facts
from afterturn.memory.queries.actors import LockedActor
from afterturn.memory.revision import Revision
from afterturn.rpc.formats import FORMATS
from afterturn.rpc.times import optional_time
from afterturn.transcripts.fingerprints import imported_fingerprint
from afterturn.v1.memory_pb2 import ImportFactsRequest, MemoryFact
from afterturn.v1.options_pb2 import ENTRY_ID


async def import_facts(actor: LockedActor, request: ImportFactsRequest) -> tuple[Entry | None, int]:
    """The entry that was written, and how many facts were stored."""
    given = [_fact(actor, index, fact) for index, fact in enumerate(request.facts)]
    taken = await facts.taken_ids(actor, [fact.id for fact in given])
    current = [fact for fact in given if fact.state is State.CURRENT]
    past = {fact.id: fact for fact in given if fact.state is not State.CURRENT}
    old, entry = await _entries(actor, request)
    if missing := Counter(fact.text for fact in current) - Counter(fact_lines.facts(entry.content if entry else "")):
        index = next(index for index, fact in enumerate(given) if fact.text in missing)
        raise InvalidArgument(f"facts[{index}] is current, but is no line of entry.content.")
    revision = await writes.begin(actor, [old] if old else [], past.keys() if request.overwrite else ())
    taken -= {fact.id for fact in revision.facts.values() if fact.id in past and fact.state is State.DELETED}
    past = {fact_id: fact for fact_id, fact in past.items() if fact_id not in taken}

    def edit() -> None:
        if entry:
            _put(revision, entry, current, taken | past.keys())
        for fact in past.values():
            revision.set_fact(fact)

    await writes.write(actor, revision, edit, request.ByteSize())
    return entry, len(current) + len(past)


async def _entries(actor: LockedActor, request: ImportFactsRequest) -> tuple[Entry | None, Entry | None]:
    """The entry that is overwritten, and the one to store."""
    if not request.HasField("entry"):
        return None, None
    given = request.entry
    if given.actor_id != actor.actor_id:
        raise InvalidArgument("entry.actor_id must be the same as actor_id.")
    if request.overwrite and (old := await entries.at_path(actor, given.path, given.session_id)):
        return old, old.revised(actor.now, content=given.content, description=given.description, pinned=given.pinned)
    return None, Entry.new(request.entry_id or str(uuid4()), given, actor.now)


def _put(revision: Revision, entry: Entry, given: list[Fact], taken: set[str]) -> None:
    stored: defaultdict[str, deque[Fact]] = defaultdict(deque)
    for line in revision.lines.get(entry.entry_id, ()):
        if line.fact_id:
            stored[line.text].append(revision.facts[line.fact_id])
    named = []
    for fact in given:
        if stored[fact.text]:
            kept = stored[fact.text].popleft()
            known = {(source.quote, source.event_time) for source in kept.sources}
            more = (source for source in fact.sources if (source.quote, source.event_time) not in known)
            fact = kept.with_sources(more).but(expire_time=fact.expire_time, standing=fact.standing)
        elif fact.id in taken:
            fact = fact.but(id=new_fact_id())
        taken.add(fact.id)
        revision.set_fact(fact)
        named.append((fact.text, fact.id))
    revision.put(entry, named)


def sources_of(given: MemoryFact, default_time: datetime) -> tuple[Source, ...]:
    return tuple(
        Source(
            source.session,
            source.item_id,
            source.quote,
            optional_time(source, "event_time") or default_time,
            imported_fingerprint(source.session, source.item_id, source.quote),
            source.role,
        )
        for source in given.sources
    )


def _fact(actor: LockedActor, index: int, given: MemoryFact) -> Fact:
    state = State(MemoryFact.State.Name(given.state or MemoryFact.CURRENT))
    fact_id, entry_id, successor_id = (
        name.rpartition("/")[2] for name in (given.name, given.entry, given.superseded_by)
    )
    if any(FORMATS[ENTRY_ID](each) for each in (fact_id, entry_id, successor_id) if each):
        raise InvalidArgument(f"facts[{index}] has a name whose id is not 1 to 255 letters, digits, '-' or '_'.")
    written, end_time = optional_time(given, "stated_time"), optional_time(given, "end_time")
    if state is not State.CURRENT and not (fact_id and given.path and written and end_time):
        raise InvalidArgument(f"facts[{index}] is {state}, so it needs a name, a path, a stated_time and an end_time.")
    return Fact(
        id=fact_id or new_fact_id(),
        text=given.text,
        entry_id=entry_id,
        path=given.path,
        state=state,
        sources=sources_of(given, written or actor.now),
        write_time=written or actor.now,
        expire_time=optional_time(given, "expire_time"),
        end_time=end_time,
        successor_id=successor_id or None,
        standing=given.standing if given.HasField("standing") else None,
    )
