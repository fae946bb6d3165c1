"""Writing an actor's entries: under its lock, and always with a change in history."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from msgspec import structs

from afterturn.access.stores import Store
from afterturn.db.database import Database
from afterturn.errors import Aborted, AlreadyExists
from afterturn.memory.change import Change, undo
from afterturn.memory.entry import AGENT, Edit
from afterturn.memory.queries import actors, changes, entries
from afterturn.memory.queries.actors import LockedActor


@asynccontextmanager
async def locked(db: Database, store: Store, actor_id: str) -> AsyncIterator[LockedActor]:
    async with db.transaction() as connection:
        yield await actors.lock(connection, store, actor_id)


async def write(actor: LockedActor, edit: Edit) -> None:
    """A caller's own edit. Pipelines never bring back the facts that it removes."""
    await entries.save(actor, [edit])
    await changes.record(actor, Change.of([edit], AGENT, actor.now), list(edit.removed_sources()))


async def revert(actor: LockedActor, uid: int, *, spare_pinned: bool = False) -> Change | None:
    """Returns the new change, or None if an erasure or retention has removed the old one."""
    change = await changes.get(actor.connection, actor.store, uid)
    if not change:
        return None
    current = await entries.with_ids(actor, {edit.entry.entry_id for edit in change.edits})
    if spare_pinned and any(entry.pinned for entry in current.values()):
        raise Aborted("An entry has been pinned since. Unpin it, or revert its change by itself.")
    edits = [undo(edit, current.get(edit.entry.entry_id), actor.now) for edit in change.edits]
    await save_or_abort(actor, edits)
    await changes.mark_reverted(actor, uid)
    reversal = Change.of(edits, AGENT, actor.now, reverts=uid)
    return structs.replace(reversal, uid=await changes.record(actor, reversal))


async def save_or_abort(actor: LockedActor, edits: list[Edit]) -> None:
    """For edits that were worked out earlier, when the places of their new entries were free."""
    try:
        await entries.save(actor, edits)
    except AlreadyExists:
        raise Aborted("Another entry has since taken the path or id of one that this would create.") from None
