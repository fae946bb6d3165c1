"""An actor's entries while a window edits them. Lines move whole; none is ever rewritten."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from uuid import uuid4

from afterturn.distil.paths import further_parts
from afterturn.formats import fact_lines
from afterturn.v1.memory_ledger_pb2 import CommitStep, LedgerFact, LedgerSource, SourcedEntry
from afterturn.v1.memory_pb2 import ManagedMemoryEntry

Moment = tuple[int, int]
"""Nanoseconds, then the place in the window, which orders what was imported with one time."""

_DESCRIPTION_CHARS = 4096
_BULLET = re.compile(r"[-*+] ")
_ROW = re.compile(r"\||\d{1,3}[.)] ")


@dataclass(eq=False, slots=True)
class Line:
    raw: str
    text: str
    draft: "EntryDraft"
    sources: list[LedgerSource] = field(default_factory=list)
    earliest: Moment = (0, 0)
    latest: Moment = (0, 0)
    """When it was last stated lies between these. They differ for a line that an agent wrote."""
    is_new: bool = False
    is_heading: bool = False
    heading: str = ""
    """Set only where the entry has sections, which give a line part of its meaning."""
    follows: bool = False
    """It continues the line above: nested under it, or the next step or row."""
    leads: bool = False
    """The next line continues it."""
    successor: "Line | None" = None
    """The fact that replaced it."""

    @property
    def stands_alone(self) -> bool:
        return not (self.heading or self.follows or self.leads)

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
        return self.entry.description, [(line.raw, len(line.sources)) for line in self.lines]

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
        if not self.entry.pinned and description not in self.entry.description and len(joined) <= _DESCRIPTION_CHARS:
            self.entry.description = joined


class Drafts:
    def __init__(self, entries: Iterable[SourcedEntry], store: str, actor_id: str) -> None:
        self._store, self._actor_id = store, actor_id
        self._drafts = {(each.entry.session_id, each.entry.path): _read_draft(each) for each in entries}

    @property
    def entries(self) -> list[EntryDraft]:
        return list(self._drafts.values())

    def facts(self) -> Iterator[Line]:
        return (line for draft in self.entries for line in draft.lines if line.text)

    def find(self, path: str, session_id: str = "") -> EntryDraft | None:
        return self._drafts.get((session_id, path))

    def open(self, path: str, session_id: str = "", description: str = "") -> EntryDraft:
        """The entry at a path, made if need be. A pinned one gives way to its next part."""
        for free in chain([path], further_parts(path)):
            draft = self.find(free, session_id)
            if not draft or not draft.entry.pinned:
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
        return step


def _read_draft(stored: SourcedEntry) -> EntryDraft:
    draft = EntryDraft(ManagedMemoryEntry())
    draft.entry.CopyFrom(stored.entry)
    sources = {fact.text: list(fact.sources) for fact in stored.facts}
    written = (stored.entry.create_time.ToNanoseconds(), 0), (stored.entry.update_time.ToNanoseconds(), 0)
    blocks = fact_lines.blocks(stored.entry.content)
    headings = [block for block in blocks if block.is_heading]
    # A lone heading at the top is a title, not a section.
    is_title = len(headings) == 1 and headings[0] is next(block for block in blocks if block.raw.strip())
    for block in blocks:
        line = Line(block.raw.removesuffix("\n") + "\n", block.text, draft, list(sources.get(block.text, ())), *written)
        line.is_heading, line.heading = block.is_heading, "" if is_title else block.heading
        if line.sources:
            line.earliest = line.latest = (max(source.event_time.ToNanoseconds() for source in line.sources), 0)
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
    write.facts.extend(LedgerFact(text=line.text, sources=line.sources) for line in draft.lines if line.sources)
    return write
