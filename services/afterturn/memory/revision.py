"""The part of an actor's memory that a write touches, while it is edited. It needs no database."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from afterturn.formats.fact_ids import new_fact_id
from afterturn.limits import FACT_LINES
from afterturn.memory import lines as entry_lines
from afterturn.memory.entry import AGENT, Edit, Entry, edits_between, new_etag
from afterturn.memory.fact import PAST, Fact, FactEvent, State
from afterturn.memory.lines import Line


@dataclass(slots=True)
class Delta:
    """What one step of a revision must write."""

    edits: list[Edit]
    events: list[FactEvent] = field(default_factory=list)
    # Those of the events, and those that only moved within their entry.
    facts: list[Fact] = field(default_factory=list)
    # The ids of those whose vectors must be made or removed.
    to_embed: list[str] = field(default_factory=list)
    # Each with its entry's id.
    added_lines: list[tuple[str, Line]] = field(default_factory=list)
    removed_lines: list[tuple[str, Line]] = field(default_factory=list)
    # The fingerprints of sentences that are not to be distilled again, and whether they are also to be forgotten.
    spent_sources: dict[bytes, bool] = field(default_factory=dict)

    @property
    def is_a_change(self) -> bool:
        """Facts that were only said again make no change in history."""
        return bool(self.edits) or any(event.before != event.after for event in self.events)


class Revision:
    """Holds entries by id, their lines, and those lines' facts. For an append, an entry's last lines are enough."""

    def __init__(
        self, now: datetime, entries: dict[str, Entry], lines: dict[str, list[Line]], facts: dict[str, Fact]
    ) -> None:
        self.now = now
        self.entries, self.lines, self.facts = entries, lines, facts
        self._taken = dict(entries), dict(lines), dict(facts)
        self._forgotten: set[bytes] = set()

    def put(self, entry: Entry, named: Iterable[tuple[str, str]] = (), *, fact_line: int | None = None) -> None:
        """Stores an entry. A line is the fact that `named` gives for its text, as text and id; else the fact that
        had its text here; else a new one, if it is among the first FACT_LINES or has the number `fact_line`.
        Facts that lose their line are deleted.
        """
        texts = {fact_id: text for text, fact_id in named}
        for fact in self._facts_in(entry.entry_id):
            texts.setdefault(fact.id, fact.text)
        self._put(entry, texts, fact_line)

    def put_lines(self, entry: Entry, lines: list[Line]) -> None:
        """Stores an entry as a selection or rearrangement of lines whose facts are known."""
        content = entry_lines.join_after_removal(lines, entry.content)
        self._put(entry.revised(self.now, content=content), {line.fact_id: line.text for line in lines if line.fact_id})

    def delete(self, entry_id: str) -> None:
        self._drop_all_but(entry_id, [])
        del self.entries[entry_id], self.lines[entry_id]

    def remove_lines(self, entry_id: str, fact_ids: set[str]) -> None:
        self.put_lines_or_delete(
            self.entries[entry_id], [line for line in self.lines[entry_id] if line.fact_id not in fact_ids]
        )

    def put_lines_or_delete(self, entry: Entry, lines: list[Line]) -> None:
        """An entry that is left blank goes, unless a caller pinned or described it."""
        if (
            any(line.raw.strip() for line in lines)
            or entry.pinned
            or (entry.description and entry.source_type == AGENT)
        ):
            self.put_lines(entry, lines)
        else:
            self.delete(entry.entry_id)

    def set_fact(self, fact: Fact) -> None:
        self.facts[fact.id] = fact

    def forget(self, fingerprints: Iterable[bytes]) -> None:
        self._forgotten.update(fingerprints)

    def just_changed(self) -> Iterator[tuple[Fact | None, Fact]]:
        """Each fact that differs from the last `take`, as it was then and as it is."""
        earlier = self._taken[2]
        return ((earlier.get(fact.id), fact) for fact in list(self.facts.values()) if earlier.get(fact.id) != fact)

    def take(self) -> Delta:
        """All that was done since the last time."""
        old_entries, old_lines, _ = self._taken
        delta = Delta([])
        for old, fact in self.just_changed():
            event = FactEvent.between(old, fact)
            if event.before != event.after or event.gained or event.lost:
                delta.events.append(event)
                self.set_fact(fact := fact.but(etag=new_etag()))
            if event.before != event.after:
                self._note_new_version(fact, delta)
            if (old and old.searched_text) != fact.searched_text:
                delta.to_embed.append(fact.id)
            delta.facts.append(fact)
        delta.spent_sources |= dict.fromkeys(self._forgotten, True)
        delta.edits = edits_between(old_entries, self.entries)
        for entry_id in old_lines | self.lines:
            had, has = old_lines.get(entry_id, []), self.lines.get(entry_id, [])
            if had is not has:
                both = set(had) & set(has)
                delta.added_lines += ((entry_id, line) for line in has if line not in both)
                delta.removed_lines += ((entry_id, line) for line in had if line not in both)
        self._taken, self._forgotten = (dict(self.entries), dict(self.lines), dict(self.facts)), set()
        return delta

    def _put(self, entry: Entry, texts_by_id: dict[str, str], fact_line: int | None = None) -> None:
        old_entry, old = self.entries.get(entry.entry_id), self.lines.get(entry.entry_id, [])
        unread = len(old_entry.content) - len(entry_lines.join(old)) if old_entry else 0
        unread_lines = entry.content.count("\n", 0, unread)
        # A stack for each text, since a deque takes ten times the memory.
        ids: defaultdict[str, list[str]] = defaultdict(list)
        for fact_id, text in reversed(texts_by_id.items()):
            ids[text].append(fact_id)

        def name(text: str, number: int) -> str | None:
            if known := ids.get(text):
                return known.pop()
            number += unread_lines
            return new_fact_id() if number < FACT_LINES or number == fact_line else None

        parsed = entry_lines.parse(entry.content[unread:], name, old[0].heading if unread else "")
        new, lines_above = entry_lines.positioned(parsed, old), unread_lines
        for line in new:
            if line.fact_id:
                self.facts[line.fact_id] = self._fact_on(line.fact_id, line, entry, lines_above < FACT_LINES)
            lines_above += line.raw.count("\n") + 1
        self._drop_all_but(entry.entry_id, new)
        self.entries[entry.entry_id], self.lines[entry.entry_id] = entry, new

    def _note_new_version(self, fact: Fact, delta: Delta) -> None:
        if fact.state is State.CURRENT and (entry := self.entries[fact.entry_id]) is self._taken[0].get(fact.entry_id):
            # A new etag, so that a commit which read the fact's old expiry gives way.
            self.entries[fact.entry_id] = entry.revised(self.now)
        elif fact.state in (State.DELETED, State.RETRACTED):
            self.forget(source.fingerprint for source in fact.sources)
        elif fact.state in PAST:
            delta.spent_sources |= {source.fingerprint: False for source in fact.sources}

    def _facts_in(self, entry_id: str) -> Iterator[Fact]:
        """Without any that this step has already put into another entry."""
        facts = (self.facts[line.fact_id] for line in self.lines.get(entry_id, ()) if line.fact_id)
        return (fact for fact in facts if fact.entry_id == entry_id)

    def _fact_on(self, fact_id: str, line: Line, entry: Entry, searched: bool) -> Fact:
        fact = self.facts.get(fact_id) or Fact(
            id=fact_id, text="", entry_id="", path="", state=State.CURRENT, write_time=self.now
        )
        return fact.but(
            text=line.text,
            entry_id=entry.entry_id,
            path=entry.path,
            position=line.position,
            heading=line.heading,
            searched=searched,
            state=State.CURRENT,
            end_time=None,
            successor_id=None,
        )

    def _drop_all_but(self, entry_id: str, kept: list[Line]) -> None:
        ids = {line.fact_id for line in kept}
        by_text = {line.text: line.fact_id for line in reversed(kept)}
        for fact in self._facts_in(entry_id):
            if fact.id in ids:
                continue
            # Removing one of two equal lines takes nothing away, so the other gets its sources.
            if twin_id := by_text.get(fact.text):
                self.set_fact(self.facts[twin_id].with_sources(fact.sources))
            self.set_fact(fact.but(state=State.MERGED if twin_id else State.DELETED, successor_id=twin_id))
