"""SQL for entries. Their contents are written by `lines`."""

from collections.abc import Sequence

import asyncpg
import msgspec
from msgspec import structs

from afterturn.access.stores import Store
from afterturn.db.database import Queryable, Row
from afterturn.errors import AlreadyExists
from afterturn.limits import MIB, PAGE_BYTES
from afterturn.memory.entry import Edit, Entry
from afterturn.memory.queries.actors import LockedActor
from afterturn.rpc.paging import FIRST_TIME, Key, Page
from afterturn.v1.memory_ledger_pb2 import EntryPlace, ReadEntriesRequest

_ENTRIES = "memory.entries e JOIN memory.actors a ON a.uid = e.actor_uid"
_STORED = "entry_id, path, session_id, description, pinned, source_type, etag, create_time, update_time"
_CONTENT = """(SELECT coalesce(string_agg(raw, E'\\n' ORDER BY position), '') FROM memory.lines l
               WHERE l.actor_uid = e.actor_uid AND l.entry_id = e.entry_id AND removed_by IS NULL) AS content"""
_SELECT = f"SELECT {_STORED}, actor_id, {_CONTENT} FROM {_ENTRIES}"
_ACTOR = "(SELECT uid FROM memory.actors WHERE store_uid = $1 AND actor_id = $2)"
_UNDER_PREFIX = f"""actor_uid = {_ACTOR} AND session_id = wanted.session_id AND starts_with(path, wanted.path)
    AND left(path, 200) >= left(wanted.path, 200) COLLATE "C"
    AND left(path, 200) <= (left(wanted.path, 200) || chr(1114111)) COLLATE "C" """
_OVERSIZED_BYTES = 8 * MIB

FIRST_KEY = (FIRST_TIME, "")


def page_key(entry: Entry) -> Key:
    return entry.create_time, entry.entry_id


async def get(db: Queryable, store: Store, entry_id: str) -> Entry | None:
    row = await db.fetchrow(f"{_SELECT} WHERE e.store_uid = $1 AND entry_id = $2", store.uid, entry_id)
    return _entry(row) if row else None


async def actor_and_etag(db: Queryable, store: Store, entry_id: str) -> Row | None:
    query = f"SELECT actor_id, etag FROM {_ENTRIES} WHERE e.store_uid = $1 AND entry_id = $2"
    return await db.fetchrow(query, store.uid, entry_id)


async def page(
    db: Queryable,
    store: Store,
    actor_id: str,
    page: Page,
    *,
    path: str,
    path_prefix: str,
    session_id: str,
    content: bool,
) -> list[Entry]:
    """Oldest first. Stops after the first entry that overflows the page."""
    listed = f"""SELECT * FROM memory.entries
                 WHERE actor_uid = {_ACTOR} AND $3 IN ('', path) AND starts_with(path, $4)
                   AND $5 IN ('', session_id) AND (create_time, entry_id) > ($6, $7)
                 ORDER BY create_time, entry_id LIMIT $8"""
    query = _within_a_page(listed, order="create_time, entry_id", content=content)
    rows = await db.fetch(query, store.uid, actor_id, path, path_prefix, session_id, *page.after, page.limit)
    return [_entry(row) for row in rows]


async def found(db: Queryable, store: Store, actor_id: str, ids: Sequence[str], *, content: bool) -> dict[str, Entry]:
    """Those that the actor still has, by id and in this order, up to the first that overflows a page."""
    hits = f"""SELECT e.*, rank FROM unnest($3::text[]) WITH ORDINALITY hits (id, rank), LATERAL (
                   SELECT * FROM memory.entries WHERE store_uid = $1 AND entry_id = id COLLATE "C" LIMIT 1) e
               WHERE actor_uid = {_ACTOR}"""
    rows = await db.fetch(_within_a_page(hits, order="rank", content=content), store.uid, actor_id, ids)
    return {row["entry_id"]: _entry(row) for row in rows}


async def for_window(db: Queryable, store: Store, request: ReadEntriesRequest, ids: Sequence[str]) -> list[Entry]:
    """Each kind that the request asks for comes from an index of its own."""
    rows = await db.fetch(
        f"""{_SELECT} WHERE actor_uid + 0 = {_ACTOR} AND e.uid = ANY(ARRAY(
                SELECT (SELECT uid FROM memory.entries WHERE store_uid = $1 AND entry_id = id COLLATE "C")
                FROM unnest($3::text[]) id
                UNION ALL
                SELECT (SELECT uid FROM memory.entries WHERE actor_uid = {_ACTOR}
                        AND md5(path) = md5(wanted.path) COLLATE "C" AND session_id = wanted.session_id COLLATE "C")
                FROM unnest($4::text[], $5::text[]) wanted (path, session_id)
                UNION ALL
                SELECT (SELECT max(uid + 0) FROM memory.entries WHERE {_UNDER_PREFIX})
                FROM unnest($6::text[], $7::text[]) wanted (path, session_id)
                UNION ALL
                SELECT uid FROM (SELECT uid, sum(content_bytes) OVER (ORDER BY version DESC, uid) AS bytes
                                 FROM memory.entries
                                 WHERE actor_uid = {_ACTOR} AND content_chars > $8 AND NOT pinned) oversized
                WHERE bytes <= {_OVERSIZED_BYTES}))
            ORDER BY create_time, entry_id""",
        store.uid,
        request.actor_id,
        ids,
        *_as_columns(request.places),
        *_as_columns(request.prefixes),
        request.longer_than or None,
    )
    return [_entry(row) for row in rows]


async def places_under(db: Queryable, store: Store, actor_id: str, prefixes: Sequence[EntryPlace]) -> list[EntryPlace]:
    rows = await db.fetch(
        f"""SELECT taken.* FROM unnest($3::text[], $4::text[]) wanted (path, session_id),
                LATERAL (SELECT path, session_id FROM memory.entries WHERE {_UNDER_PREFIX}) taken""",
        store.uid,
        actor_id,
        *_as_columns(prefixes),
    )
    return [EntryPlace(**row) for row in map(dict, rows)]


async def at_path(actor: LockedActor, path: str, session_id: str) -> Entry | None:
    query = f"{_SELECT} WHERE actor_uid = $1 AND md5(path) = md5($2) AND path = $2 AND session_id = $3"
    row = await actor.connection.fetchrow(query, actor.uid, path, session_id)
    return _entry(row) if row else None


async def with_ids(actor: LockedActor, entry_ids: set[str]) -> list[Entry]:
    """Never another actor's."""
    if not entry_ids:
        return []
    query = f"{_SELECT} WHERE e.store_uid = $1 AND actor_uid + 0 = $2 AND entry_id = ANY($3)"
    return [_entry(row) for row in await actor.connection.fetch(query, actor.store.uid, actor.uid, list(entry_ids))]


async def save(actor: LockedActor, edits: Sequence[Edit]) -> None:
    """Makes the table show each edit's `after`. Deletes go first, since they may free a path."""
    if deleted := [edit.entry.entry_id for edit in edits if not edit.after]:
        query = _recounting("DELETE FROM memory.entries WHERE store_uid = $1 AND entry_id = ANY($2)")
        await actor.connection.execute(query, actor.store.uid, deleted)
    if updated := [_row(edit.after) for edit in edits if edit.before and edit.after]:
        await _update(actor, updated)
    if created := [_row(edit.entry) for edit in edits if not edit.before]:
        await _insert(actor, created)


async def _update(actor: LockedActor, rows: list[dict[str, object]]) -> None:
    await actor.connection.executemany(
        """UPDATE memory.entries
           SET (version, description, pinned, etag, update_time, content_bytes, content_chars) = (
               SELECT $3::bigint, description, pinned, etag, update_time, content_bytes, content_chars
               FROM jsonb_populate_record(NULL::memory.entries, $4))
           WHERE store_uid = $1 AND entry_id = $2""",
        [(actor.store.uid, row["entry_id"], actor.version, row) for row in rows],
    )


async def _insert(actor: LockedActor, rows: list[dict[str, object]]) -> None:
    columns = f"{_STORED}, content_bytes, content_chars"
    insert = f"""INSERT INTO memory.entries (store_uid, actor_uid, version, {columns})
                 SELECT $1, $2, $3, {columns} FROM jsonb_populate_recordset(NULL::memory.entries, $4)"""
    try:
        await actor.connection.execute(_recounting(insert), actor.store.uid, actor.uid, actor.version, rows)
    except asyncpg.UniqueViolationError as error:
        taken = "id" if error.constraint_name == "entry_id_is_unique" else "actor_id, session_id and path"
        raise AlreadyExists(f"{actor.store.name} already has an entry with this {taken}.") from None


def _recounting(statement: str) -> str:
    return f"""WITH written AS ({statement} RETURNING store_uid, md5(path))
               INSERT INTO memory.paths_to_count SELECT * FROM written"""


def _within_a_page(query: str, *, order: str, content: bool) -> str:
    # A hundred entries can hold 100 MiB, of which a page needs only the first few.
    size = "content_bytes" if content else "0"
    return f"""SELECT {_STORED}, $2::text AS actor_id {f", {_CONTENT}" if content else ""}
               FROM (SELECT *, sum({size}) OVER (ORDER BY {order}) AS bytes FROM ({query}) listed) e
               WHERE bytes - {size} <= {PAGE_BYTES} ORDER BY {order}"""


def _as_columns(places: Sequence[EntryPlace]) -> tuple[list[str], list[str]]:
    return [place.path for place in places], [place.session_id for place in places]


def _row(entry: Entry) -> dict[str, object]:
    sizes = {"content_bytes": len(entry.content.encode()), "content_chars": len(entry.content)}
    return structs.asdict(entry) | sizes | {"content": None}


def _entry(row: Row) -> Entry:
    return msgspec.convert(dict(row), Entry)
