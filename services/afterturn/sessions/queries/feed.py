"""SQL behind the feed that pipelines read."""

from afterturn.db.database import Queryable, Row
from afterturn.formats import session_filter
from afterturn.sessions.queries import filters
from afterturn.sessions.queries.items import page_sql

_CONTEXT_ITEM_BYTES = 256 * 1024

_FEED_COLUMNS = """i.seq, i.position, i.create_time, i.event_time,
    (SELECT c.create_time FROM sessions.cleared_items c
     WHERE c.session_uid = i.session_uid AND c.position = i.position AND c.hash = sessions.replay_hash(i.data)
    ) AS first_seen_time"""


async def horizon(db: Queryable) -> tuple[int, int]:
    """This cluster's identity, and the oldest transaction that may still commit."""
    (row,) = await db.fetch(
        "SELECT system_identifier, pg_snapshot_xmin(pg_current_snapshot()) FROM pg_control_system()"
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


async def changed_sessions(
    db: Queryable, store_uid: int, terms: list[session_filter.Term], after_xid: int, after_uid: int, limit: int
) -> list[Row]:
    conditions, parameters = filters.to_sql(terms, first_parameter=5)
    return await db.fetch(
        f"""SELECT uid, session_id, actor_id, last_seq, copied_seq, last_activity_time, change_xid
            FROM sessions.sessions s
            WHERE store_uid = $1 AND (change_xid, uid) > ($2::xid8, $3) AND last_seq > copied_seq {conditions}
            ORDER BY change_xid, uid LIMIT $4""",
        store_uid,
        after_xid,
        after_uid,
        limit,
        *parameters,
    )


async def matching_session(db: Queryable, store_uid: int, uid: int, terms: list[session_filter.Term]) -> Row | None:
    conditions, parameters = filters.to_sql(terms, first_parameter=3)
    query = f"SELECT * FROM sessions.sessions s WHERE uid = $1 AND store_uid = $2 {conditions}"
    return await db.fetchrow(query, uid, store_uid, *parameters)


async def items_after(db: Queryable, session_uid: int, after_seq: int, through_seq: int, limit: int) -> list[Row]:
    """`data` is NULL for the items past the page's size."""
    return await db.fetch(
        f"""SELECT {_FEED_COLUMNS}, CASE WHEN i.fits THEN i.data END AS data
            FROM ({page_sql("$1", "seq > $2 AND seq <= $3", "ASC", "$4")}) i""",
        session_uid,
        after_seq,
        through_seq,
        limit,
    )


async def items_before(db: Queryable, session_uid: int, through_seq: int, limit: int) -> list[Row]:
    return await db.fetch(
        f"""SELECT {_FEED_COLUMNS}, i.data
            FROM (SELECT * FROM sessions.items WHERE session_uid = $1 AND seq <= $2 ORDER BY seq DESC LIMIT $3) i
            WHERE octet_length(i.data) <= {_CONTEXT_ITEM_BYTES} ORDER BY seq""",
        session_uid,
        through_seq,
        limit,
    )
