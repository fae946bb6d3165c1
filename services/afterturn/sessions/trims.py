"""Pops and clears. Each leaves digests of what it removes, in the same transaction."""

from afterturn.db.database import Database, Row
from afterturn.sessions import replays
from afterturn.sessions.queries import items as queries
from afterturn.sessions.queries.items import SessionKey


async def pop(
    db: Database, key: SessionKey, request_id: str, expected: int | None, only_actor: str | None
) -> Row | None:
    async with db.transaction() as connection:
        session = await queries.lock_session(connection, key, only_actor)
        if session is None:
            return None
        if expected in (None, session["revision"]) and (
            seq := await queries.seq_to_pop(connection, session, request_id)
        ):
            await replays.note_removal(connection, session, seq - 1)
        return await queries.pop(connection, key, request_id, expected)


async def clear(db: Database, key: SessionKey, expected: int | None, only_actor: str | None) -> Row | None:
    async with db.transaction() as connection:
        session = await queries.lock_session(connection, key, only_actor)
        if session is None:
            return None
        if expected in (None, session["revision"]) and session["item_count"]:
            await replays.note_removal(connection, session, 0)
        return await queries.clear(connection, session, expected)
