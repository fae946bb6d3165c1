"""SQL behind the feed that pipelines and Recall read."""

from collections.abc import AsyncIterator, Sequence

from afterturn.db.database import Queryable, Row
from afterturn.formats import session_filter
from afterturn.rpc.paging import Key
from afterturn.sessions.queries import filters
from afterturn.sessions.queries.items import page_sql
from afterturn.sessions.queries.replays import ORIGIN, ORIGIN_JOINS

_CONTEXT_ITEM_BYTES = 256 * 1024

# A promoted replica gives out uids and revisions again, but not at the same microsecond.
STAMP = "hashfloat8extended(date_part('epoch', last_activity_time), hashint8extended(uid, revision))"

_FEED_COLUMNS = f"i.seq, i.position, i.create_time, {ORIGIN}, r.message_id AS first_message_id"


async def horizon(db: Queryable) -> tuple[str, int]:
    """Which server answers, and the oldest transaction that may still commit.

    A promoted replica or a restored snapshot has the system identifier of the original and gives out transaction ids
    again. The time at which the server started tells them apart.
    """
    (row,) = await db.fetch(
        "SELECT extract(epoch FROM pg_postmaster_start_time())::text, pg_snapshot_xmin(pg_current_snapshot())"
    )
    return row[0], row[1]


async def forget_foreign_stamps(db: Queryable, store_uid: int) -> None:
    """Stamps restored from another cluster may lie in this one's future, and would be listed for ever."""
    await db.execute(
        """UPDATE sessions.sessions SET change_xid = pg_current_xact_id()
           WHERE store_uid = $1
             AND change_xid > (SELECT greatest(pg_current_xact_id(), pg_snapshot_xmax(pg_current_snapshot())))""",
        store_uid,
    )


async def changed_stores(db: Queryable, store_uids: Sequence[int], first_xid: int) -> dict[int, bool]:
    """For those that exist."""
    rows = await db.fetch(
        """SELECT uid, (SELECT change_xid >= $2::xid8 FROM sessions.sessions
                        WHERE store_uid = store.uid ORDER BY change_xid DESC LIMIT 1)
           FROM sessions.stores store WHERE uid = ANY($1)""",
        store_uids,
        first_xid,
    )
    return {uid: bool(changed or not first_xid) for uid, changed in rows}


async def changed_sessions(
    db: Queryable, store_uid: int, terms: list[session_filter.Term], after: Key, limit: int, *, with_copies: bool
) -> list[Row]:
    conditions, parameters = filters.to_sql(terms, first_parameter=5)
    return await db.fetch(
        f"""SELECT uid, session_id, actor_id, last_seq, copied_seq, last_activity_time, time_zone, change_xid,
                   item_count, {STAMP} AS stamp
            FROM sessions.sessions s
            WHERE store_uid = $1 AND (change_xid, uid) > ($2::xid8, $3)
              AND last_seq > {"0" if with_copies else "copied_seq"} {conditions}
            ORDER BY change_xid, uid LIMIT $4""",
        store_uid,
        *after,
        limit,
        *parameters,
    )


async def matching_session(db: Queryable, store_uid: int, uid: int, terms: list[session_filter.Term]) -> Row | None:
    conditions, parameters = filters.to_sql(terms, first_parameter=3)
    query = f"""SELECT *, {STAMP} AS stamp,
                       EXISTS (SELECT FROM sessions.trims WHERE session_uid = $1 AND store_uid = $2
                               AND compared_seq < s.last_seq) AS has_uncompared_trim
                FROM sessions.sessions s WHERE uid = $1 AND store_uid = $2 {conditions}"""
    return await db.fetchrow(query, uid, store_uid, *parameters)


async def items_after(db: Queryable, session_uid: int, after_seq: int, through_seq: int, limit: int) -> list[Row]:
    """`data` is NULL for the items past the page's size."""
    return await db.fetch(
        f"""SELECT {_FEED_COLUMNS}, CASE WHEN i.fits THEN i.data END AS data
            FROM ({page_sql("$1", "seq > $2 AND seq <= $3", "ASC", "$4")}) i {ORIGIN_JOINS}
            ORDER BY i.seq""",
        session_uid,
        after_seq,
        through_seq,
        limit,
    )


async def items_before(db: Queryable, session_uid: int, through_seq: int, limit: int) -> list[Row]:
    return await db.fetch(
        f"""SELECT {_FEED_COLUMNS}, i.data
            FROM (SELECT * FROM sessions.items WHERE session_uid = $1 AND seq <= $2 ORDER BY seq DESC LIMIT $3) i
                 {ORIGIN_JOINS}
            WHERE octet_length(i.data) <= {_CONTEXT_ITEM_BYTES} ORDER BY i.seq""",
        session_uid,
        through_seq,
        limit,
    )


async def last_item(db: Queryable, session_uid: int, through_seq: int) -> Row | None:
    return await db.fetchrow(
        """SELECT seq, position, create_time FROM sessions.items
           WHERE session_uid = $1 AND seq <= $2 ORDER BY seq DESC LIMIT 1""",
        session_uid,
        through_seq,
    )


async def texts_after(db: Queryable, session_uid: int, after_seq: int) -> AsyncIterator[list[Row]]:
    """All the later items, a page at a time."""
    query = f"SELECT seq, create_time, data FROM ({page_sql('$1', 'seq > $2', 'ASC', '1000')}) i WHERE fits"
    while rows := await db.fetch(query, session_uid, after_seq):
        yield rows
        after_seq = rows[-1]["seq"]


async def any_item_matches(db: Queryable, session_uid: int, after_seq: int, pattern: str) -> bool:
    query = "SELECT EXISTS (SELECT FROM sessions.items WHERE session_uid = $1 AND seq > $2 AND data ~ $3)"
    return bool(await db.fetchval(query, session_uid, after_seq, pattern))


async def existing_seqs(db: Queryable, session_uid: int, seqs: list[int]) -> list[int]:
    query = "SELECT seq FROM sessions.items WHERE session_uid = $1 AND seq = ANY($2) ORDER BY seq"
    return [row["seq"] for row in await db.fetch(query, session_uid, seqs)]
