"""SQL for the first items of sessions."""

from afterturn.db.database import Queryable, Row


async def first_items(db: Queryable, session_uids: list[int], count: int, max_bytes: int) -> list[Row]:
    """Each session's uid and the `texts` of as many of its first items as fit."""
    return await db.fetch(
        """SELECT uid, ARRAY(
               SELECT data FROM (SELECT seq, data, sum(octet_length(data)) OVER (ORDER BY seq) AS bytes
                                 FROM sessions.items WHERE session_uid = uid ORDER BY seq LIMIT $2) first
               WHERE bytes <= $3 ORDER BY seq) AS texts
           FROM unnest($1::bigint[]) AS uid""",
        session_uids,
        count,
        max_bytes,
    )
