"""The SQL that a search reads with."""

from collections.abc import Sequence

import numpy as np

from afterturn.db.database import Queryable, Row
from afterturn.search.embedding.vectors import Halves

_HALFVEC_HEADER_BYTES = 4


async def actor(db: Queryable, store_uid: int, actor_id: str) -> Row | None:
    return await db.fetchrow(
        "SELECT uid, version FROM memory.actors WHERE store_uid = $1 AND actor_id = $2", store_uid, actor_id
    )


async def entry_versions(db: Queryable, actor_uid: int) -> dict[int, int]:
    """By uid, oldest entry first."""
    rows = await db.fetch("SELECT uid, version FROM memory.entries WHERE actor_uid = $1 ORDER BY uid", actor_uid)
    return {uid: version for uid, version in rows}  # noqa: C416 (a row is not typed as a pair)


async def entries(db: Queryable, uids: Sequence[int]) -> list[Row]:
    """`event_times` has the times at which each fact was said."""
    return await db.fetch(
        """SELECT uid, version, path, session_id, content, description, create_time,
                  (SELECT coalesce(jsonb_object_agg(key, jsonb_path_query_array(value, '$[*].event_time')), '{}')
                   FROM jsonb_each(sources)) AS event_times
           FROM memory.entries WHERE uid = ANY($1)""",
        uids,
    )


async def vectors(db: Queryable, model_uid: int, wanted: dict[bytes, int]) -> dict[bytes, Halves]:
    """Those that are stored, of the passages that `wanted` gives as digest and entry uid."""
    rows = await db.fetch(
        """SELECT digest, halfvec_send(embedding) FROM unnest($2::bytea[], $3::bigint[]) AS wanted (digest, entry_uid)
           JOIN memory.embeddings USING (digest, entry_uid) WHERE model_uid = $1""",
        model_uid,
        list(wanted),
        list(wanted.values()),
    )
    return {digest: np.frombuffer(wire, ">f2", offset=_HALFVEC_HEADER_BYTES) for digest, wire in rows}
