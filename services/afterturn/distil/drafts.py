"""An actor's entries while a window edits them. Lines move whole; none is ever rewritten."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import chain, pairwise
from uuid import uuid4

from afterturn.distil.contract import ENTRY_CHARS
from afterturn.distil.doubts import Support
from afterturn.distil.paths import further_parts
from afterturn.formats import fact_lines
from afterturn.formats.fact_ids import new_fact_id
from afterturn.limits import FACT_LINES
from afterturn.v1.memory_ledger_pb2 import (
    CommitStep,
    FactEnding,
    LedgerFact,
    LedgerSource,
    ReadEntriesResponse,
    SourcedEntry,
)
from afterturn.v1.memory_pb2 import FactChange, ManagedMemoryEntry

Moment = tuple[int, int]
"""Nanoseconds, then the place in the window, which orders what was imported with one time."""

ASSISTANT_ROLE = "assistant"
ASSISTANT_PREFIX = "The assistant: "
"""Begins a fact that the assistant stated, so that nobody takes its "I" for the user."""

_DESCRIPTION_CHARS = 4096
_BULLET = re.compile(r"[-*+] ")
_ROW = re.compile(r"\||\d{1,3}[.)] ")


@dataclass(eq=False, slots=True)
class Line:
    raw: str
    text: str
    draft: "EntryDraft"
    sources: list[LedgerSource] = field(default_factory=list)
    stated: Moment = (0, 0)
    """When it was last said, or else written."""
    id: str = field(default_factory=new_fact_id)
    expire_time: datetime | None = None
    standing: bool | None = None
    sources_stored: int | None = None
    """How many of its sources the ledger has. None until it has the fact."""
    is_new: bool = False
    takes_back: bool = False
    """It is no fact but the user's withdrawal of one, and is in none of the actor's entries."""
    doubt: Support | None = None
    """Until it is settled, the line can be shown but changes no other."""
    is_heading: bool = False
    heading: str = ""
    """Set only where the entry has sections, which give a line part of its meaning."""
    follows: bool = False
    """It continues the line above: nested under it, or the next step or row."""
    leads: bool = False
    """The next line continues it."""
    successor: "Line | None" = None
    """The fact that replaced it."""
    has_ended: bool = False

    @property
    def stands_alone(self) -> bool:
        return not (self.heading or self.follows or self.leads)

    @property
    def by_assistant(self) -> bool:
        return bool(self.sources) and all(source.role == ASSISTANT_ROLE for source in self.sources)

    def discard(self) -> None:
        """For a new line that is refused after all."""
        self.draft.lines.remove(self)
        self.has_ended = True

    def survivor(self) -> "Line":
        line = self
        while line.successor:
            line = line.successor
        return line


@dataclass(eq=False, slots=True)
class EntryDraft:
    entry: ManagedMemoryEntry
    lines: list[Line] = field(default_factory=list)
    saved: object = None
    """Its `state` when it was read, or last written. Nothing if it is not stored."""

    @property
    def state(self) -> object:
        return self.entry.description, [
            (each.id, len(each.sources), each.expire_time, each.standing) for each in self.lines
        ]

    @property
    def is_protected(self) -> bool:
        """Pinned, or a document so long that its last lines are no facts."""
        return self.entry.pinned or len(self.lines) > FACT_LINES

    @property
    def content(self) -> str:
        content = "".join(line.raw for line in self.lines)
        return content if self.entry.content.endswith("\n") else content.removesuffix("\n")

    @property
    def facts(self) -> list[Line]:
        return [line for line in self.lines if line.text]

    def file(self, line: Line) -> None:
        """Adds a line in this entry's style, and under none of its sections."""
        end = next((at for at, each in enumerate(self.lines) if each.heading or _is_open_fence(each)), len(self.lines))
        while end and not self.lines[end - 1].raw.strip() and not (end > 1 and self.lines[end - 2].is_heading):
            end -= 1
        last = next((each for each in reversed(self.lines[:end]) if each.text), None)
        if "\n" not in line.text and (last or line.is_new):
            bullet = _BULLET.match(last.raw) if last else None
            line.raw = f"{bullet[0] if bullet else ''}{line.text}\n"
        self.lines.insert(end, line)
        line.draft = self

    def inherit_description(self, emptied: "EntryDraft") -> None:
        """An agent's description can itself be a fact, so it outlives an entry that is merged away."""
        description = emptied.entry.description
        joined = f"{self.entry.description}; {description}".removeprefix("; ")
        if not self.is_protected and description not in self.entry.description and len(joined) <= _DESCRIPTION_CHARS:
            self.entry.description = joined


class Drafts:
    """The entries that have been read so far, and the new ones."""

    def __init__(self, store: str, actor_id: str) -> None:
        self._store, self._actor_id = store, actor_id
        self._drafts: dict[tuple[str, str], EntryDraft] = {}
        self._read_names: set[str] = set()
        self._unread_places: set[tuple[str, str]] = set()
        self._endings: list[tuple[Line, FactEnding]] = []

    def add_stored(self, read: ReadEntriesResponse) -> None:
        self._unread_places.update((place.session_id, place.path) for place in read.taken_places)
        for stored in read.entries:
            if stored.entry.name not in self._read_names:
                self._read_names.add(stored.entry.name)
                self._drafts.setdefault((stored.entry.session_id, stored.entry.path), _read_draft(stored))
        self._unread_places -= self._drafts.keys()

    @property
    def oversized(self) -> list[EntryDraft]:
        return [draft for draft in self.entries if not draft.is_protected and len(draft.content) > ENTRY_CHARS]

    def further_parts(self, path: str, session_id: str) -> Iterator[str]:
        """Without the paths of parts that exist and were not read."""
        return (part for part in further_parts(path) if (session_id, part) not in self._unread_places)

    def end(self, line: Line, action: "FactChange.Action.V", by: Line) -> None:
        """Takes a line out of its entry, because of another."""
        line.draft.lines.remove(line)
        line.has_ended, line.successor = True, None if action == FactChange.RETRACTED else by
        if line.sources_stored is not None:
            retracting = [source.fingerprint for source in by.sources if by.takes_back]
            self._endings.append((by, FactEnding(fact_id=line.id, action=action, retracting_sources=retracting)))

    @property
    def entries(self) -> list[EntryDraft]:
        return list(self._drafts.values())

    def facts(self) -> Iterator[Line]:
        return (line for draft in self.entries for line in draft.lines if line.text)

    def find(self, path: str, session_id: str = "") -> EntryDraft | None:
        return self._drafts.get((session_id, path))

    def open(self, path: str, session_id: str = "", description: str = "") -> EntryDraft:
        """The entry at a path, made if need be. A protected one gives way to its next part."""
        for free in chain([path], self.further_parts(path, session_id)):
            draft = self.find(free, session_id)
            if not draft or not draft.is_protected:
                break
        if draft is None:
            entry = ManagedMemoryEntry(
                name=f"{self._store}/entries/{uuid4()}",
                actor_id=self._actor_id,
                path=free,
                session_id=session_id,
                description=description[:_DESCRIPTION_CHARS],
            )
            draft = self._drafts[session_id, free] = EntryDraft(entry)
        return draft

    def take_step(self) -> CommitStep:
        """The writes that store everything done since the last step."""
        step = CommitStep()
        for key, draft in list(self._drafts.items()):
            if draft.state == draft.saved:
                continue
            if draft.facts:
                step.writes.append(_write(draft))
                draft.saved = draft.state
                continue
            if draft.saved:
                step.deletes[draft.entry.name] = draft.entry.etag
            del self._drafts[key]
        for successor, ending in self._endings:
            # A new fact may have been merged into another before it was ever stored.
            while successor.sources_stored is None and successor.successor:
                successor = successor.successor
            ending.successor_id = "" if ending.action == FactChange.RETRACTED else successor.id
            step.endings.append(ending)
        self._endings.clear()
        return step


def _read_draft(stored: SourcedEntry) -> EntryDraft:
    draft = EntryDraft(ManagedMemoryEntry())
    draft.entry.CopyFrom(stored.entry)
    facts: defaultdict[str, deque[LedgerFact]] = defaultdict(deque)
    for fact in stored.facts:
        facts[fact.text].append(fact)
    blocks = fact_lines.blocks(stored.entry.content)
    headings = [block for block in blocks if block.is_heading]
    # A lone heading at the top is a title, not a section.
    is_title = len(headings) == 1 and headings[0] is next(block for block in blocks if block.raw.strip())
    for block in blocks:
        line = Line(block.raw.removesuffix("\n") + "\n", block.text, draft)
        line.is_heading, line.heading = block.is_heading, "" if is_title else block.heading
        # A fact is missing only if the entry was written while it was read, and then the commit will conflict.
        if facts[block.text]:
            fact = facts[block.text].popleft()
            line.id, line.sources, line.sources_stored = fact.id, list(fact.sources), len(fact.sources)
            line.stated = (fact.last_stated_time.ToNanoseconds(), 0)
            line.expire_time = fact.expire_time.ToDatetime(UTC) if fact.HasField("expire_time") else None
            line.standing = fact.standing if fact.HasField("standing") else None
        draft.lines.append(line)
    for above, line in pairwise(draft.lines):
        if above.raw.strip() and line.raw.strip() and not (above.is_heading or line.is_heading):
            above.leads = line.follows = _continues(above, line)
    draft.saved = draft.state
    return draft


def _continues(above: Line, line: Line) -> bool:
    return bool(
        line.raw[0] in " \t"
        or above.text.endswith(":")
        or (_ROW.match(line.raw) and (above.follows or _ROW.match(above.raw)))
        or (above.follows and _BULLET.match(above.raw) and _BULLET.match(line.raw))
    )


def _is_open_fence(line: Line) -> bool:
    """A fence that is never closed would swallow whatever came after it."""
    return line.text.startswith(("```", "~~~")) and len(fact_lines.blocks(line.raw + "x")) == 1


def _write(draft: EntryDraft) -> SourcedEntry:
    write = SourcedEntry(entry=draft.entry)
    write.entry.content = draft.content
    for line in draft.facts:
        new_sources, line.sources_stored = line.sources[line.sources_stored or 0 :], len(line.sources)
        write.facts.add(
            id=line.id, text=line.text, sources=new_sources, expire_time=line.expire_time, standing=line.standing
        )
    return write
