"""Reverts a change with a new one, or says what stands in the way."""

from functools import partial

from afterturn.errors import Aborted
from afterturn.memory import writes
from afterturn.memory.change import Change
from afterturn.memory.entry import AGENT, Edit
from afterturn.memory.messages import change_name
from afterturn.memory.queries import changes, entries, lines
from afterturn.memory.queries.actors import LockedActor
from afterturn.memory.undo import Overtaken, undo


async def revert(actor: LockedActor, uid: int, *, spare_pinned: bool = False) -> Change | None:
    """Returns the new change, or None if an erasure or retention has removed the old one."""
    change = await changes.get(actor.connection, actor.store, uid)
    if not change:
        return None
    entry_ids = [edit.entry.entry_id for edit in change.edits]
    current = await entries.with_ids(actor, set(entry_ids))
    if spare_pinned and (pinned := [entry.path for entry in current if entry.pinned]):
        raise Aborted(
            f"{pinned[0]} has been pinned since. Unpin it, or revert {change_name(actor.store, uid)} by itself."
        )
    events = await changes.events(actor, uid)
    revision = await writes.begin(actor, current, [event.fact_id for event in events])
    sides = await lines.sides(actor, entry_ids, uid)
    try:
        await writes.compute(partial(undo, revision, change, events, sides), change.shown_bytes)
        delta = await writes.compute(revision.take, change.shown_bytes)
        await _check_places_are_free(actor, delta.edits)
    except Overtaken as conflict:
        later = conflict.change_uid or await changes.latest_to(actor, conflict.entry_id)
        advice = f"Revert {change_name(actor.store, later)} first, or edit the entry." if later else "Edit the entry."
        raise Aborted(f"{conflict.path} {conflict.problem}. {advice}") from None
    # Taking back a pipeline's facts is no request to forget what was said.
    delta.spent_sources = {}
    await changes.mark_reverted(actor, uid)
    return await writes.save(actor, delta, Change.of(delta, actor.actor_id, AGENT, actor.now, reverts=uid))


async def _check_places_are_free(actor: LockedActor, edits: list[Edit]) -> None:
    leaving = {edit.entry.entry_id for edit in edits if not edit.after}
    for entry in (edit.entry for edit in edits if not edit.before):
        holder = await entries.at_path(actor, entry.path, entry.session_id)
        holder = holder or await entries.get(actor.connection, actor.store, entry.entry_id)
        if holder and holder.entry_id not in leaving:
            raise Overtaken(entry.path, "has had its place taken", entry_id=holder.entry_id)
