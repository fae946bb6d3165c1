"""Writing an actor's memory: under its lock, and always with a change in history."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import asynccontextmanager
from typing import TypeVar

from msgspec import structs

from afterturn.access.stores import Store
from afterturn.db.database import Database
from afterturn.memory.change import Change
from afterturn.memory.entry import AGENT, Entry
from afterturn.memory.queries import actors, changes, entries, facts, lines
from afterturn.memory.queries.actors import LockedActor
from afterturn.memory.revision import Delta, Revision

Result = TypeVar("Result")

# An append can alter an entry's last fact and the blanks after it. The line before those stays as it is.
LINES_FOR_AN_APPEND = 3
_INLINE_CHARS = 20_000


@asynccontextmanager
async def locked(db: Database, store: Store, actor_id: str) -> AsyncIterator[LockedActor]:
    async with db.transaction() as connection:
        yield await actors.lock(connection, store, actor_id)


async def begin(
    actor: LockedActor, stored: Sequence[Entry] = (), fact_ids: Collection[str] = (), *, last_lines: int | None = None
) -> Revision:
    """A revision of these entries and of some further facts."""
    by_id = {entry.entry_id: entry for entry in stored}
    their_lines, their_facts = await lines.current(
        actor.connection, actor.store.uid, actor.actor_id, list(by_id), last_lines
    )
    their_facts |= await facts.with_ids(actor, set(fact_ids) - their_facts.keys())
    return Revision(actor.now, by_id, their_lines, their_facts)


async def compute(work: Callable[[], Result], chars: int) -> Result:
    """Work on much text leaves the event loop. The rest must not queue for a thread while it holds an actor's lock."""
    return await asyncio.to_thread(work) if chars > _INLINE_CHARS else work()


async def write(actor: LockedActor, revision: Revision, edit: Callable[[], None], new_chars: int = 0) -> None:
    """A caller's own edit, as one change."""

    def edited() -> Delta:
        edit()
        return revision.take()

    chars = new_chars + sum(len(line.raw) for each in revision.lines.values() for line in each)
    delta = await compute(edited, chars)
    await save(actor, delta, Change.of(delta, actor.actor_id, AGENT, actor.now))


async def save(actor: LockedActor, delta: Delta, change: Change) -> Change:
    """Returns the change with its uid. A delta that only adds sources is stored without one."""
    if not (delta.is_a_change or change.reverts):
        await facts.save(actor, delta.facts)
        return change
    await entries.save(actor, delta.edits)
    uid = await changes.record(actor, change, delta)
    await lines.save(actor, delta, uid)
    revised_ids = {event.fact_id for event in delta.events if event.before != event.after}
    await facts.save(actor, [fact.but(change_uid=uid) if fact.id in revised_ids else fact for fact in delta.facts])
    return structs.replace(change, uid=uid)
