"""The SQL that a context reads facts with, and that notes which facts seem to be standing."""

from collections.abc import Sequence

from afterturn.db.database import Queryable, Row

_ACTOR = "(SELECT uid FROM memory.actors WHERE store_uid = $1 AND actor_id = $2)"
_UNJUDGED = "state = 'CURRENT' AND searched AND standing IS NULL AND seems_standing IS NULL"
_FINGERPRINTS = "SELECT decode(source ->> 'fingerprint', 'base64') FROM jsonb_array_elements(sources) source"
# A fact that is said over and over cites its first few sources and its last few.
_SOURCES = """CASE WHEN jsonb_array_length(sources) <= 8 THEN sources
                   ELSE jsonb_path_query_array(sources, '$[0 to 3, last - 3 to last]') END"""
# Each time, it was part of a question or of a rambling sentence. What must always hold is mostly said outright.
_IN_PASSING = """coalesce((SELECT bool_and(source ->> 'quote' ~ '[?？]$' OR length(source ->> 'quote') > 160)
                           FROM jsonb_array_elements(sources) source), false)"""


async def outline(db: Queryable, store_uid: int, actor_id: str) -> list[Row]:
    """The current facts that are standing or not yet judged, newest first."""
    return await db.fetch(
        f"""SELECT * FROM (
                SELECT id, stated_time, uid, octet_length(text) AS size, coalesce(standing, seems_standing) AS standing,
                       {_IN_PASSING} AS in_passing,
                       entry_id IN (SELECT entry_id FROM memory.entries WHERE actor_uid = {_ACTOR} AND pinned) AS pinned
                FROM memory.facts WHERE actor_uid = {_ACTOR} AND state = 'CURRENT' AND searched) fact
            WHERE pinned OR standing IS NOT false ORDER BY stated_time DESC, uid DESC""",
        store_uid,
        actor_id,
    )


async def stated_between(
    db: Queryable, store_uid: int, actor_id: str, period: Sequence[object], limit: int | None
) -> list[str]:
    """The ids of current facts, newest first. Either end of the period may be None."""
    rows = await db.fetch(
        f"""SELECT id FROM memory.facts WHERE actor_uid = {_ACTOR} AND state = 'CURRENT'
            AND stated_time >= coalesce($3::timestamptz, '-infinity')
            AND stated_time < coalesce($4::timestamptz, 'infinity')
            ORDER BY stated_time DESC, uid DESC LIMIT $5""",
        store_uid,
        actor_id,
        *period,
        limit,
    )
    return [row["id"] for row in rows]


async def current_facts(db: Queryable, store_uid: int, actor_id: str, ids: Sequence[str]) -> list[Row]:
    return await db.fetch(
        f"""SELECT fact.* FROM unnest($3::text[]) AS wanted (id), LATERAL (
                SELECT id, text, stated_time, ({_SOURCES})::text AS sources FROM memory.facts
                WHERE store_uid = $1 AND id = wanted.id COLLATE "C" AND actor_uid + 0 = {_ACTOR} AND state = 'CURRENT'
                LIMIT 1) fact""",
        store_uid,
        actor_id,
        ids,
    )


async def provenance(db: Queryable, store_uid: int, actor_id: str) -> Row | None:
    return await db.fetchrow(
        f"""SELECT erase_time,
                   ARRAY(SELECT unnest(ARRAY({_FINGERPRINTS})) FROM memory.facts
                         WHERE actor_uid = a.uid AND state = 'CURRENT') AS current_sentences,
                   ARRAY(SELECT fingerprint FROM memory.spent_sources s WHERE actor_uid = a.uid AND forgotten
                         AND NOT EXISTS (SELECT FROM memory.changes WHERE uid = s.change_uid AND reverted OFFSET 0)
                   ) AS forgotten_sentences,
                   ARRAY(SELECT fingerprint FROM memory.erased_messages WHERE actor_uid = a.uid) AS erased_messages
            FROM memory.actors a WHERE store_uid = $1 AND actor_id = $2""",
        store_uid,
        actor_id,
    )


async def ended_facts(db: Queryable, store_uid: int, actor_id: str) -> list[Row]:
    """With the merged ones, through which one fact may lead to its successor."""
    return await db.fetch(
        f"""SELECT id, state, end_time, successor_id, ARRAY({_FINGERPRINTS}) AS fingerprints FROM memory.facts
            WHERE actor_uid = {_ACTOR} AND state IN ('SUPERSEDED', 'EXPIRED', 'MERGED')""",
        store_uid,
        actor_id,
    )


async def unjudged(db: Queryable, limit: int) -> list[Row]:
    """Of every actor, the latest first."""
    query = f"SELECT store_uid, id, text FROM memory.facts WHERE {_UNJUDGED} ORDER BY write_time DESC LIMIT $1"
    return await db.fetch(query, limit)


async def save_judgements(
    db: Queryable, store_uids: Sequence[int], facts: Sequence[Row], verdicts: Sequence[bool]
) -> int:
    """Passes over a fact that is being written or has another text by now. Says how many it saved."""
    saved = await db.fetch(
        """WITH held AS MATERIALIZED (
               SELECT fact.*, judged.verdict
               FROM unnest($1::bigint[], $2::text[], $3::text[], $4::boolean[])
                    AS judged (store_uid, id, text, verdict),
               LATERAL (SELECT store_uid, id FROM memory.facts
                        WHERE store_uid = judged.store_uid AND id = judged.id COLLATE "C" AND text = judged.text
                        FOR NO KEY UPDATE SKIP LOCKED) fact)
           UPDATE memory.facts f SET seems_standing = verdict FROM held
           WHERE (f.store_uid, f.id) = (held.store_uid, held.id) RETURNING true""",
        store_uids,
        [fact["id"] for fact in facts],
        [fact["text"] for fact in facts],
        verdicts,
    )
    return len(saved)
