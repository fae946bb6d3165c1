"""SQL for the stores that are indexed."""

from collections.abc import Sequence
from datetime import datetime

from afterturn.db.database import Queryable, Row

_SESSIONS_A_DELETE = 200


async def every(db: Queryable) -> list[Row]:
    return await db.fetch("SELECT * FROM recall.stores")


async def add(db: Queryable, store_uid: int, name: str, enable_time: datetime) -> None:
    await db.execute(
        "INSERT INTO recall.stores (store_uid, name, enable_time) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        store_uid,
        name,
        enable_time,
    )


async def save_place(db: Queryable, store: Row, cursor: str, page_token: str) -> None:
    """Does nothing if another replica has moved on meanwhile."""
    await db.execute(
        """UPDATE recall.stores SET feed_cursor = $5, feed_page_token = $6
           WHERE (store_uid, enable_time, feed_cursor, feed_page_token) = ($1, $2, $3, $4)""",
        store["store_uid"],
        store["enable_time"],
        store["feed_cursor"],
        store["feed_page_token"],
        cursor,
        page_token,
    )


async def hold(db: Queryable, store: Row) -> bool:
    """Whether it is still indexed. If so it stays that way until commit."""
    query = "SELECT true FROM recall.stores WHERE store_uid = $1 AND enable_time = $2 AND NOT dropped FOR KEY SHARE"
    return bool(await db.fetchval(query, store["store_uid"], store["enable_time"]))


async def drop(db: Queryable, stores: Sequence[Row]) -> None:
    await db.execute(
        """UPDATE recall.stores SET dropped = true
           WHERE (store_uid, enable_time) IN (SELECT * FROM unnest($1::bigint[], $2::timestamptz[]))""",
        [store["store_uid"] for store in stores],
        [store["enable_time"] for store in stores],
    )


async def delete_some(db: Queryable, store_uid: int) -> None:
    """Deletes a dropped store in steps, so that no transaction is long."""
    outcome = await db.execute(
        f"""DELETE FROM recall.sessions WHERE store_uid = $1 AND session_uid = ANY (ARRAY(
                SELECT session_uid FROM recall.sessions
                WHERE store_uid = $1 AND (SELECT dropped FROM recall.stores WHERE store_uid = $1)
                LIMIT {_SESSIONS_A_DELETE} FOR UPDATE SKIP LOCKED))""",
        store_uid,
    )
    if outcome != f"DELETE {_SESSIONS_A_DELETE}":
        await db.execute("DELETE FROM recall.stores WHERE store_uid = $1 AND dropped", store_uid)
