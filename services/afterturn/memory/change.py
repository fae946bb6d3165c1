"""A change in history."""

from datetime import datetime
from typing import Self

from msgspec import Struct

from afterturn.memory.entry import Edit, count_edits
from afterturn.memory.fact import FactEvent
from afterturn.memory.revision import Delta

FACTS_SHOWN = 1000
FACT_CHARS_SHOWN = 1000
_BYTES_AROUND_A_FACT = 100


class Change(Struct, frozen=True, kw_only=True):
    # None until it is recorded.
    uid: int | None = None
    actor_id: str
    source_type: int
    run: str
    reverts: int | None
    reverted: bool = False
    entries_added: int
    entries_updated: int
    entries_deleted: int
    paths: list[str]
    # Both are empty in a listing.
    edits: list[Edit] = []
    events: list[FactEvent] = []
    create_time: datetime

    @classmethod
    def of(
        cls, delta: Delta, actor_id: str, source_type: int, now: datetime, *, run: str = "", reverts: int | None = None
    ) -> Self:
        added, updated, deleted = count_edits(delta.edits)
        paths = [edit.entry.path for edit in delta.edits]
        return cls(
            actor_id=actor_id,
            source_type=source_type,
            run=run,
            reverts=reverts,
            entries_added=added,
            entries_updated=updated,
            entries_deleted=deleted,
            paths=paths or list(dict.fromkeys(event.after.path for event in delta.events)),
            edits=delta.edits,
            events=delta.events[:FACTS_SHOWN],
            create_time=now,
        )

    @property
    def shown_bytes(self) -> int:
        """About how much of a page it takes."""
        contents = (side.content for edit in self.edits for side in (edit.before, edit.after) if side)
        facts = (event.after.path + event.after.text[:FACT_CHARS_SHOWN] for event in self.events)
        return sum(len(text.encode()) for text in (*contents, *facts)) + _BYTES_AROUND_A_FACT * len(self.events)
