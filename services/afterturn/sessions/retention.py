"""Deletes old receipts and, if asked to, idle sessions. Any number of replicas may do so at once."""

from datetime import timedelta

from pydantic import Field

from afterturn.db.database import Database
from afterturn.environment import Environment
from afterturn.sessions.queries import searching

_RECEIPT_AGE = timedelta(hours=24)

_OLD_RECEIPTS = [
    f"""DELETE FROM sessions.{table} WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM sessions.{table} WHERE {time} < now() - $1::interval LIMIT 5000 FOR UPDATE SKIP LOCKED))"""
    for table, time in (("append_receipts", "create_time"), ("pop_receipts", "pop_time"))
]

# Children first: a parent stays for as long as one of them does.
_IDLE_SESSIONS = """
    DELETE FROM sessions.sessions WHERE uid IN (
        SELECT idle.uid FROM sessions.stores store, LATERAL (
            SELECT uid FROM sessions.sessions s
            WHERE s.store_uid = store.uid AND s.last_activity_time < now() - $1::interval AND NOT EXISTS (
                SELECT FROM sessions.sessions child
                WHERE child.store_uid = s.store_uid AND child.parent_session_id = s.session_id)
            LIMIT 100 FOR UPDATE SKIP LOCKED) idle
        LIMIT 100)"""


class RetentionSettings(Environment):
    session_retention_days: float | None = Field(default=None, gt=0, le=36_525)


async def sweep(db: Database, settings: RetentionSettings) -> None:
    for statement in _OLD_RECEIPTS:
        await _until_done(db, statement, _RECEIPT_AGE)
    await searching.delete_unwanted_removals(db)
    if settings.session_retention_days:
        await _until_done(db, _IDLE_SESSIONS, timedelta(days=settings.session_retention_days))


async def _until_done(db: Database, statement: str, age: timedelta) -> None:
    while await db.execute(statement, age) != "DELETE 0":
        pass
