"""SQL for trims, the messages that they removed, and the items that repeat those."""

from collections.abc import Collection

from afterturn.db.database import Queryable, Row
from afterturn.sessions.replay_matching import Matches

# The columns that say where the item `i` comes from, and the joins that they need.
ORIGIN = """
    coalesce(r.first_position, CASE WHEN i.seq <= t.positional_seq THEN i.position ELSE i.seq - 1 END)
        AS first_position,
    coalesce(r.first_seen_time, i.create_time) AS first_seen_time,
    CASE WHEN r.removed_seq IS NULL THEN i.event_time ELSE r.event_time END AS event_time,
    i.seq <= s.copied_seq OR coalesce(r.copied, false) AS copied"""
ORIGIN_JOINS = """
    JOIN sessions.sessions s ON s.uid = $1
    LEFT JOIN sessions.trims t ON t.session_uid = $1
    LEFT JOIN LATERAL (
        SELECT * FROM sessions.replays WHERE session_uid = $1 AND store_uid = s.store_uid AND seq = i.seq LIMIT 1
    ) r ON true"""


async def keep_session(db: Queryable, session: Row) -> None:
    await db.execute("SELECT FROM sessions.sessions WHERE uid = $1 AND store_uid = $2 FOR KEY SHARE", *_key(session))


async def uncompared_trim(db: Queryable, session: Row) -> Row | None:
    return await db.fetchrow(
        "SELECT * FROM sessions.trims WHERE session_uid = $1 AND store_uid = $2 AND compared_seq < $3 FOR UPDATE",
        *_key(session),
        session["last_seq"],
    )


async def add_removed(db: Queryable, session: Row, messages: list[tuple[int, int, str]]) -> None:
    """Takes each one's seq, digest and id. A replay hands on what is known of its original."""
    if messages:
        await db.execute(
            f"""INSERT INTO sessions.removed_messages
                SELECT $2, $1, i.seq, gone.digest, $3, {ORIGIN}, coalesce(r.message_id, gone.message_id)
                FROM unnest($4::bigint[], $5::bigint[], $6::text[]) AS gone (seq, digest, message_id),
                     LATERAL (SELECT * FROM sessions.items WHERE session_uid = $1 AND seq = gone.seq LIMIT 1) i
                     {ORIGIN_JOINS}""",
            *_key(session),
            session["last_seq"],
            *zip(*messages, strict=True),
        )


async def record_trim(db: Queryable, session: Row, after_seq: int) -> None:
    """A message that is removed again keeps only its newer row, so a session trimmed on every turn stays small."""
    await db.execute(
        """WITH replayed AS (
               DELETE FROM sessions.replays WHERE session_uid = $1 AND store_uid = $2 AND seq > $3
               RETURNING removed_seq),
           outdated AS (
               DELETE FROM sessions.removed_messages
               WHERE session_uid = $1 AND store_uid = $2 AND seq = ANY (ARRAY(SELECT removed_seq FROM replayed)))
           INSERT INTO sessions.trims VALUES ($2, $1, $4, clock_timestamp(), $4)
           ON CONFLICT (session_uid, store_uid) DO UPDATE
           SET after_seq = $4, trim_time = excluded.trim_time, compared_seq = $4""",
        *_key(session),
        after_seq,
        session["last_seq"],
    )


async def old_hashes(db: Queryable, session: Row, seqs: list[int]) -> dict[int, int]:
    """What 0.1.0 would have kept of these items, by seq."""
    rows = await db.fetch(
        "SELECT seq, sessions.replay_hash(data) FROM sessions.items WHERE session_uid = $1 AND seq = ANY($2)",
        session["uid"],
        seqs,
    )
    return {seq: old_hash for seq, old_hash in rows if old_hash is not None}


async def removed(db: Queryable, session: Row, trim_seq: int, digests: Collection[int]) -> list[Row]:
    """In the order in which they were said. Leaves out those that an item from before the trim still repeats."""
    return await db.fetch(
        """SELECT seq, digest, message_id, trim_seq FROM sessions.removed_messages
           WHERE session_uid = $1 AND store_uid = $2 AND digest = ANY($4) AND seq NOT IN (
               SELECT removed_seq FROM sessions.replays
               WHERE session_uid = $1 AND store_uid = $2 AND seq <= $3 AND removed_seq IS NOT NULL)
           ORDER BY first_seen_time, first_position""",
        *_key(session),
        trim_seq,
        list(digests),
    )


async def replace_replays(db: Queryable, session: Row, trim: Row, matches: Matches, compared_seq: int) -> None:
    """A summary is context like a fork's copies, and as old as the first message that is repeated behind it."""
    await db.execute(
        """WITH outdated AS (DELETE FROM sessions.replays WHERE session_uid = $1 AND store_uid = $2 AND seq > $3)
           UPDATE sessions.trims SET compared_seq = $4 WHERE session_uid = $1 AND store_uid = $2""",
        *_key(session),
        trim["after_seq"],
        compared_seq,
    )
    originals, summaries = matches.originals, matches.summaries
    if originals:
        await db.execute(
            """INSERT INTO sessions.replays
               SELECT $2, $1, i.seq, CASE WHEN NOT summary THEN m.seq END,
                      CASE WHEN i.seq <= $3 THEN i.position WHEN summary THEN i.seq - 1 ELSE m.first_position END,
                      m.first_seen_time, CASE WHEN m.message_id IS NULL THEN i.event_time ELSE m.event_time END,
                      m.copied OR summary AND i.seq > $3, CASE WHEN renamed THEN m.message_id END
               FROM unnest($4::bigint[], $5::bigint[], $6::boolean[], $7::boolean[])
                        AS found (seq, removed_seq, summary, renamed),
                    LATERAL (SELECT * FROM sessions.items WHERE session_uid = $1 AND seq = found.seq LIMIT 1) i,
                    LATERAL (SELECT * FROM sessions.removed_messages
                             WHERE session_uid = $1 AND store_uid = $2 AND seq = removed_seq LIMIT 1) m""",
            *_key(session),
            trim["positional_seq"],
            [*originals, *summaries],
            [*originals.values(), *[next(iter(originals.values()))] * len(summaries)],
            [False] * len(originals) + [True] * len(summaries),
            [seq in matches.renamed for seq in (*originals, *summaries)],
        )


async def copy_to_fork(db: Queryable, source: Row, fork: Row) -> None:
    """The copy of a replay is as old as the original."""
    await db.execute(
        """INSERT INTO sessions.replays
           SELECT $2, $3, i.position + 1, NULL, i.position, r.first_seen_time, NULL, true, r.message_id
           FROM sessions.replays r JOIN sessions.items i USING (session_uid, seq)
           WHERE r.session_uid = $1 AND r.store_uid = $2 AND i.position < $4""",
        *_key(source),
        fork["uid"],
        fork["copied_seq"],
    )


def _key(session: Row) -> tuple[int, int]:
    return session["uid"], session["store_uid"]
