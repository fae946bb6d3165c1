"""A change in history, and what undoes it."""

from datetime import datetime
from typing import Self

from msgspec import Struct

from afterturn.errors import Aborted
from afterturn.memory.entry import Edit, Entry, Sources, count_edits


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
    # Empty in a listing.
    edits: list[Edit] = []
    create_time: datetime

    @classmethod
    def of(
        cls, edits: list[Edit], source_type: int, now: datetime, *, run: str = "", reverts: int | None = None
    ) -> Self:
        added, updated, deleted = count_edits(edits)
        return cls(
            actor_id=edits[0].entry.actor_id,
            source_type=source_type,
            run=run,
            reverts=reverts,
            entries_added=added,
            entries_updated=updated,
            entries_deleted=deleted,
            paths=[edit.entry.path for edit in edits],
            edits=edits,
            create_time=now,
        )


def undo(edit: Edit, current: Entry | None, now: datetime) -> Edit:
    """Takes back what the edit did, and keeps a description, pin or source that came later."""
    before, after = edit.before, edit.after
    if _text(current) != _text(after):
        raise Aborted("An entry is no longer what this change left. Revert the later changes first, or edit it.")
    if not (before and after and current):
        return Edit(current, before and before.revised(now))
    restored = current.revised(
        now,
        content=before.content,
        description=(before if before.description != after.description else current).description,
        pinned=(before if before.pinned != after.pinned else current).pinned,
        sources=before.sources,
    )
    return Edit(current, restored.with_sources(_added(after.sources, current.sources)))


def _text(entry: Entry | None) -> tuple[str, str, str] | None:
    # With the place, since a later entry may have taken the same id.
    return (entry.session_id, entry.path, entry.content) if entry else None


def _added(earlier: Sources, later: Sources) -> Sources:
    return {fact: [new for new in sources if new not in earlier.get(fact, ())] for fact, sources in later.items()}
