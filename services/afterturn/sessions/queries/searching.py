"""SQL for searchable stores, and for what their index needs to know."""

from collections.abc import Sequence

from afterturn.access.stores import Store
from afterturn.db.database import Queryable, Row
from afterturn.rpc import names
from afterturn.sessions.queries.feed import STAMP
from afterturn.v1.session_feed_pb2 import Removal

_SEARCHABLE = "sessions.stores store WHERE searchable_time IS NOT NULL"
_REMOVALS_A_STORE = 2000


async def set_searchable(db: Queryable, store_uid: int, searchable: bool) -> Row | None:
    return await db.fetchrow(
        """UPDATE sessions.stores SET searchable_time = CASE WHEN $2 THEN coalesce(searchable_time, now()) END
           WHERE uid = $1 RETURNING *""",
        store_uid,
        searchable,
    )


async def searchable_stores(db: Queryable) -> list[Row]:
    return await db.fetch(f"SELECT uid, store_id, searchable_time FROM {_SEARCHABLE}")


async def is_searchable(db: Queryable, store: Store) -> bool:
    query = f"SELECT true FROM {_SEARCHABLE} AND uid = $1 AND store_id = $2"
    return bool(await db.fetchval(query, store.uid, *names.parse(store.name, names.SESSION_STORES)))


async def removals(db: Queryable) -> list[Row]:
    return await db.fetch(
        f"""SELECT removal.* FROM (SELECT uid FROM {_SEARCHABLE}) store, LATERAL (
                SELECT * FROM sessions.removals WHERE store_uid = store.uid LIMIT {_REMOVALS_A_STORE}) removal"""
    )


async def delete_removals(db: Queryable, handled: Sequence[Removal]) -> None:
    await db.execute(
        """DELETE FROM sessions.removals WHERE (store_uid, uid, session_uid) IN (
               SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]))""",
        *([getattr(removal, field) for removal in handled] for field in ("store_uid", "uid", "session_uid")),
    )


async def delete_unwanted_removals(db: Queryable) -> None:
    await db.execute(f"DELETE FROM sessions.removals WHERE store_uid NOT IN (SELECT uid FROM {_SEARCHABLE})")


async def describe_actor(db: Queryable, store: Store, actor_id: str, session_id: str, known_stamp: str) -> Row | None:
    """The arrays are NULL if the actor's `stamp` is the known one, or if it has no sessions."""
    of_actor = "FROM sessions.sessions WHERE store_uid = $1 AND actor_id = $3"
    return await db.fetchrow(
        f"""SELECT searchable_time, actor.stamp, named.*, every.*
            FROM sessions.stores
            CROSS JOIN (SELECT concat($1::bigint, ':', bit_xor({STAMP})) AS stamp {of_actor}) actor
            LEFT JOIN (SELECT uid AS session_uid, item_count {of_actor} AND session_id = $4) named ON true
            CROSS JOIN LATERAL (
                SELECT array_agg(uid) AS session_uids, array_agg({STAMP}) AS stamps,
                       array_agg(item_count) AS item_counts, array_agg(last_seq - item_count) AS removed_counts
                {of_actor} AND actor.stamp <> $5) every
            WHERE uid = $1 AND store_id = $2""",
        store.uid,
        *names.parse(store.name, names.SESSION_STORES),
        actor_id,
        session_id,
        known_stamp,
    )
