"""Writes entries and facts to one store."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import msgspec

from afterturn.client import BlockingClient, types
from afterturn.errors import AlreadyExists, InvalidArgument
from afterturn.formats import fact_lines
from afterturn.transfer.item_ids import ItemIds
from afterturn.transfer.records import Entry, Note, PastFacts, Problem, Summary


class MemoryWriter:
    def __init__(
        self,
        client: BlockingClient,
        store: str,
        summary: Summary,
        report: Callable[[Problem | Note], None],
        item_ids: ItemIds,
        *,
        overwrite: bool,
    ) -> None:
        self._client = client
        self._store = store
        self._summary = summary
        self._report = report
        self._item_ids = item_ids
        self._overwrite = overwrite

    def add(self, record: Entry | PastFacts) -> None:
        try:
            if isinstance(record, Entry):
                self._add_entry(record)
            else:
                facts = [self._item_ids.repointed(fact) for fact in record.facts]
                imported = self._client.import_facts(
                    self._store, facts, actor_id=facts[0].actor_id, overwrite=self._overwrite
                )
                self._summary.past_facts_added += imported.facts_imported
        except (InvalidArgument, AlreadyExists) as error:
            self._report(Problem(record.where, str(error)))

    def _add_entry(self, record: Entry) -> None:
        entry = record.entry
        at_path = self._client.list_entries(self._store, actor_id=entry.actor_id, path=entry.path)
        present = next((other for other in at_path if other.session_id == entry.session_id), None)
        if present and _contents(present) == _contents(entry):
            self._summary.entries_present += 1
        elif present is None or self._overwrite:
            self._write(record)
            self._summary.entries_written += 1
        else:
            self._report(Problem(record.where, f"differs from {present.name}, which stays; --overwrite replaces it"))

    def _write(self, record: Entry) -> None:
        """Keeps the entry's id where that is free."""
        entry = msgspec.structs.replace(record.entry, name="", etag="")
        facts = [self._item_ids.repointed(fact) for fact in _still_lines(record)]
        if strays := len(record.facts) - len(facts):
            self._report(Note(record.where, f"{strays} of its facts match none of its lines, and were left out"))
        create = partial(
            self._client.import_facts,
            self._store,
            facts,
            actor_id=entry.actor_id,
            entry=entry,
            overwrite=self._overwrite,
        )
        try:
            create(entry_id=record.entry.name.rpartition("/")[2] or None)
        except AlreadyExists:
            create()


def _still_lines(record: Entry) -> list[types.Fact]:
    """An entry may have been edited while it was exported, or in the file since."""
    lines, facts = Counter(fact_lines.facts(record.entry.content)), []
    for fact in record.facts:
        if lines[fact.text] > 0:
            lines[fact.text] -= 1
            facts.append(fact)
    return facts


def _contents(entry: types.Entry) -> tuple[str, str, bool]:
    return entry.content, entry.description, entry.pinned
