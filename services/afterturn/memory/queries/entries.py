"""SQL for entries."""

from collections.abc import Iterable, Sequence

import asyncpg
import msgspec

from afterturn.access.stores import Store
from afterturn.db.database import Queryable, Row
from afterturn.errors import AlreadyExists
from afterturn.limits import PAGE_BYTES
from afterturn.memory.entry import Edit, Entry
from afterturn.memory.queries.actors import LockedActor
from afterturn.rpc.paging import FIRST_TIME, Key, Page

_ENTRIES = "memory.entries e JOIN memory.actors a ON a.uid = e.actor_uid"

FIRST_KEY = (FIRST_TIME, "")


def page_key(entry: Entry) -> Key:
    return entry.create_time, entry.entry_id


async def get(db: Queryable, store: Store, entry_id: str) -> Entry | None:
    query = f"SELECT {_columns()} FROM {_ENTRIES} WHERE e.store_uid = $1 AND entry_id = $2"
    row = await db.fetchrow(query, store.uid, entry_id)
    return _entry(row) if row else None


async def actor_of(db: Queryable, store: Store, entry_id: str) -> str | None:
    query = f"SELECT actor_id FROM {_ENTRIES} WHERE e.store_uid = $1 AND entry_id = $2"
    actor_id: str | None = await db.fetchval(query, store.uid, entry_id)
    return actor_id


async def page(
    db: Queryable,
    store: Store,
    actor_id: str,
    page: Page,
    *,
    path: str = "",
    path_prefix: str = "",
    session_id: str = "",
    content: bool = True,
    sources: bool = False,
) -> list[Entry]:
    """Oldest first. Stops after the first entry that overflows the page."""
    rows = await db.fetch(
        _within_a_page(
            f"""SELECT {_columns(content=content, sources=sources)} FROM {_ENTRIES}
                WHERE a.store_uid = $1 AND actor_id = $2 AND $3 IN ('', path) AND starts_with(path, $4)
                  AND $5 IN ('', session_id) AND (create_time, entry_id) > ($6, $7)
                ORDER BY create_time, entry_id LIMIT $8""",
            order="create_time, entry_id",
        ),
        store.uid,
        actor_id,
        path,
        path_prefix,
        session_id,
        *page.after,
        page.limit,
    )
    return [_entry(row) for row in rows]


async def found(db: Queryable, uids: Sequence[int], *, content: bool) -> dict[int, Entry]:
    """Those that still exist, by uid and in this order, up to the first that overflows a page."""
    rows = await db.fetch(
        _within_a_page(
            f"""SELECT e.uid, rank, {_columns(content=content, sources=False)}
                FROM {_ENTRIES} JOIN unnest($1::bigint[]) WITH ORDINALITY hits (uid, rank) ON hits.uid = e.uid""",
            order="rank",
        ),
        uids,
    )
    return {row["uid"]: _entry(row) for row in rows}


async def ids(db: Queryable, uids: Iterable[int]) -> dict[int, str]:
    rows = await db.fetch("SELECT uid, entry_id FROM memory.entries WHERE uid = ANY($1)", list(uids))
    return {row["uid"]: row["entry_id"] for row in rows}


async def shared_paths(db: Queryable, store: Store, *, min_actors: int, limit: int) -> list[str]:
    rows = await db.fetch(
        """SELECT path FROM memory.entries WHERE store_uid = $1 GROUP BY path
           HAVING count(DISTINCT actor_uid) >= $2 ORDER BY count(DISTINCT actor_uid) DESC, path LIMIT $3""",
        store.uid,
        min_actors,
        limit,
    )
    return [row["path"] for row in rows]


async def at_path(actor: LockedActor, path: str, session_id: str) -> Entry | None:
    row = await actor.connection.fetchrow(
        f"""SELECT {_columns()} FROM {_ENTRIES}
            WHERE actor_uid = $1 AND md5(path) = md5($2) AND path = $2 AND session_id = $3""",
        actor.uid,
        path,
        session_id,
    )
    return _entry(row) if row else None


async def with_ids(actor: LockedActor, entry_ids: set[str]) -> dict[str, Entry]:
    """Never another actor's."""
    if not entry_ids:
        return {}
    rows = await actor.connection.fetch(
        f"SELECT {_columns()} FROM {_ENTRIES} WHERE e.store_uid = $1 AND actor_uid = $2 AND entry_id = ANY($3)",
        actor.store.uid,
        actor.uid,
        list(entry_ids),
    )
    return {row["entry_id"]: _entry(row) for row in rows}


async def save(actor: LockedActor, edits: Sequence[Edit]) -> None:
    """Makes the table show each edit's `after`. Deletes go first, since they may free a path."""
    if deleted := [edit.entry.entry_id for edit in edits if not edit.after]:
        query = "DELETE FROM memory.entries WHERE store_uid = $1 AND entry_id = ANY($2)"
        await actor.connection.execute(query, actor.store.uid, deleted)
    if updated := [edit.after for edit in edits if edit.before and edit.after]:
        await _update(actor, updated)
    if created := [edit.entry for edit in edits if not edit.before]:
        await _insert(actor, created)


async def _update(actor: LockedActor, entries: list[Entry]) -> None:
    await actor.connection.execute(
        """UPDATE memory.entries e
           SET version = $2, content = new.content, description = new.description, pinned = new.pinned,
               etag = new.etag, sources = new.sources, update_time = new.update_time
           FROM jsonb_populate_recordset(NULL::memory.entries, $3) new
           WHERE e.actor_uid = $1 AND e.entry_id = new.entry_id""",
        actor.uid,
        actor.version,
        entries,
    )


async def _insert(actor: LockedActor, entries: list[Entry]) -> None:
    columns = ", ".join(field for field in Entry.__struct_fields__ if field != "actor_id")
    try:
        await actor.connection.execute(
            f"""INSERT INTO memory.entries (store_uid, actor_uid, version, {columns})
                SELECT $1, $2, $3, {columns} FROM jsonb_populate_recordset(NULL::memory.entries, $4)""",
            actor.store.uid,
            actor.uid,
            actor.version,
            entries,
        )
    except asyncpg.UniqueViolationError as error:
        taken = "id" if error.constraint_name == "entry_id_is_unique" else "actor_id, session_id and path"
        raise AlreadyExists(f"{actor.store.name} already has an entry with this {taken}.") from None


def _columns(*, content: bool = True, sources: bool = True) -> str:
    return ", ".join(
        [
            "entry_id, actor_id, path, session_id, description, pinned, source_type, etag, create_time, update_time",
            "content" if content else "''::text AS content",
            "sources" if sources else "'{}'::jsonb AS sources",
        ]
    )


def _within_a_page(query: str, *, order: str) -> str:
    # A hundred entries can hold 100 MiB, of which a page needs only the first few.
    return f"""SELECT * FROM (SELECT *, sum(octet_length(content)) OVER (ORDER BY {order}) AS bytes
                              FROM ({query}) listed) measured
               WHERE bytes - octet_length(content) <= {PAGE_BYTES} ORDER BY {order}"""


def _entry(row: Row) -> Entry:
    return msgspec.convert(dict(row), Entry)
