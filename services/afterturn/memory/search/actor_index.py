"""One actor's current facts and entries, held in memory to be searched. A write changes only its own rows."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from afterturn.memory.search.passages import entry_passages
from afterturn.memory.search.recollection import Recollection
from afterturn.search.embedding.vectors import Halves
from afterturn.search.index import PassageIndex, searchable
from afterturn.search.keywords import Document, KeywordIndex, Rows
from afterturn.search.passages import passage_digest, split_passages

# A fact as `facts/ID` or an entry as `entries/ID`, and the digest of one of its passages.
VectorKey = tuple[str, bytes]

_BEFORE_ALL_LINES = np.iinfo(np.int64).min
_ROW = np.dtype([("slot", np.int32), ("position", np.int64), ("is_fact", bool), ("agent_version", np.int64)])
_SLOT = np.dtype([("uid", np.int64), ("create_seconds", np.float64), ("label_row", np.intp)])


class IndexedEntry(Struct, frozen=True, gc=False):
    entry_id: str
    uid: int
    path: str
    session_id: str
    description: str
    between_facts: str
    has_facts: bool
    create_time: datetime


class IndexedFact(Struct, frozen=True, gc=False):
    id: str
    entry_id: str
    text: str
    heading: str
    position: int
    # The times at which it was said, in ISO form. Empty for what only an agent wrote.
    said: str
    version: int


class Passage(NamedTuple):
    text: str
    key: VectorKey
    # None for a description, a heading or a path.
    fact: IndexedFact | None


class ActorIndex:
    """Whoever reads or changes it holds `lock`."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.scorer = PassageIndex()
        # By row. A removed passage leaves its row empty.
        self.passages: list[Passage | None] = []
        self.rows = np.empty(0, dtype=_ROW)
        # By slot, which an entry keeps for as long as it exists.
        self.entries: list[IndexedEntry | None] = []
        self.slots = np.empty(0, dtype=_SLOT)
        # Each entry's path and description, which speak for all its passages.
        self.labels = KeywordIndex()
        # The rows that have no vector yet.
        self.awaited: dict[VectorKey, int] = {}
        self.recollection: Recollection | None = None
        self._slot_of: dict[str, int] = {}
        self._rows_of: dict[str, range] = {}
        self._in_order: Rows | None = None

    @property
    def in_order(self) -> Rows:
        """The rows in use, oldest entry first and then as its lines stand."""
        if self._in_order is None:
            used = np.flatnonzero(self.scorer.keywords.present)
            self._in_order = used[np.lexsort((self.rows["position"][used], self.slots["uid"][self.rows["slot"][used]]))]
        return self._in_order

    @property
    def is_mostly_empty(self) -> bool:
        """Rows are never used again, so after many edits it is better built anew."""
        return len(self.passages) > 2 * int(np.count_nonzero(self.scorer.keywords.present)) + 1000

    def passage(self, row: int | np.integer) -> Passage:
        passage = self.passages[row]
        assert passage
        return passage

    def rows_of(self, fact_id: str) -> range:
        return self._rows_of.get(f"facts/{fact_id}", range(0))

    def update(
        self,
        entries: Sequence[IndexedEntry],
        facts: Sequence[IndexedFact],
        gone_entries: Iterable[str],
        gone_facts: Iterable[str],
    ) -> None:
        entries = [entry for entry in entries if entry != self._entry(entry.entry_id)]
        leaving = [*gone_entries, *(entry.entry_id for entry in entries)]
        owners = [f"entries/{each}" for each in leaving] + [f"facts/{each}" for each in gone_facts]
        vectors = self._remove([*owners, *(f"facts/{fact.id}" for fact in facts)])
        self._put_entries(leaving, entries)
        new: list[tuple[Passage, Document, tuple[int, int, bool, int]]] = []
        for entry in entries:
            texts = entry_passages(entry.path, entry.description, entry.between_facts, has_facts=entry.has_facts)
            row = (self._slot_of[entry.entry_id], _BEFORE_ALL_LINES, False, -1)
            new += ((each, searchable(each.text), row) for each in _passages(f"entries/{entry.entry_id}", texts, None))
        for fact in facts:
            row = (self._slot_of[fact.entry_id], fact.position, True, -1 if fact.said else fact.version)
            passages = _passages(f"facts/{fact.id}", split_passages(fact.text), fact)
            new += ((each, searchable(f"{fact.heading} {each.text}", fact.said), row) for each in passages)
        self._add(new)
        self.put_vectors(vectors)
        self._in_order = None

    def put_vectors(self, vectors: Mapping[VectorKey, Halves]) -> None:
        if wanted := [key for key in vectors if key in self.awaited]:
            rows = np.array([self.awaited.pop(key) for key in wanted])
            self.scorer.meaning.put(rows, np.array([vectors[key] for key in wanted], dtype=np.float32))

    def _entry(self, entry_id: str) -> IndexedEntry | None:
        return self.entries[self._slot_of[entry_id]] if entry_id in self._slot_of else None

    def _remove(self, owners: Iterable[str]) -> dict[VectorKey, Halves]:
        """Returns their vectors, for the passages that come straight back."""
        rows = [row for owner in owners for row in self._rows_of.pop(owner, ())]
        vectors = {}
        for row in rows:
            key, self.passages[row] = self.passage(row).key, None
            if self.awaited.pop(key, None) is None:
                vectors[key] = self.scorer.meaning.vectors[row].astype(np.float16)
        self.scorer.remove(np.array(rows, dtype=np.intp))
        return vectors

    def _put_entries(self, leaving: Iterable[str], entries: Sequence[IndexedEntry]) -> None:
        for slot in (self._slot_of[entry_id] for entry_id in leaving if entry_id in self._slot_of):
            self.entries[slot] = None
            self.labels.remove(self.slots["label_row"][[slot]])
        slots = [self._slot_of.setdefault(entry.entry_id, len(self._slot_of)) for entry in entries]
        if more := len(self._slot_of) - len(self.entries):
            self.entries += [None] * more
            self.slots = np.concatenate([self.slots, np.zeros(more, dtype=_SLOT)])
        label_rows = self.labels.add([searchable(f"{entry.path} {entry.description}") for entry in entries])
        for slot, entry, label_row in zip(slots, entries, label_rows, strict=True):
            self.entries[slot], self.slots[slot] = entry, (entry.uid, entry.create_time.timestamp(), label_row)

    def _add(self, new: Sequence[tuple[Passage, Document, tuple[int, int, bool, int]]]) -> None:
        self.scorer.add([document for _, document, _ in new])
        self.rows = np.concatenate([self.rows, np.array([row for _, _, row in new], dtype=_ROW)])
        for row, (passage, _, _) in enumerate(new, len(self.passages)):
            owner = passage.key[0]
            self._rows_of[owner] = range(self._rows_of[owner].start if owner in self._rows_of else row, row + 1)
            self.awaited[passage.key] = row
            self.passages.append(passage)


def _passages(owner: str, texts: Iterable[str], fact: IndexedFact | None) -> list[Passage]:
    return [Passage(text, (owner, passage_digest(text)), fact) for text in dict.fromkeys(texts)]
