"""SQL for sessions and actors."""

from collections.abc import Mapping

import asyncpg

from afterturn.access.stores import Store
from afterturn.db.database import Database, Queryable, Row
from afterturn.db.matching import contains
from afterturn.errors import AlreadyExists, FailedPrecondition, InvalidArgument, NotFound
from afterturn.formats import session_filter
from afterturn.rpc import names
from afterturn.rpc.paging import LAST_UID, Key
from afterturn.sessions import replays, session_names
from afterturn.sessions.item_forms import parse_item_id
from afterturn.sessions.queries import filters
from afterturn.sessions.queries.feed import STAMP
from afterturn.sessions.queries.replays import copy_to_fork
from afterturn.v1 import sessions_pb2 as pb


async def get(db: Queryable, store: Store, session_id: str, only_actor: str | None, lock: str = "") -> Row:
    """With `only_actor`, here and below, another actor's session counts as missing."""
    query = f"""SELECT *, {STAMP} AS stamp FROM sessions.sessions
                WHERE store_uid = $1 AND session_id = $2 AND actor_id = coalesce($3, actor_id) {lock}"""
    if row := await db.fetchrow(query, store.uid, session_id, only_actor):
        return row
    raise names.missing(session_names.session_name(store.name, session_id))


async def create(db: Database, store: Store, session_id: str, session: pb.Session, only_actor: str | None) -> Row:
    if not session.parent_session_id:
        return await _insert(db, store, session_id, session.actor_id, session.metadata, session.time_zone)
    async with db.transaction() as connection:
        parent = await get(connection, store, session.parent_session_id, only_actor, "FOR KEY SHARE")
        if parent["actor_id"] != session.actor_id:
            raise InvalidArgument(f"actor_id must be that of the parent session, {parent['actor_id']!r}.")
        time_zone = session.time_zone or parent["time_zone"]
        return await _insert(connection, store, session_id, session.actor_id, session.metadata, time_zone, parent)


async def fork(
    db: Database, store: Store, session_id: str, request: pb.ForkSessionRequest, only_actor: str | None
) -> Row:
    async with db.transaction() as connection:
        source = await get(connection, store, request.source_session_id, only_actor, "FOR KEY SHARE")
        named_uid, through_seq = parse_item_id(request.up_to_item_id) if request.up_to_item_id else (None, LAST_UID)
        new = await _insert(
            connection, store, session_id, request.actor_id, request.metadata, source["time_zone"], forked_from=source
        )
        # One statement is one snapshot, so the source's writers need not wait for the copy.
        forked = await connection.fetchrow(
            """WITH copies AS (
                   INSERT INTO sessions.items (session_uid, seq, position, create_time, event_time, dedupe_key, data)
                   SELECT $1, position + 1, position, create_time, event_time, dedupe_key, data
                   FROM sessions.items WHERE session_uid = $2 AND seq <= $3 RETURNING create_time),
               copied AS (SELECT count(*) AS count, max(create_time) AS latest FROM copies)
               UPDATE sessions.sessions
               SET item_count = count, last_seq = count, copied_seq = count, change_xid = pg_current_xact_id(),
                   last_activity_time = greatest(last_activity_time, latest)
               FROM copied
               WHERE uid = $1 AND ($4::bigint IS NULL OR $4 = $2 AND EXISTS (
                   SELECT FROM sessions.items WHERE session_uid = $2 AND seq = $3))
               RETURNING sessions.*""",
            new["uid"],
            source["uid"],
            through_seq,
            named_uid,
        )
        if forked is None:
            source_name = session_names.session_name(store.name, request.source_session_id)
            raise NotFound(f"up_to_item_id {request.up_to_item_id!r} is not an item of {source_name}.")
        await replays.compare(connection, source)
        await copy_to_fork(connection, source, forked)
        return forked


async def page(
    db: Queryable,
    store: Store,
    terms: list[session_filter.Term],
    id_part: str,
    order: tuple[str, bool],
    after: Key,
    limit: int,
) -> list[Row]:
    conditions, parameters = filters.to_sql(terms, first_parameter=5)
    if id_part:
        conditions += f" AND {contains('session_id', f'${5 + len(parameters)}')}"
        parameters.append(id_part)
    column, descending = order
    beyond, direction = ("<", "DESC") if descending else (">", "ASC")
    return await db.fetch(
        f"""SELECT * FROM sessions.sessions s WHERE store_uid = $1 AND ({column}, uid) {beyond} ($2, $3) {conditions}
            ORDER BY {column} {direction}, uid {direction} LIMIT $4""",
        store.uid,
        *after,
        limit,
        *parameters,
    )


async def update(
    db: Queryable, store: Store, session_id: str, wanted: pb.Session, leaves: set[str], only_actor: str | None
) -> Row:
    """New labels may bring the session under a pipeline's filter, so the feed lists it again."""
    if row := await db.fetchrow(
        """UPDATE sessions.sessions
           SET metadata = coalesce($3, metadata), time_zone = coalesce($4, time_zone), update_time = now(),
               change_xid = greatest(change_xid, pg_current_xact_id())
           WHERE store_uid = $1 AND session_id = $2 AND actor_id = coalesce($5, actor_id) RETURNING *""",
        store.uid,
        session_id,
        dict(wanted.metadata) if "metadata" in leaves else None,
        wanted.time_zone if "time_zone" in leaves else None,
        only_actor,
    ):
        return row
    raise names.missing(session_names.session_name(store.name, session_id))


async def delete(db: Database, store: Store, session_id: str, force: bool, only_actor: str | None) -> str:
    """Returns whose it was."""
    async with db.transaction() as connection:
        session = await get(connection, store, session_id, only_actor, "FOR UPDATE")
        children = "SELECT EXISTS (SELECT FROM sessions.sessions WHERE store_uid = $1 AND parent_session_id = $2)"
        if not force and await connection.fetchval(children, store.uid, session_id):
            name = session_names.session_name(store.name, session_id)
            raise FailedPrecondition(f"{name} has child sessions. Delete them first, or set force=true.")
        await connection.execute("DELETE FROM sessions.sessions WHERE uid = $1", session["uid"])
    return str(session["actor_id"])


async def actors(db: Queryable, store: Store, id_part: str, after_id: str, limit: int) -> list[Row]:
    return await db.fetch(
        f"""SELECT actor_id, count(*) AS session_count, sum(item_count)::bigint AS item_count,
                  max(last_activity_time) AS last_activity_time
           FROM sessions.sessions WHERE store_uid = $1 AND actor_id > $2 AND {contains("actor_id", "$4")}
           GROUP BY actor_id ORDER BY actor_id LIMIT $3""",
        store.uid,
        after_id,
        limit,
        id_part,
    )


async def erase_actor(db: Queryable, store: Store, actor_id: str) -> bool:
    """Whether the actor had any session."""
    query = "DELETE FROM sessions.sessions WHERE store_uid = $1 AND actor_id = $2 RETURNING true"
    return bool(await db.fetchval(f"WITH gone AS ({query}) SELECT count(*) FROM gone", store.uid, actor_id))


async def _insert(
    db: Queryable,
    store: Store,
    session_id: str,
    actor_id: str,
    metadata: Mapping[str, str],
    time_zone: str,
    parent: Row | None = None,
    forked_from: Row | None = None,
) -> Row:
    try:
        row = await db.fetchrow(
            """INSERT INTO sessions.sessions (store_uid, session_id, actor_id, metadata, time_zone,
                                              root_session_id, parent_session_id, forked_from_session_id)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING RETURNING *""",
            store.uid,
            session_id,
            actor_id,
            dict(metadata),
            time_zone,
            parent["root_session_id"] if parent else session_id,
            parent and parent["session_id"],
            forked_from and forked_from["session_id"],
        )
    except asyncpg.ForeignKeyViolationError:
        raise names.missing(store.name) from None
    if row is None:
        raise AlreadyExists(
            f"{session_names.session_name(store.name, session_id)} already exists. Use it, or another id."
        )
    return row
