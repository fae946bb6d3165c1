"""SQL for indexed messages and their vectors."""

from collections.abc import Sequence
from datetime import timedelta

from afterturn.db.database import Connection, Queryable, Row
from afterturn.recall.messages import IndexedMessage

_COLUMNS = ", ".join(f"m.{column}" for column in IndexedMessage._fields)
_KEY = "m.store_uid, m.session_uid, m.seq, m.part"
# Most questions are about what the user said, and the assistant says far more.
_USERS_LEAD = timedelta(seconds=30)
_OTHER_EMBEDDERS = "(SELECT 0::bigint AS key UNION ALL SELECT key FROM recall.embedders WHERE key <> $1) AS other"


def as_message(row: Row) -> IndexedMessage:
    return IndexedMessage._make(row[: len(IndexedMessage._fields)])


async def add(connection: Connection, store_uid: int, messages: Sequence[IndexedMessage]) -> None:
    """Passes over a message that its session already holds, which cannot be popped before this one is."""
    values = ", ".join(f"${number + 3}" for number in range(len(IndexedMessage._fields)))
    await connection.executemany(
        f"""INSERT INTO recall.messages (store_uid, due_time, {", ".join(IndexedMessage._fields)})
            VALUES ($1, $2, {values}) ON CONFLICT DO NOTHING""",
        [(store_uid, message.create_time + _USERS_LEAD * message.from_user, *message) for message in messages],
    )


async def delete_after(db: Queryable, store_uid: int, session_uid: int, seq: int) -> None:
    query = "DELETE FROM recall.messages WHERE store_uid = $1 AND session_uid = $2 AND seq > $3"
    await db.execute(query, store_uid, session_uid, seq)


async def since(db: Queryable, store_uid: int, actor_id: str, first_seqs: dict[int, int], embedder: int) -> list[Row]:
    """The messages of each session from a seq on, in order, with the `vectors` of this embedder."""
    return await db.fetch(
        f"""SELECT {_COLUMNS}, CASE WHEN m.embedder = $5 THEN m.vectors END AS vectors
            FROM unnest($3::bigint[], $4::bigint[]) AS wanted (uid, seq), LATERAL (
                SELECT m.* FROM recall.sessions s JOIN recall.messages m USING (store_uid, session_uid)
                WHERE s.store_uid = $1 AND s.actor_id = $2 AND s.session_uid = wanted.uid AND m.seq >= wanted.seq
                ORDER BY m.seq, m.part) m""",
        store_uid,
        actor_id,
        list(first_seqs),
        list(first_seqs.values()),
        embedder,
    )


async def vectors(db: Queryable, store_uid: int, messages: Sequence[IndexedMessage], embedder: int) -> dict[int, bytes]:
    """Those that this embedder has made, by the message's place in `messages`."""
    rows = await db.fetch(
        """SELECT number - 1, m.vectors
           FROM unnest($3::bigint[], $4::bytea[]) WITH ORDINALITY AS wanted (uid, fingerprint, number), LATERAL (
               SELECT embedder, vectors FROM recall.messages
               WHERE store_uid = $1 AND session_uid = wanted.uid AND fingerprint = wanted.fingerprint LIMIT 1) m
           WHERE m.embedder = $2 AND m.vectors IS NOT NULL""",
        store_uid,
        embedder,
        [message.session_uid for message in messages],
        [message.fingerprint for message in messages],
    )
    return {row[0]: row[1] for row in rows}


async def use_embedder(db: Queryable, key: int, name: str, *, starting: bool, alive: timedelta) -> bool:
    """Says whether it started last of those used within `alive`. It seldom writes, so that an idle server rests."""
    await db.execute(
        """INSERT INTO recall.embedders AS e (key, name) SELECT $1, $2
           WHERE $3 OR NOT EXISTS (SELECT FROM recall.embedders WHERE key = $1 AND use_time > now() - $4::interval / 2)
           ON CONFLICT (key) DO UPDATE
           SET use_time = now(), start_time = CASE WHEN $3 THEN now() ELSE e.start_time END""",
        key,
        name,
        starting,
        alive,
    )
    query = "SELECT key FROM recall.embedders WHERE use_time > now() - $1::interval ORDER BY start_time DESC LIMIT 1"
    return bool(await db.fetchval(query, alive) == key)


async def claim_unembedded(db: Queryable, embedder: int, count: int, lease: timedelta) -> list[Row]:
    """Each with its `store_uid`."""
    return await db.fetch(
        f"""WITH due AS MATERIALIZED (
                SELECT m.* FROM {_OTHER_EMBEDDERS}, LATERAL (
                    SELECT {_KEY} FROM recall.messages m WHERE embedder = other.key AND claim_end_time < now()
                    ORDER BY due_time DESC LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED) m
                LIMIT $2)
            UPDATE recall.messages m SET claim_end_time = now() + $3 FROM due
            WHERE ({_KEY}) = (due.store_uid, due.session_uid, due.seq, due.part) RETURNING {_COLUMNS}, m.store_uid""",
        embedder,
        count,
        lease,
    )


async def save_vectors(db: Queryable, embedder: int, claimed: Sequence[Row], vectors: Sequence[bytes]) -> None:
    """Passes over a message that is being deleted, and so never waits."""
    await db.execute(
        f"""WITH held AS MATERIALIZED (
                SELECT m.*, made.vectors
                FROM unnest($2::bigint[], $3::bigint[], $4::bytea[], $5::bytea[])
                     AS made (store_uid, session_uid, fingerprint, vectors), LATERAL (
                    SELECT {_KEY} FROM recall.messages m
                    WHERE (store_uid, session_uid, fingerprint) = (made.store_uid, made.session_uid, made.fingerprint)
                    FOR NO KEY UPDATE SKIP LOCKED) m)
            UPDATE recall.messages m SET embedder = $1, vectors = held.vectors, claim_end_time = 'epoch' FROM held
            WHERE ({_KEY}) = (held.store_uid, held.session_uid, held.seq, held.part)""",
        embedder,
        *([row[column] for row in claimed] for column in ("store_uid", "session_uid", "fingerprint")),
        vectors,
    )


async def count_unembedded(db: Queryable, embedder: int) -> int:
    query = f"""SELECT sum((SELECT count(*) FROM recall.messages WHERE embedder = other.key))::bigint
                FROM {_OTHER_EMBEDDERS}"""
    return int(await db.fetchval(query, embedder))
