"""SQL for items. An append is a function in the schema, so that it takes one round trip."""

from typing import NamedTuple

from afterturn.db.database import Queryable, Row
from afterturn.limits import PAGE_BYTES
from afterturn.sessions.item_forms import NewItem

# Room in a page for an item's id, times and field names.
_ITEM_OVERHEAD_BYTES = 160

# The store's uid and the session's id.
SessionKey = tuple[int, str]


class Append(NamedTuple):
    session: SessionKey
    items: list[NewItem]
    request_id: str
    expected: int | None
    # If set, another actor's session counts as missing.
    only_actor: str | None = None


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
        SELECT i.seq, CASE WHEN i.fits THEN i.data END, i.create_time, i.event_time, i.dedupe_key,
               s.uid, s.revision, s.last_activity_time, s.actor_id
        FROM sessions.sessions s LEFT JOIN LATERAL ({page}) i ON true
        WHERE s.store_uid = $1 AND s.session_id = $2"""


_LIST = {True: _list_sql("<", "DESC"), False: _list_sql(">", "ASC")}


async def list_items(db: Queryable, session: SessionKey, after_seq: int, descending: bool, limit: int) -> list[Row]:
    """No row: no session. One with a NULL seq: no items. NULL data: the item is past the page's size."""
    return await db.fetch(_LIST[descending], *session, after_seq, limit)


async def items_between(db: Queryable, session_uid: int, first_seq: int, last_seq: int) -> list[Row]:
    return await db.fetch(
        """SELECT seq, data, create_time, event_time, dedupe_key FROM sessions.items
           WHERE session_uid = $1 AND seq BETWEEN $2 AND $3""",
        session_uid,
        first_seq,
        last_seq,
    )


async def versions(db: Queryable, sessions: list[SessionKey]) -> dict[int, Row]:
    rows = await db.fetch("SELECT * FROM sessions.versions($1, $2)", *zip(*sessions, strict=True))
    return {row["index"]: row for row in rows}


async def append(db: Queryable, appends: list[Append], *, wait: bool) -> dict[int, Row]:
    """Receipts by position. A missing session has none, nor has a locked one without `wait`."""
    texts, event_times, dedupe_keys = zip(*(item for each in appends for item in each.items), strict=True)
    actors = [each.only_actor for each in appends]
    rows = await db.fetch(
        """SELECT * FROM sessions.append_batch(
               $1, CASE WHEN $10::text[] IS NULL THEN $2::text[] ELSE sessions.lock_own($1, $2, $10, $9) END,
               $3, $4, $5, $6, $7, $8, $9)""",
        *zip(
            *((*each.session, each.request_id or None, each.expected, len(each.items)) for each in appends), strict=True
        ),
        texts,
        event_times if any(event_times) else None,
        dedupe_keys if any(dedupe_keys) else None,
        wait,
        actors if any(actors) else None,
    )
    return {row["index"]: row for row in rows}


async def pop(db: Queryable, session: SessionKey, request_id: str, expected: int | None) -> Row | None:
    return await db.fetchrow("SELECT * FROM sessions.pop_item($1, $2, $3, $4)", *session, request_id or None, expected)


async def actor_of(db: Queryable, session: SessionKey) -> str:
    query = "SELECT actor_id FROM sessions.sessions WHERE store_uid = $1 AND session_id = $2"
    return await db.fetchval(query, *session) or ""


async def lock_session(db: Queryable, session: SessionKey, only_actor: str | None) -> Row | None:
    return await db.fetchrow(
        """SELECT * FROM sessions.sessions WHERE store_uid = $1 AND session_id = $2
           AND actor_id = coalesce($3, actor_id) FOR NO KEY UPDATE""",
        *session,
        only_actor,
    )


async def seq_to_pop(db: Queryable, session: Row, request_id: str) -> int | None:
    """None if the session is empty or the request is a repeat."""
    seq: int | None = await db.fetchval(
        """SELECT seq FROM sessions.items WHERE session_uid = $1
             AND NOT EXISTS (SELECT FROM sessions.pop_receipts WHERE session_uid = $1 AND request_id = $2)
           ORDER BY seq DESC LIMIT 1""",
        session["uid"],
        request_id,
    )
    return seq


async def clear(db: Queryable, locked_session: Row, expected: int | None) -> Row | None:
    if expected not in (None, locked_session["revision"]):
        return await db.fetchrow("SELECT 'stale' AS outcome, $1::bigint AS revision", locked_session["revision"])
    return await db.fetchrow(
        """WITH gone AS (DELETE FROM sessions.items WHERE session_uid = $1)
           UPDATE sessions.sessions
           SET revision = revision + 1, item_count = 0,
               last_activity_time = greatest(clock_timestamp(), last_activity_time)
           WHERE uid = $1 RETURNING 'done' AS outcome, revision""",
        locked_session["uid"],
    )
