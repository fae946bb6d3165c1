"""SQL for history."""

from datetime import timedelta
from typing import Any

import msgspec
from msgspec import structs

from afterturn.access.stores import Store
from afterturn.db.database import Queryable, Row
from afterturn.limits import PAGE_BYTES
from afterturn.memory.change import FACTS_SHOWN, Change
from afterturn.memory.fact import FactEvent
from afterturn.memory.queries import embeddings, lines
from afterturn.memory.queries.actors import LockedActor
from afterturn.memory.revision import Delta
from afterturn.rpc.paging import Page
from afterturn.v1.memory_pb2 import ListChangesRequest

_CHANGES = "memory.changes c JOIN memory.actors a ON a.uid = c.actor_uid"
_SUMMARY = """c.uid, actor_id, source_type, run, reverts, reverted, paths, create_time,
              entries_added, entries_updated, entries_deleted"""
_EDITED_ENTRY = """(coalesce(edit #>> '{after,entry_id}', edit #>> '{before,entry_id}') COLLATE "C")"""
_DETAILS = f"""
    (SELECT coalesce(json_agg(json_build_object(
                'before', nullif(edit -> 'before', 'null') || jsonb_build_object('content', contents.before),
                'after', nullif(edit -> 'after', 'null') || jsonb_build_object('content', contents.after)
            ) ORDER BY number), '[]')
     FROM jsonb_array_elements(c.edits) WITH ORDINALITY edits (edit, number), LATERAL (
         SELECT coalesce(string_agg(raw, E'\\n' ORDER BY position) FILTER (WHERE before), '') AS before,
                coalesce(string_agg(raw, E'\\n' ORDER BY position) FILTER (WHERE after), '') AS after
         FROM ({lines.around_change("c.actor_uid", _EDITED_ENTRY, "c.uid")}) lines) contents) AS edits,
    (SELECT coalesce(json_agg(event ORDER BY number), '[]') FROM memory.fact_events
     WHERE actor_uid = c.actor_uid AND change_uid = c.uid AND number < {FACTS_SHOWN}) AS events"""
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
    query = f"SELECT {_SUMMARY}, {_DETAILS} FROM {_CHANGES} WHERE c.store_uid = $1 AND c.uid = $2"
    row = await db.fetchrow(query, store.uid, uid)
    return _change(row) if row else None


async def of_run(db: Queryable, store: Store, actor_id: str, run: str) -> list[Change]:
    """Oldest first, with the details of the first and of as many more as fit in a page."""
    rows = await db.fetch(
        f"""SELECT {_SUMMARY}, coalesce(details.edits, '[]') AS edits, coalesce(events, '[]') AS events
            FROM (SELECT c.*, actor_id,
                         row_number() OVER so_far = 1 OR sum(shown_bytes) OVER so_far <= {PAGE_BYTES} AS fits
                  FROM {_CHANGES} WHERE a.store_uid = $1 AND actor_id = $2 AND run = $3
                  WINDOW so_far AS (ORDER BY c.uid)) c
            LEFT JOIN LATERAL (SELECT {_DETAILS} WHERE fits OFFSET 0) details ON true
            ORDER BY c.uid""",
        store.uid,
        actor_id,
        run,
    )
    return [_change(row) for row in rows]


async def events(actor: LockedActor, uid: int) -> list[FactEvent]:
    query = "SELECT event FROM memory.fact_events WHERE actor_uid = $1 AND change_uid = $2 ORDER BY number"
    return [msgspec.convert(event, FactEvent) for (event,) in await actor.connection.fetch(query, actor.uid, uid)]


async def latest_to(actor: LockedActor, entry_id: str) -> int | None:
    query = "SELECT max(uid) FROM memory.changes WHERE actor_uid = $1 AND entry_ids @> ARRAY[$2]"
    uid: int | None = await actor.connection.fetchval(query, actor.uid, entry_id)
    return uid


async def unreverted_uids(actor: LockedActor, run: str) -> list[int]:
    """The run's changes that have not been reverted, newest first."""
    query = "SELECT uid FROM memory.changes WHERE actor_uid = $1 AND run = $2 AND NOT reverted ORDER BY uid DESC"
    return [row["uid"] for row in await actor.connection.fetch(query, actor.uid, run)]


async def record(actor: LockedActor, change: Change, delta: Delta) -> int:
    """Also queues what it wrote for embedding. Returns the new change's uid."""
    uid: int = await actor.connection.fetchval(
        f"""WITH change AS (
               INSERT INTO memory.changes (store_uid, actor_uid, version, entry_ids, shown_bytes, source_type, run,
                   reverts, entries_added, entries_updated, entries_deleted, paths, edits, create_time)
               SELECT $1, $2, $3, $4, $5, source_type, run,
                   reverts, entries_added, entries_updated, entries_deleted, paths, edits, create_time
               FROM jsonb_populate_record(NULL::memory.changes, $6) RETURNING uid),
           events AS (
               INSERT INTO memory.fact_events
               SELECT $2, uid, number - 1, event::jsonb
               FROM change, unnest($7::text[]) WITH ORDINALITY e (event, number)),
           spent AS (
               INSERT INTO memory.spent_sources (actor_uid, change_uid, fingerprint, forgotten)
               SELECT $2, uid, s.* FROM change, unnest($8::bytea[], $9::boolean[]) s),
           queued AS ({embeddings.queue("$2", "$10")})
           SELECT uid FROM change""",
        actor.store.uid,
        actor.uid,
        actor.version,
        [edit.entry.entry_id for edit in change.edits],
        change.shown_bytes,
        structs.replace(change, edits=[edit.without_contents() for edit in change.edits], events=[]),
        [msgspec.json.encode(event).decode() for event in delta.events],
        list(delta.spent_sources),
        list(delta.spent_sources.values()),
        embeddings.owners_in(delta),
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
    """Takes the lines and deleted facts that only those changes held. Oldest first, which the search cache relies on.

    What a change made pipelines forget stays forgotten, unless the change was reverted.
    """
    count: int = await db.fetchval(
        """WITH deleted AS (
               DELETE FROM memory.changes WHERE uid = ANY(ARRAY(
                   SELECT uid FROM memory.changes WHERE create_time < now() - $1::interval
                   ORDER BY create_time LIMIT $2 FOR UPDATE SKIP LOCKED))
               RETURNING uid, store_uid, actor_uid, reverted, entry_ids),
           lines AS (
               DELETE FROM memory.lines l USING deleted, unnest(entry_ids) id
               WHERE l.actor_uid = deleted.actor_uid AND entry_id = id COLLATE "C" AND removed_by = deleted.uid),
           events AS (
               DELETE FROM memory.fact_events e USING deleted
               WHERE e.actor_uid = deleted.actor_uid AND change_uid = deleted.uid
               RETURNING store_uid, change_uid, event ->> 'fact_id' AS id),
           facts AS (
               DELETE FROM memory.facts f USING events
               WHERE f.store_uid = events.store_uid AND f.id = events.id COLLATE "C"
                 AND f.change_uid = events.change_uid AND state IN ('MERGED', 'RETRACTED', 'DELETED')),
           remembered AS (
               DELETE FROM memory.spent_sources s USING deleted
               WHERE deleted.reverted AND s.actor_uid = deleted.actor_uid AND s.change_uid = deleted.uid)
           SELECT count(*) FROM deleted""",
        age,
        limit,
    )
    return count


def _change(row: Row) -> Change:
    return msgspec.convert(dict(row), Change)
