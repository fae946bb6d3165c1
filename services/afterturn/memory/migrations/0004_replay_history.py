"""Fills the tables of facts by replaying each actor's history, which until now held whole copies of entries."""

from collections import defaultdict
from datetime import datetime
from typing import Any

import msgspec
from msgspec import structs

from afterturn.db.database import Connection, Row
from afterturn.formats.fact_ids import new_fact_id
from afterturn.memory.change import Change
from afterturn.memory.entry import DREAMER, Entry
from afterturn.memory.fact import Fact, Source, State
from afterturn.memory.ledger.by_text import infer_endings, names_by_text
from afterturn.memory.lines import Line
from afterturn.memory.revision import Delta, Revision
from afterturn.memory.search.passages import entry_passages
from afterturn.search.passages import passage_digest, split_passages

_ROWS_A_BATCH = 5000
# Each actor's changes, oldest first, and then its entries as they are now.
_HISTORY_THEN_ENTRIES = """
    SELECT store_uid, actor_uid, false AS is_entry, uid, source_type, reverts, create_time, edits AS value
    FROM memory.changes
    UNION ALL
    SELECT e.store_uid, actor_uid, true, e.uid, NULL, NULL, NULL,
           to_jsonb(e) || jsonb_build_object('actor_id', actor_id)
    FROM memory.entries e JOIN memory.actors a ON a.uid = actor_uid
    ORDER BY actor_uid, is_entry, uid"""
_COLUMNS = {
    "memory.facts": """store_uid, actor_uid, version, change_uid, position, stated_time, write_time, end_time, id,
                       entry_id, path, state, successor_id, etag, heading, searched, text, sources""",
    "memory.lines": "actor_uid, position, added_by, removed_by, entry_id, fact_id, heading, raw",
    "memory.fact_events": "actor_uid, change_uid, number, event",
    "memory.spent_sources": "actor_uid, fingerprint, change_uid, forgotten",
    "passage_owners": "entry_uid, digest, owner",
    "slim_changes": "uid, edits, shown_bytes",
}

# By table.
Rows = defaultdict[str, list[dict[str, Any]]]


async def migrate(connection: Connection) -> None:
    rows: Rows = defaultdict(list)
    actor: _Replay | None = None
    async for row in connection.cursor(_HISTORY_THEN_ENTRIES, prefetch=50):
        if actor is None or actor.uid != row["actor_uid"]:
            if actor:
                actor.finish()
            actor = _Replay(row["store_uid"], row["actor_uid"], rows)
        (actor.reach_entry if row["is_entry"] else actor.replay_change)(row)
        if sum(map(len, rows.values())) >= _ROWS_A_BATCH:
            await _insert(connection, rows)
    if actor:
        actor.finish()
    await _insert(connection, rows)


async def _insert(connection: Connection, rows: Rows) -> None:
    for table, pending in rows.items():
        columns = _COLUMNS[table]
        query = f"INSERT INTO {table} ({columns}) SELECT {columns} FROM jsonb_populate_recordset(NULL::{table}, $1)"
        for start in range(0, len(pending), _ROWS_A_BATCH):
            await connection.execute(query, pending[start : start + _ROWS_A_BATCH])
    rows.clear()


class _Replay:
    """One actor's memory, moved forward change by change."""

    def __init__(self, store_uid: int, uid: int, rows: Rows) -> None:
        self.uid = uid
        self._store_uid, self._rows = store_uid, rows
        self._entries: dict[str, Entry] = {}
        self._lines: dict[str, list[Line]] = {}
        self._facts: dict[str, Fact] = {}
        self._added_by: dict[tuple[str, Line], int] = {}
        self._facts_of_change: dict[int, list[str]] = {}
        self._mentioned: set[str] = set()
        self._reached: set[str] = set()
        self._last_change = 0

    def replay_change(self, row: Row) -> None:
        uid, edits = row["uid"], row["value"]
        entry_ids = [(edit["after"] or edit["before"])["entry_id"] for edit in edits]
        for entry_id, edit in zip(entry_ids, edits, strict=True):
            self._catch_up(entry_id, edit["before"])
        undone = (self._facts[fact_id] for fact_id in self._facts_of_change.get(row["reverts"], ()))
        returning = [fact for fact in undone if fact.state is not State.CURRENT]
        revision = self._revision(entry_ids, row["create_time"], returning)
        _write(revision, {entry_id: edit["after"] for entry_id, edit in zip(entry_ids, edits, strict=True)}, returning)
        if row["source_type"] == DREAMER:
            infer_endings(revision)
        delta = self._record(revision, uid)
        self._last_change, self._facts_of_change[uid] = uid, [event.fact_id for event in delta.events]
        change = {"actor_uid": self.uid, "change_uid": uid}
        self._rows["memory.fact_events"] += (
            {**change, "number": number, "event": event} for number, event in enumerate(delta.events)
        )
        for event in delta.events:
            if event.before != event.after:
                self._facts[event.fact_id] = self._facts[event.fact_id].but(change_uid=uid)
        # What was forgotten is stored already.
        self._rows["memory.spent_sources"] += (
            {**change, "fingerprint": _hex(fingerprint), "forgotten": False}
            for fingerprint, forgotten in delta.spent_sources.items()
            if not forgotten
        )
        emptied = [
            {side: entry and {**entry, "content": "", "sources": {}} for side, entry in e.items()} for e in edits
        ]
        shown_bytes = Change.of(delta, "", row["source_type"], row["create_time"]).shown_bytes
        self._rows["slim_changes"].append({"uid": uid, "edits": emptied, "shown_bytes": shown_bytes})

    def reach_entry(self, row: Row) -> None:
        entry_id = row["value"]["entry_id"]
        self._catch_up(entry_id, row["value"])
        self._reached.add(entry_id)
        entry, lines = self._entries[entry_id], self._lines[entry_id]
        between = "\n".join(line.raw for line in lines if not line.fact_id)
        texts = {
            f"facts/{line.fact_id}": split_passages(line.text)
            for line in lines
            if line.fact_id and self._facts[line.fact_id].searched
        }
        texts[f"entries/{entry_id}"] = entry_passages(entry.path, entry.description, between, has_facts=bool(texts))
        self._rows["passage_owners"] += (
            {"entry_uid": row["uid"], "digest": _hex(passage_digest(passage)), "owner": owner}
            for owner, passages in texts.items()
            for passage in set(passages)
        )

    def finish(self) -> None:
        for entry_id in self._entries.keys() - self._reached:
            self._catch_up(entry_id, None)
        for (entry_id, line), added_by in self._added_by.items():
            self._store_line(entry_id, line, added_by, None)
        owner = {"store_uid": self._store_uid, "actor_uid": self.uid, "version": 0}
        self._rows["memory.facts"] += (
            {**structs.asdict(fact), **owner, "stated_time": fact.stated_time} for fact in self._facts.values()
        )

    def _catch_up(self, entry_id: str, stored: dict[str, Any] | None) -> None:
        """Makes up for what history lacks: sources that came without a change, and changes that retention removed."""
        if stored or entry_id in self._entries:
            written = datetime.fromisoformat(stored["update_time"]) if stored else self._entries[entry_id].update_time
            revision = self._revision([entry_id], written, [])
            _write(revision, {entry_id: stored}, [])
            self._record(revision, self._last_change + 1 if entry_id in self._mentioned else 0)
        self._mentioned.add(entry_id)

    def _revision(self, entry_ids: list[str], now: datetime, more_facts: list[Fact]) -> Revision:
        entries = {entry_id: self._entries.pop(entry_id) for entry_id in entry_ids if entry_id in self._entries}
        lines = {entry_id: self._lines.pop(entry_id) for entry_id in entries}
        facts = {line.fact_id: self._facts[line.fact_id] for each in lines.values() for line in each if line.fact_id}
        return Revision(now, entries, lines, facts | {fact.id: fact for fact in more_facts})

    def _record(self, revision: Revision, change_uid: int) -> Delta:
        delta = revision.take()
        self._entries |= revision.entries
        self._lines |= revision.lines
        self._facts |= revision.facts
        for entry_id, line in delta.removed_lines:
            self._store_line(entry_id, line, self._added_by.pop((entry_id, line)), change_uid)
        self._added_by |= dict.fromkeys(delta.added_lines, change_uid)
        return delta

    def _store_line(self, entry_id: str, line: Line, added_by: int, removed_by: int | None) -> None:
        life = {"actor_uid": self.uid, "entry_id": entry_id, "added_by": added_by, "removed_by": removed_by}
        self._rows["memory.lines"].append({**structs.asdict(line), **life})


def _write(revision: Revision, stored: dict[str, dict[str, Any] | None], returning: list[Fact]) -> None:
    """Brings the revision's entries to these copies, whose sources are listed under each fact's text."""
    entries = [msgspec.convert(copy, Entry) for copy in stored.values() if copy]
    deleted = [entry_id for entry_id, copy in stored.items() if not copy and entry_id in revision.entries]
    changed = [each for each in entries if each != revision.entries.get(each.entry_id)]
    named = names_by_text(revision, changed, deleted, returning)
    for entry in changed:
        # A line with sources is a fact however far down it stands.
        sourced = (stored[entry.entry_id] or {})["sources"].keys() - {text for text, _ in named[entry.entry_id]}
        revision.put(entry, [*named[entry.entry_id], *((text, new_fact_id()) for text in sourced)])
    for entry_id in deleted:
        revision.delete(entry_id)
    for entry_id, copy in stored.items():
        if copy:
            sources = msgspec.convert(copy["sources"], dict[str, tuple[Source, ...]])
            for line in revision.lines[entry_id]:
                if line.fact_id:
                    revision.set_fact(revision.facts[line.fact_id].but(sources=sources.get(line.text, ())))


def _hex(value: bytes) -> str:
    return f"\\x{value.hex()}"
