"""SQL for items. Writes are functions in the schema, so that each takes one round trip."""

from collections.abc import Sequence

from afterturn.db.database import Queryable, Row
from afterturn.limits import PAGE_BYTES
from afterturn.sessions.item_forms import NewItem

# Room in a page for an item's id, times and field names.
_ITEM_OVERHEAD_BYTES = 160


def page_sql(session_uid: str, condition: str, direction: str, limit: str) -> str:
    """Items with whether each `fits`. Sizes come from the row's header, so what does not fit is never read."""
    return f"""
        SELECT *, row_number() OVER so_far = 1 OR sum(size) OVER so_far <= {PAGE_BYTES} AS fits
        FROM (SELECT *, octet_length(data) + coalesce(octet_length(dedupe_key), 0) + {_ITEM_OVERHEAD_BYTES} AS size
              FROM sessions.items WHERE session_uid = {session_uid} AND {condition}
              ORDER BY seq {direction} LIMIT {limit}) candidates
        WINDOW so_far AS (ORDER BY seq {direction} ROWS UNBOUNDED PRECEDING)"""


def _list_sql(comparison: str, direction: str) -> str:
    page = page_sql("s.uid", f"seq {comparison} $3", direction, "$4")
    return f"""
        SELECT i.seq, CASE WHEN i.fits THEN i.data END, i.create_time, i.event_time, i.dedupe_key, s.uid
        FROM sessions.sessions s LEFT JOIN LATERAL ({page}) i ON true
        WHERE s.store_uid = $1 AND s.session_id = $2"""


_LIST = {True: _list_sql("<", "DESC"), False: _list_sql(">", "ASC")}


async def list_items(
    db: Queryable, store_uid: int, session_id: str, after_seq: int, descending: bool, limit: int
) -> list[Row]:
    """No row: no session. One with a NULL seq: no items. NULL data: the item is past the page's size."""
    return await db.fetch(_LIST[descending], store_uid, session_id, after_seq, limit)


async def items_between(db: Queryable, session_uid: int, first_seq: int, last_seq: int) -> list[Row]:
    return await db.fetch(
        """SELECT seq, data, create_time, event_time, dedupe_key FROM sessions.items
           WHERE session_uid = $1 AND seq BETWEEN $2 AND $3""",
        session_uid,
        first_seq,
        last_seq,
    )


async def append(
    db: Queryable, store_uid: int, session_id: str, items: Sequence[NewItem], request_id: str, expected: int | None
) -> Row | None:
    texts, event_times, dedupe_keys = zip(*items, strict=True)
    return await db.fetchrow(
        "SELECT * FROM sessions.append_items($1, $2, $3, $4, $5, $6, $7)",
        store_uid,
        session_id,
        texts,
        event_times if any(event_times) else None,
        dedupe_keys if any(dedupe_keys) else None,
        request_id or None,
        expected,
    )


async def pop(db: Queryable, store_uid: int, session_id: str, request_id: str, expected: int | None) -> Row | None:
    query = "SELECT * FROM sessions.pop_item($1, $2, $3, $4)"
    return await db.fetchrow(query, store_uid, session_id, request_id or None, expected)


async def clear(db: Queryable, store_uid: int, session_id: str, expected: int | None) -> Row | None:
    return await db.fetchrow("SELECT * FROM sessions.clear_items($1, $2, $3)", store_uid, session_id, expected)
