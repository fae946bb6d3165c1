"""SQL for how far each session is indexed, and which ones are due to be read."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from afterturn.db.database import Queryable, Row
from afterturn.rpc.times import to_datetime
from afterturn.v1.session_feed_pb2 import FeedSession

_WITH_STORE = "s.*, (SELECT name FROM recall.stores WHERE store_uid = s.store_uid) AS store"


class Progress(NamedTuple):
    read_seq: int
    read_create_time: datetime | None
    read_count: int


async def note_changes(db: Queryable, store_uid: int, sessions: Sequence[FeedSession]) -> None:
    """Makes each due, unless it was read in just this state. An old session waits behind newer ones."""
    uids, stamps = [session.uid for session in sessions], [session.stamp for session in sessions]
    await db.execute(
        """UPDATE recall.sessions SET due_time = NULL WHERE store_uid = $1 AND due_time = 'epoch'
           AND (session_uid, stamp) IN (SELECT * FROM unnest($2::bigint[], $3::bigint[]))""",
        store_uid,
        uids,
        stamps,
    )
    await db.execute(
        """INSERT INTO recall.sessions AS s (store_uid, session_uid, actor_id, name, unread_count, due_time)
           SELECT store_uid, uid, actor_id, listed.name, item_count, active
           FROM recall.stores, unnest($2::bigint[], $3::text[], $4::text[], $5::bigint[], $6::bigint[],
                                      $7::timestamptz[]) AS listed (uid, actor_id, name, item_count, stamp, active)
           WHERE store_uid = $1 AND NOT dropped AND listed.stamp IS DISTINCT FROM (
               SELECT stamp FROM recall.sessions WHERE store_uid = $1 AND session_uid = listed.uid)
           ORDER BY uid
           ON CONFLICT (store_uid, session_uid) DO UPDATE
           SET unread_count = greatest(excluded.unread_count - s.read_count, 0),
               due_time = greatest(excluded.due_time, s.due_time + interval '1 microsecond')""",
        store_uid,
        uids,
        [session.actor_id for session in sessions],
        [session.name for session in sessions],
        [session.item_count for session in sessions],
        stamps,
        [to_datetime(session.last_activity_time) for session in sessions],
    )


async def make_due(db: Queryable, store_uid: int, session_uids: Sequence[int], lead: timedelta) -> None:
    """With a `lead` they go before whatever is appended within that time."""
    await db.execute(
        """UPDATE recall.sessions SET due_time = greatest(now() + $3, due_time + interval '1 microsecond')
           WHERE store_uid = $1 AND session_uid = ANY (ARRAY(
               SELECT session_uid FROM recall.sessions WHERE store_uid = $1 AND session_uid = ANY ($2)
               ORDER BY session_uid FOR NO KEY UPDATE))""",
        store_uid,
        session_uids,
        lead,
    )


async def doubt_all(db: Queryable, store_uid: int) -> None:
    """Makes every session due, behind all other work, until a listing shows that it has not changed."""
    await db.execute(
        "UPDATE recall.sessions SET due_time = 'epoch' WHERE store_uid = $1 AND due_time IS NULL", store_uid
    )


async def delete(db: Queryable, store_uid: int, session_uids: Sequence[int]) -> None:
    query = "DELETE FROM recall.sessions WHERE store_uid = $1 AND session_uid = ANY ($2)"
    await db.execute(query, store_uid, session_uids)


async def claim(db: Queryable, count: int, lease: timedelta) -> list[Row]:
    """Each with the name of its `store`."""
    return await db.fetch(
        f"""WITH due AS MATERIALIZED (
                SELECT store_uid, session_uid FROM recall.sessions WHERE due_time IS NOT NULL AND claim_end_time < now()
                ORDER BY due_time DESC LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED)
            UPDATE recall.sessions s SET claim_end_time = now() + $2 FROM due
            WHERE (s.store_uid, s.session_uid) = (due.store_uid, due.session_uid) RETURNING {_WITH_STORE}""",
        count,
        lease,
    )


async def of_actor(db: Queryable, store_uid: int, actor_id: str, session_uids: Sequence[int]) -> list[Row]:
    """Each with the name of its `store`."""
    return await db.fetch(
        f"""SELECT {_WITH_STORE} FROM recall.sessions s
            WHERE store_uid = $1 AND actor_id = $2 AND session_uid = ANY ($3)""",
        store_uid,
        actor_id,
        session_uids,
    )


async def advance(db: Queryable, before: Row, session: FeedSession, progress: Progress, *, finished: bool) -> bool:
    """False if someone else has moved it since `before`. It stays due if it was made due again meanwhile."""
    moved = await db.fetchval(
        """UPDATE recall.sessions
           SET actor_id = $6, name = $7, read_seq = $8, read_create_time = $9, read_count = $10,
               unread_count = greatest($11 - $10::bigint, 0), removed_count = $12, claim_end_time = 'epoch',
               stamp = CASE WHEN $14 THEN $13::bigint ELSE 0 END,
               due_time = CASE WHEN NOT $14 THEN least(due_time, now()) - interval '1 second'
                               WHEN due_time IS DISTINCT FROM $15 THEN due_time END
           WHERE (store_uid, session_uid, read_seq, removed_count, stamp) = ($1, $2, $3, $4, $5) RETURNING true""",
        before["store_uid"],
        before["session_uid"],
        before["read_seq"],
        before["removed_count"],
        before["stamp"],
        session.actor_id,
        session.name,
        *progress,
        session.item_count,
        session.last_seq - session.item_count,
        session.stamp,
        finished,
        before["due_time"],
    )
    return bool(moved)


async def unread_items(db: Queryable) -> int:
    query = "SELECT coalesce(sum(unread_count), 0)::bigint FROM recall.sessions WHERE due_time IS NOT NULL"
    return int(await db.fetchval(query))
