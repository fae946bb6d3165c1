"""The SQL that a search reads with."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np

from afterturn.db.database import Queryable, Row
from afterturn.memory.queries.embeddings import ENTRY_TEXTS
from afterturn.memory.queries.facts import IS_DUE
from afterturn.search.embedding.vectors import Halves

_HALFVEC_HEADER_BYTES = 4


async def actor(db: Queryable, store_uid: int, actor_id: str) -> Row | None:
    """`version` and `write_time` together change whenever any of the actor's memory does."""
    return await db.fetchrow(
        f"""SELECT version, write_time, maintained_version,
                   EXISTS (SELECT FROM memory.facts WHERE {IS_DUE} AND actor_uid + 0 = a.uid) AS has_due_facts
            FROM memory.actors a WHERE store_uid = $1 AND actor_id = $2""",
        store_uid,
        actor_id,
    )


async def since_change(db: Queryable, store_uid: int, actor_id: str, uid: int, time: datetime | None) -> Row | None:
    """What was written after that change, or everything if the database does not hold it. Lists are JSON text."""
    return await db.fetchrow(
        f"""SELECT a.version, a.write_time, known.uid IS NOT NULL AS is_partial,
                   latest.uid AS change_uid, latest.create_time AS change_time,
                   (SELECT coalesce(json_agg(listed), '[]')::text FROM (
                       SELECT entry_id, uid, session_id, create_time, {ENTRY_TEXTS} FROM memory.entries e
                       WHERE actor_uid = a.uid AND version > coalesce(known.version, -1)) listed) AS entries,
                   (SELECT coalesce(json_agg(listed), '[]')::text FROM (
                       SELECT id, entry_id, text, heading, position, version,
                              CASE WHEN sources = '[]' THEN ''
                                   ELSE jsonb_path_query_array(sources, '$[*].event_time')::text END AS said
                       FROM memory.facts WHERE actor_uid = a.uid AND version > coalesce(known.version, -1)
                       AND state = 'CURRENT' AND searched ORDER BY uid) listed) AS facts,
                   ARRAY(SELECT id FROM memory.facts
                         WHERE actor_uid = a.uid AND version > known.version
                         AND NOT (state = 'CURRENT' AND searched)) AS gone_facts,
                   ARRAY(SELECT DISTINCT id FROM memory.changes, unnest(entry_ids) id
                         WHERE actor_uid = a.uid AND uid > known.uid AND entries_deleted > 0 AND NOT EXISTS (
                             SELECT FROM memory.entries WHERE store_uid = $1 AND entry_id = id COLLATE "C"
                             AND actor_uid + 0 = a.uid OFFSET 0)) AS gone_entries
            FROM memory.actors a
            LEFT JOIN memory.changes known ON known.uid = $3 AND known.actor_uid + 0 = a.uid AND known.create_time = $4
            LEFT JOIN LATERAL (SELECT uid, create_time FROM memory.changes WHERE (actor_uid, uid) < (a.uid + 1, 0)
                               AND actor_uid >= a.uid ORDER BY actor_uid DESC, uid DESC LIMIT 1) latest ON true
            WHERE a.store_uid = $1 AND a.actor_id = $2""",
        store_uid,
        actor_id,
        uid,
        time,
    )


async def vectors(
    db: Queryable, store_uid: int, actor_id: str, model: str, wanted: Sequence[tuple[str, bytes]]
) -> dict[tuple[str, bytes], Halves]:
    """Those that are stored, of the passages that `wanted` gives as owner and digest."""
    rows = await db.fetch(
        """SELECT wanted.*, halfvec_send(embedding) FROM unnest($4::text[], $5::bytea[]) AS wanted (owner, digest),
           LATERAL (SELECT embedding FROM memory.embeddings
                    WHERE actor_uid = (SELECT uid FROM memory.actors WHERE store_uid = $1 AND actor_id = $2)
                      AND model_uid = (SELECT uid FROM memory.embedding_models WHERE name = $3)
                      AND owner = wanted.owner COLLATE "C" AND digest = wanted.digest LIMIT 1) stored""",
        store_uid,
        actor_id,
        model,
        *zip(*wanted, strict=True),
    )
    return {(owner, digest): np.frombuffer(wire, ">f2", offset=_HALFVEC_HEADER_BYTES) for owner, digest, wire in rows}
