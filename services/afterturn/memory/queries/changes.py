"""SQL for history."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import msgspec

from afterturn.access.stores import Store
from afterturn.db.database import Queryable, Row
from afterturn.limits import PAGE_BYTES
from afterturn.memory.change import Change
from afterturn.memory.queries.actors import LockedActor
from afterturn.rpc.paging import Page
from afterturn.v1.memory_pb2 import ListChangesRequest

_CHANGES = "memory.changes c JOIN memory.actors a ON a.uid = c.actor_uid"
_SUMMARY = """c.uid, actor_id, source_type, run, reverts, reverted, paths, create_time,
              entries_added, entries_updated, entries_deleted"""
_FILTERS = {
    "actor_id": "c.actor_uid = (SELECT uid FROM memory.actors WHERE store_uid = $1 AND actor_id = {})",
    "source_type": "source_type = {}",
    "path": "{} = ANY(paths)",
    "path_prefix": "EXISTS (SELECT FROM unnest(paths) path WHERE starts_with(path, {}))",
    "memory_entry_id": "entry_ids @> ARRAY[{}]",
}


def filters(request: ListChangesRequest) -> dict[str, Any]:
    return {name: value for name in _FILTERS if (value := getattr(request, name))}


async def page(db: Queryable, store: Store, filters: dict[str, Any], page: Page) -> list[Change]:
    """Newest first, without edits. Each combination of filters is its own statement, so that it gets its index."""
    conditions = "".join(" AND " + _FILTERS[name].format(f"${number}") for number, name in enumerate(filters, 4))
    rows = await db.fetch(
        f"SELECT {_SUMMARY} FROM {_CHANGES} WHERE c.store_uid = $1 AND c.uid < $2 {conditions} "
        "ORDER BY c.uid DESC LIMIT $3",
        store.uid,
        *page.after,
        page.limit,
        *filters.values(),
    )
    return [_change(row) for row in rows]


async def get(db: Queryable, store: Store, uid: int) -> Change | None:
    query = f"SELECT {_SUMMARY}, edits FROM {_CHANGES} WHERE c.store_uid = $1 AND c.uid = $2"
    row = await db.fetchrow(query, store.uid, uid)
    return _change(row) if row else None


async def of_run(db: Queryable, store: Store, actor_id: str, run: str) -> list[Change]:
    """Oldest first, with the edits of the first and of as many more as fit in a page."""
    rows = await db.fetch(
        f"""SELECT {_SUMMARY},
                   CASE WHEN row_number() OVER oldest_first = 1 OR sum(content_bytes) OVER oldest_first <= {PAGE_BYTES}
                        THEN edits ELSE '[]' END AS edits
            FROM {_CHANGES} WHERE a.store_uid = $1 AND actor_id = $2 AND run = $3
            WINDOW oldest_first AS (ORDER BY c.uid) ORDER BY c.uid""",
        store.uid,
        actor_id,
        run,
    )
    return [_change(row) for row in rows]


async def unreverted_uids(actor: LockedActor, run: str) -> list[int]:
    """The run's changes that have not been reverted, newest first."""
    query = "SELECT uid FROM memory.changes WHERE actor_uid = $1 AND run = $2 AND NOT reverted ORDER BY uid DESC"
    return [row["uid"] for row in await actor.connection.fetch(query, actor.uid, run)]


async def record(actor: LockedActor, change: Change, forgotten_sources: Sequence[bytes] = ()) -> int:
    """Returns the new change's uid."""
    uid: int = await actor.connection.fetchval(
        """WITH change AS (
               INSERT INTO memory.changes (store_uid, actor_uid, entry_ids, content_bytes, source_type, run, reverts,
                                           entries_added, entries_updated, entries_deleted, paths, edits, create_time)
               SELECT $1, $2, $3, $4, source_type, run, reverts,
                      entries_added, entries_updated, entries_deleted, paths, edits, create_time
               FROM jsonb_populate_record(NULL::memory.changes, $5) RETURNING uid),
           forgotten AS (INSERT INTO memory.forgotten_sources SELECT $2, unnest($6::bytea[]), uid FROM change)
           SELECT uid FROM change""",
        actor.store.uid,
        actor.uid,
        [edit.entry.entry_id for edit in change.edits],
        sum(len(side.content.encode()) for edit in change.edits for side in (edit.before, edit.after) if side),
        change,
        forgotten_sources,
    )
    return uid


async def mark_reverted(actor: LockedActor, uid: int) -> None:
    """Reverting a revert puts the change that it undid back in force, and so on down the chain."""
    await actor.connection.execute(
        """WITH RECURSIVE chain AS (
               SELECT uid, reverts, true AS reverted FROM memory.changes WHERE uid = $1
               UNION ALL
               SELECT c.uid, c.reverts, NOT chain.reverted FROM memory.changes c JOIN chain ON c.uid = chain.reverts)
           UPDATE memory.changes c SET reverted = chain.reverted FROM chain WHERE c.uid = chain.uid""",
        uid,
    )


async def delete_older_than(db: Queryable, age: timedelta, limit: int) -> int:
    """What a change made pipelines forget stays forgotten, unless the change was reverted."""
    count: int = await db.fetchval(
        """WITH deleted AS (
               DELETE FROM memory.changes WHERE uid = ANY(ARRAY(
                   SELECT uid FROM memory.changes WHERE create_time < now() - $1::interval
                   LIMIT $2 FOR UPDATE SKIP LOCKED))
               RETURNING uid, actor_uid, reverted),
           remembered AS (
               DELETE FROM memory.forgotten_sources f USING deleted
               WHERE deleted.reverted AND f.actor_uid = deleted.actor_uid AND f.change_uid = deleted.uid)
           SELECT count(*) FROM deleted""",
        age,
        limit,
    )
    return count


def _change(row: Row) -> Change:
    return msgspec.convert(dict(row), Change)
