"""The SQL that keeps embeddings up to date."""

from collections.abc import Sequence
from datetime import timedelta

import msgspec

from afterturn.db.database import Database, Queryable, Row
from afterturn.search.embedding.vectors import Floats


async def use_model(db: Database, name: str) -> int:
    """Notes that the model is in use, and returns its uid. From then on, every write is queued for it."""
    uid: int | None = await db.fetchval(
        "UPDATE memory.embedding_models SET use_time = now() WHERE name = $1 RETURNING uid", name
    )
    if uid is not None:
        return uid
    async with db.transaction() as connection:
        # A write still in flight would be missed both by the trigger and by the backfill.
        await connection.execute("SET LOCAL lock_timeout = '5s'; LOCK TABLE memory.entries IN SHARE MODE")
        added: int = await connection.fetchval(
            """INSERT INTO memory.embedding_models (name) VALUES ($1)
               ON CONFLICT (name) DO UPDATE SET use_time = now() RETURNING uid""",
            name,
        )
    return added


async def backfill(db: Queryable, model_uid: int) -> None:
    """Queues every entry, once for each model, behind all new writes."""
    await db.execute(
        """WITH model AS (
               UPDATE memory.embedding_models SET backfilled = true WHERE uid = $1 AND NOT backfilled RETURNING uid)
           INSERT INTO memory.embedding_queue (model_uid, entry_uid, due_time)
           SELECT model.uid, entries.uid, 'epoch' FROM model, memory.entries""",
        model_uid,
    )


async def drop_unused_models(db: Queryable, unused_for: timedelta) -> None:
    await db.execute("DELETE FROM memory.embedding_models WHERE use_time < now() - $1::interval", unused_for)
    await db.execute(
        "DELETE FROM memory.embedding_queue WHERE model_uid NOT IN (SELECT uid FROM memory.embedding_models)"
    )


async def backlog(db: Queryable, model_uid: int) -> int:
    count: int = await db.fetchval("SELECT count(*) FROM memory.embedding_queue WHERE model_uid = $1", model_uid)
    return count


async def claim(db: Queryable, model_uid: int, count: int, lease: timedelta) -> list[Row]:
    """A row for each entry, with its `jobs` and the digests `embedded` so far. A deleted entry has no `version`."""
    return await db.fetch(
        """WITH due AS MATERIALIZED (
               SELECT uid FROM memory.embedding_queue WHERE model_uid = $1 AND due_time <= now()
               ORDER BY due_time DESC LIMIT $2 FOR UPDATE SKIP LOCKED),
           claimed AS (
               UPDATE memory.embedding_queue SET due_time = now() + $3::interval
               WHERE uid = ANY(ARRAY(SELECT uid FROM due)) RETURNING uid, entry_uid)
           SELECT entry_uid, jobs, version, path, content, description,
                  ARRAY(SELECT digest FROM memory.embeddings
                        WHERE embeddings.entry_uid = entries.uid AND model_uid = $1) AS embedded
           FROM (SELECT entry_uid, array_agg(uid) AS jobs FROM claimed GROUP BY entry_uid) AS work
           LEFT JOIN memory.entries ON entries.uid = work.entry_uid
           ORDER BY length(content)""",
        model_uid,
        count,
        lease,
    )


async def hold_entries(db: Queryable, uids: Sequence[int]) -> set[tuple[int, int]]:
    """Keeps writers off these entries until commit, and returns uid and version. Skips any being written."""
    rows = await db.fetch("SELECT uid, version FROM memory.entries WHERE uid = ANY($1) FOR SHARE SKIP LOCKED", uids)
    return {(uid, version) for uid, version in rows}


async def add_embeddings(db: Queryable, model_uid: int, embeddings: Sequence[tuple[int, bytes, Floats]]) -> None:
    await db.execute(
        """INSERT INTO memory.embeddings (model_uid, entry_uid, digest, embedding)
           SELECT $1, entry_uid, digest, embedding::halfvec
           FROM unnest($2::bigint[], $3::bytea[], $4::text[]) AS new (entry_uid, digest, embedding)
           ORDER BY entry_uid, digest ON CONFLICT DO NOTHING""",
        model_uid,
        [entry_uid for entry_uid, _, _ in embeddings],
        [digest for _, digest, _ in embeddings],
        [msgspec.json.encode(vector.tolist()).decode() for _, _, vector in embeddings],
    )


async def remove_embeddings(db: Queryable, model_uid: int, embeddings: Sequence[tuple[int, bytes]]) -> None:
    await db.execute(
        """DELETE FROM memory.embeddings
           WHERE model_uid = $1 AND (entry_uid, digest) IN (SELECT * FROM unnest($2::bigint[], $3::bytea[]))""",
        model_uid,
        [entry_uid for entry_uid, _ in embeddings],
        [digest for _, digest in embeddings],
    )


async def release(db: Queryable, *, done: Sequence[int], unfinished: Sequence[int]) -> None:
    """Ends the claims on these jobs. The unfinished ones go behind all new writes."""
    await db.execute(
        """WITH done AS (DELETE FROM memory.embedding_queue WHERE uid = ANY($1))
           UPDATE memory.embedding_queue SET due_time = now() - interval '1 hour' WHERE uid = ANY($2)""",
        done,
        unfinished,
    )
