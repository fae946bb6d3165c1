"""Takes the lines of expired facts out of their entries."""

from collections import defaultdict
from contextlib import suppress

from afterturn.access.stores import Store
from afterturn.db.database import Database
from afterturn.errors import NotFound
from afterturn.memory import writes
from afterturn.memory.fact import State
from afterturn.memory.queries import entries, facts
from afterturn.rpc.names import MEMORY_STORES

_FACTS_A_BATCH = 1000


async def expire_all(db: Database) -> None:
    while due := await facts.actors_with_due_facts(db, _FACTS_A_BATCH):
        for store_uid, store_id, actor_id in due:
            with suppress(NotFound):
                await expire(db, Store(store_uid, f"{MEMORY_STORES}/{store_id}"), actor_id)


async def expire(db: Database, store: Store, actor_id: str) -> None:
    """One change for all the actor's facts whose time has come, pinned ones too."""
    async with writes.locked(db, store, actor_id) as actor:
        by_entry: defaultdict[str, set[str]] = defaultdict(set)
        for fact_id, entry_id in await facts.due(actor):
            by_entry[entry_id].add(fact_id)
        revision = await writes.begin(actor, await entries.with_ids(actor, set(by_entry)))

        def edit() -> None:
            for entry_id, fact_ids in by_entry.items():
                ended = [revision.facts[fact_id] for fact_id in fact_ids]
                revision.remove_lines(entry_id, fact_ids)
                for fact in ended:
                    revision.set_fact(fact.but(state=State.EXPIRED, end_time=fact.expire_time))

        await writes.write(actor, revision, edit)
