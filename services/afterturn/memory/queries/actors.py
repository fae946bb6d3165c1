"""SQL for actors."""

from dataclasses import dataclass
from datetime import datetime

import asyncpg

from afterturn.access.stores import Store
from afterturn.db.database import Connection, Queryable, Row
from afterturn.db.matching import contains
from afterturn.errors import NotFound
from afterturn.rpc.paging import Key


@dataclass(frozen=True, slots=True)
class LockedActor:
    """An actor whose memory only this transaction can write."""

    connection: Connection
    store: Store
    actor_id: str
    uid: int
    version: int
    erase_time: datetime | None
    now: datetime


async def lock(connection: Connection, store: Store, actor_id: str) -> LockedActor:
    """Creates the actor if need be, and moves its version."""
    try:
        (row,) = await connection.fetch(
            """INSERT INTO memory.actors AS a (store_uid, actor_id, write_time) VALUES ($1, $2, clock_timestamp())
               ON CONFLICT ON CONSTRAINT actor_is_unique
               DO UPDATE SET version = a.version + 1, write_time = clock_timestamp()
               RETURNING uid, version, erase_time, write_time""",
            store.uid,
            actor_id,
        )
    except asyncpg.ForeignKeyViolationError:
        raise NotFound(f"{store.name} has just been deleted.") from None
    return LockedActor(connection, store, actor_id, *row)


async def page(db: Queryable, store: Store, id_part: str, after_id: str, limit: int, *, show_past: bool) -> list[Row]:
    return await db.fetch(
        f"""SELECT actor_id, entry_count, update_time
           FROM memory.actors a, LATERAL (SELECT count(*) AS entry_count, max(update_time) AS update_time
                                          FROM memory.entries WHERE actor_uid = a.uid) e
           WHERE store_uid = $1 AND actor_id > $2 AND {contains("actor_id", "$5")}
             AND (entry_count > 0 OR $4 AND EXISTS (
                 SELECT FROM memory.facts WHERE actor_uid = a.uid AND state IN ('SUPERSEDED', 'EXPIRED') OFFSET 0))
           ORDER BY actor_id LIMIT $3""",
        store.uid,
        after_id,
        limit,
        show_past,
        id_part,
    )


async def proposals(db: Queryable, store: Store, actor_id: str, after: Key, limit: int) -> list[Row]:
    """A dry run's changes, as its window 0, and each window's rejected facts."""
    return await db.fetch(
        """SELECT held.* FROM memory.actors a, LATERAL (
               SELECT run, 0 AS window_number, preview, '{}'::bytea[] AS facts
               FROM memory.proposals WHERE actor_uid = a.uid
               UNION ALL SELECT run, window_number, '[]', facts FROM memory.rejected_facts WHERE actor_uid = a.uid) held
           WHERE store_uid = $1 AND actor_id = $2 AND (run, window_number) > ($3, $4::bigint)
           ORDER BY run, window_number LIMIT $5""",
        store.uid,
        actor_id,
        *after,
        limit,
    )


async def holds_anything(actor: LockedActor) -> bool:
    tables = ("entries", "facts", "changes", "proposals", "rejected_facts")
    any_row = " OR ".join(f"EXISTS (SELECT FROM memory.{table} WHERE actor_uid = $1 OFFSET 0)" for table in tables)
    return bool(await actor.connection.fetchval(f"SELECT {any_row}", actor.uid))


async def erase(actor: LockedActor) -> None:
    """Leaves the time, counts, checkpoints, and hashes by which a replayed message is known."""
    await actor.connection.execute(
        """WITH entries AS (DELETE FROM memory.entries WHERE actor_uid = $1 RETURNING store_uid, md5(path)),
                paths AS (INSERT INTO memory.paths_to_count SELECT * FROM entries),
                lines AS (DELETE FROM memory.lines WHERE actor_uid = $1),
                facts AS (DELETE FROM memory.facts WHERE actor_uid = $1),
                embeddings AS (DELETE FROM memory.embeddings WHERE actor_uid = $1),
                events AS (DELETE FROM memory.fact_events WHERE actor_uid = $1),
                rejected AS (DELETE FROM memory.rejected_facts WHERE actor_uid = $1),
                changes AS (DELETE FROM memory.changes WHERE actor_uid = $1),
                proposals AS (DELETE FROM memory.proposals WHERE actor_uid = $1),
                spent AS (DELETE FROM memory.spent_sources WHERE actor_uid = $1),
                seen AS (DELETE FROM memory.seen_messages WHERE actor_uid = $1 RETURNING fingerprint),
                erased AS (INSERT INTO memory.erased_messages SELECT $1, fingerprint FROM seen ON CONFLICT DO NOTHING)
           UPDATE memory.actors SET erase_time = $2 WHERE uid = $1""",
        actor.uid,
        actor.now,
    )
