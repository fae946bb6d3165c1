"""The SQL that keeps embeddings up to date."""

from collections.abc import Collection, Sequence
from datetime import timedelta

import msgspec

from afterturn.db.database import Database, Queryable, Row
from afterturn.memory.revision import Delta
from afterturn.search.embedding.vectors import Floats

# What `entry_passages` takes, of the entry `e`.
ENTRY_TEXTS = """path, description,
    (SELECT coalesce(string_agg(raw, E'\\n' ORDER BY position), '') FROM memory.lines l
     WHERE l.actor_uid = e.actor_uid AND l.entry_id = e.entry_id AND removed_by IS NULL AND fact_id IS NULL
    ) AS between_facts,
    EXISTS (SELECT FROM memory.lines l WHERE l.actor_uid = e.actor_uid AND l.entry_id = e.entry_id
            AND removed_by IS NULL AND fact_id IS NOT NULL OFFSET 0) AS has_facts"""
# What there is to embed for `work.owner` of `work.actor_uid`. NULL once the fact has ended or the entry is gone.
_TEXTS = f"""(
    SELECT CASE WHEN starts_with(owner, 'facts/') THEN (
        SELECT jsonb_build_object('text', text) FROM memory.facts WHERE store_uid = a.store_uid
        AND id = substr(owner, 7) COLLATE "C" AND actor_uid + 0 = a.uid AND state = 'CURRENT' AND searched
    ) ELSE (
        SELECT to_jsonb(texts) FROM (
            SELECT {ENTRY_TEXTS} FROM memory.entries e WHERE store_uid = a.store_uid
            AND entry_id = substr(owner, 9) COLLATE "C" AND actor_uid + 0 = a.uid) texts
    ) END FROM memory.actors a WHERE a.uid = work.actor_uid)"""
# By name, since a database that went back in time can give a uid to another model.
_MODEL = "(SELECT uid FROM memory.embedding_models WHERE name = $1)"


async def use_model(db: Database, name: str) -> None:
    """Notes that the model is in use. From then on, every write is queued for it."""
    if await db.fetchval("UPDATE memory.embedding_models SET use_time = now() WHERE name = $1 RETURNING true", name):
        return
    async with db.transaction() as connection:
        # A write still in flight would be missed both by `queue` and by the backfill.
        await connection.execute("SET LOCAL lock_timeout = '5s'; LOCK TABLE memory.entries IN SHARE MODE")
        await connection.execute("INSERT INTO memory.embedding_models (name) VALUES ($1) ON CONFLICT DO NOTHING", name)


def queue(actor_uid: str, owners: str) -> str:
    """A statement for a write to include. The arguments are SQL, the second for what `owners_in` gives."""
    # The subquery hides the array's length, for which Postgres would plan the statement anew at every call.
    return f"""INSERT INTO memory.embedding_queue (model_uid, actor_uid, owner)
               SELECT uid, {actor_uid}, owner FROM memory.embedding_models, unnest((SELECT {owners}::text[])) owner"""


def owners_in(delta: Delta) -> list[str]:
    return [*(f"entries/{edit.entry.entry_id}" for edit in delta.edits), *(f"facts/{each}" for each in delta.to_embed)]


async def backfill(db: Queryable, model: str) -> None:
    """Queues everything, once for each model, behind all new writes."""
    await db.execute(
        """WITH model AS (
               UPDATE memory.embedding_models SET backfilled = true WHERE name = $1 AND NOT backfilled RETURNING uid)
           INSERT INTO memory.embedding_queue (model_uid, actor_uid, owner, due_time)
           SELECT model.uid, owners.*, 'epoch' FROM model, LATERAL (
               SELECT actor_uid, 'entries/' || entry_id FROM memory.entries WHERE model.uid IS NOT NULL
               UNION ALL
               SELECT actor_uid, 'facts/' || id FROM memory.facts
               WHERE state = 'CURRENT' AND searched OFFSET 0) owners""",
        model,
    )


async def drop_unused_models(db: Queryable, unused_for: timedelta) -> None:
    await db.execute("DELETE FROM memory.embedding_models WHERE use_time < now() - $1::interval", unused_for)
    await db.execute(
        "DELETE FROM memory.embedding_queue WHERE model_uid NOT IN (SELECT uid FROM memory.embedding_models)"
    )


async def backlog(db: Queryable, model: str) -> int:
    count: int = await db.fetchval(f"SELECT count(*) FROM memory.embedding_queue WHERE model_uid = {_MODEL}", model)
    return count


async def claim(db: Queryable, model: str, count: int, lease: timedelta) -> list[Row]:
    """A row for each owner, with its `jobs`, its `texts` and the digests `embedded` so far."""
    return await db.fetch(
        f"""WITH due AS MATERIALIZED (
                SELECT uid FROM memory.embedding_queue WHERE model_uid = {_MODEL} AND due_time <= now()
                ORDER BY due_time DESC LIMIT $2 FOR UPDATE SKIP LOCKED),
            claimed AS (
                UPDATE memory.embedding_queue SET due_time = now() + $3::interval
                WHERE uid = ANY(ARRAY(SELECT uid FROM due)) RETURNING *),
            described AS MATERIALIZED (
                SELECT *, {_TEXTS} AS texts, ARRAY(
                    SELECT digest FROM memory.embeddings
                    WHERE actor_uid = work.actor_uid AND owner = work.owner AND model_uid = {_MODEL}) AS embedded
                FROM (SELECT actor_uid, owner, due_time, array_agg(uid) AS jobs FROM claimed GROUP BY 1, 2, 3) work)
            SELECT * FROM described ORDER BY pg_column_size(texts) NULLS FIRST""",
        model,
        count,
        lease,
    )


async def hold_idle_actors(db: Queryable, uids: Collection[int]) -> set[int]:
    """Keeps writers, until commit, off those that have none now, and returns those."""
    rows = await db.fetch("SELECT uid FROM memory.actors WHERE uid = ANY($1) FOR SHARE SKIP LOCKED", list(uids))
    return {row["uid"] for row in rows}


async def hold_actor(db: Queryable, uid: int) -> None:
    await db.execute("SELECT FROM memory.actors WHERE uid = $1 FOR SHARE", uid)


async def unchanged(db: Queryable, claims: Sequence[Row]) -> set[int]:
    """The indexes of the claims whose texts still stand."""
    rows = await db.fetch(
        f"""SELECT {_TEXTS} FROM unnest($1::bigint[], $2::text[]) WITH ORDINALITY work (actor_uid, owner, number)
            ORDER BY number""",
        [claim["actor_uid"] for claim in claims],
        [claim["owner"] for claim in claims],
    )
    return {index for index, (texts,) in enumerate(rows) if texts == claims[index]["texts"]}


async def save(
    db: Queryable, model: str, *, stale: Sequence[tuple[Row, bytes]], new: Sequence[tuple[Row, bytes, Floats]]
) -> None:
    """Each vector is given with its owner's claim and its passage's digest."""
    if stale:
        await db.execute(
            f"""DELETE FROM memory.embeddings WHERE model_uid = {_MODEL}
                AND (actor_uid, owner, digest) IN (SELECT * FROM unnest($2::bigint[], $3::text[], $4::bytea[]))""",
            model,
            *zip(*((claim["actor_uid"], claim["owner"], digest) for claim, digest in stale), strict=True),
        )
    if new:
        rows = (
            (claim["actor_uid"], claim["owner"], digest, msgspec.json.encode(vector.tolist()).decode())
            for claim, digest, vector in new
        )
        await db.execute(
            f"""INSERT INTO memory.embeddings (model_uid, actor_uid, owner, digest, embedding)
                SELECT {_MODEL}, actor_uid, owner, digest, embedding::halfvec
                FROM unnest($2::bigint[], $3::text[], $4::bytea[], $5::text[]) new (actor_uid, owner, digest, embedding)
                ORDER BY actor_uid, owner, digest ON CONFLICT DO NOTHING""",
            model,
            *zip(*rows, strict=True),
        )


async def release(db: Queryable, claims: Sequence[Row], done: Sequence[int]) -> None:
    """Ends the claims that are still ours. The unfinished jobs go behind all new writes."""
    await db.execute(
        """WITH done AS (DELETE FROM memory.embedding_queue WHERE uid = ANY($1) AND due_time = $3)
           UPDATE memory.embedding_queue SET due_time = now() - interval '1 hour'
           WHERE uid = ANY($2) AND due_time = $3""",
        done,
        list({job for claim in claims for job in claim["jobs"]}.difference(done)),
        claims[0]["due_time"],
    )
