"""SQL for facts."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec
from msgspec import structs

from afterturn.access.stores import Store
from afterturn.db.database import Queryable, Row
from afterturn.errors import Aborted
from afterturn.memory.fact import Fact
from afterturn.memory.queries.actors import LockedActor
from afterturn.rpc.paging import FIRST_TIME, Page

COLUMNS = ", ".join(Fact.__struct_fields__)
IS_DUE = "state = 'CURRENT' AND expire_time <= now()"
FIRST_KEY = (FIRST_TIME, 0)

# Callers see a fact as expired from its time on, before its line is removed. If its successor was since merged into
# another fact, they are pointed at that one.
_SHOWN_AS = {
    "state": f"CASE WHEN {IS_DUE} THEN 'EXPIRED' ELSE state END",
    "end_time": f"CASE WHEN {IS_DUE} THEN expire_time ELSE end_time END",
    "successor_id": """coalesce((SELECT s.successor_id FROM memory.facts s
                                 WHERE s.store_uid = f.store_uid AND s.id = f.successor_id AND s.state = 'MERGED'
                                   AND s.actor_uid + 0 = f.actor_uid),
                                successor_id)""",
}
_SHOWN = f"""(SELECT store_uid, actor_uid, uid, stated_time,
                     {", ".join(f"{_SHOWN_AS.get(name, name)} AS {name}" for name in Fact.__struct_fields__)}
              FROM memory.facts f WHERE state IN ('CURRENT', 'SUPERSEDED', 'EXPIRED')) shown"""
_ACTOR = "(SELECT uid FROM memory.actors WHERE store_uid = $1 AND actor_id = $2)"
_WRITTEN = (*Fact.__struct_fields__, "stated_time")
_ROWS_A_STATEMENT = 5000


class ListedFact(NamedTuple):
    fact: Fact
    # Its place in the order of the listing.
    key: tuple[object, ...]


def from_row(row: Row) -> Fact:
    return msgspec.convert(dict(row), Fact)


async def get(db: Queryable, store: Store, fact_id: str) -> tuple[str, Fact] | None:
    """Its actor's id, and the fact as callers see it."""
    row = await db.fetchrow(
        f"""SELECT shown.*, actor_id FROM {_SHOWN} JOIN memory.actors a ON a.uid = actor_uid
            WHERE shown.store_uid = $1 AND id = $2""",
        store.uid,
        fact_id,
    )
    return (row["actor_id"], from_row(row)) if row else None


async def of_actor(
    db: Queryable,
    store: Store,
    actor_id: str,
    page: Page,
    *,
    show_past: bool,
    as_of: datetime | None,
    successor_id: str | None,
) -> list[ListedFact]:
    rows = await db.fetch(
        f"""SELECT * FROM {_SHOWN} WHERE actor_uid = {_ACTOR} AND (stated_time, uid) > ($3, $4)
            AND stated_time <= coalesce($7::timestamptz, 'infinity')
            AND ($6 OR coalesce(least(end_time, expire_time) > $7, state = 'CURRENT'))
            AND ($8::text IS NULL OR successor_id = $8)
            ORDER BY stated_time, uid LIMIT $5""",
        store.uid,
        actor_id,
        *page.after,
        page.limit,
        show_past,
        as_of,
        successor_id,
    )
    return [ListedFact(from_row(row), (row["stated_time"], row["uid"])) for row in rows]


async def of_entry(db: Queryable, store: Store, actor_id: str, entry_id: str, page: Page) -> list[ListedFact]:
    rows = await db.fetch(
        f"""SELECT f.* FROM memory.lines l, LATERAL (
                SELECT * FROM {_SHOWN} WHERE store_uid = $1 AND id = fact_id AND state = 'CURRENT' LIMIT 1) f
            WHERE l.actor_uid = {_ACTOR} AND l.entry_id = $3 AND removed_by IS NULL AND l.position > $4
            ORDER BY l.position LIMIT $5""",
        store.uid,
        actor_id,
        entry_id,
        *page.after,
        page.limit,
    )
    return [ListedFact(from_row(row), (row["position"],)) for row in rows]


async def with_ids(actor: LockedActor, ids: Collection[str]) -> dict[str, Fact]:
    """In any state, and never another actor's."""
    if not ids:
        return {}
    query = f"SELECT {COLUMNS} FROM memory.facts WHERE store_uid = $1 AND actor_uid + 0 = $2 AND id = ANY($3)"
    rows = await actor.connection.fetch(query, actor.store.uid, actor.uid, list(ids))
    return {row["id"]: from_row(row) for row in rows}


async def taken_ids(actor: LockedActor, ids: Collection[str]) -> set[str]:
    """By any actor in the store."""
    query = "SELECT id FROM memory.facts WHERE store_uid = $1 AND id = ANY($2)"
    return {row["id"] for row in await actor.connection.fetch(query, actor.store.uid, list(ids))}


async def due(actor: LockedActor) -> list[Row]:
    return await actor.connection.fetch(
        "SELECT id, entry_id FROM memory.facts WHERE state = 'CURRENT' AND expire_time <= $2 AND actor_uid + 0 = $1",
        actor.uid,
        actor.now,
    )


async def actors_with_due_facts(db: Queryable, limit: int) -> list[Row]:
    return await db.fetch(
        f"""SELECT store_uid, store_id, actor_id FROM memory.actors a JOIN memory.stores s ON s.uid = store_uid
            WHERE a.uid IN (SELECT actor_uid FROM memory.facts WHERE {IS_DUE} ORDER BY expire_time LIMIT $1)""",
        limit,
    )


async def save(actor: LockedActor, facts: Sequence[Fact]) -> None:
    columns = ", ".join(_WRITTEN)
    query = f"""
        INSERT INTO memory.facts AS f (store_uid, actor_uid, version, {columns})
        SELECT $1, $2, $3, {columns} FROM jsonb_populate_recordset(NULL::memory.facts, $4)
        ON CONFLICT (store_uid, id) DO UPDATE
        SET (version, {columns}) = ($3, {", ".join(f"excluded.{name}" for name in _WRITTEN)}),
            seems_standing = CASE WHEN f.text = excluded.text THEN f.seems_standing END
        WHERE f.actor_uid = $2 RETURNING true"""
    for start in range(0, len(facts), _ROWS_A_STATEMENT):
        batch = facts[start : start + _ROWS_A_STATEMENT]
        rows = [structs.asdict(fact) | {"stated_time": fact.stated_time} for fact in batch]
        written = await actor.connection.fetch(query, actor.store.uid, actor.uid, actor.version, rows)
        # Or else a line of this actor's entry would stand for the other's fact.
        if len(written) < len(rows):
            raise Aborted(f"A fact's id has just been taken in {actor.store.name}. Nothing was stored; try again.")
