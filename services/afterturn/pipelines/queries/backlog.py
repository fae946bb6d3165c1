"""Which sessions hold items that a pipeline has not read."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from afterturn.db.database import Database, Row
from afterturn.pipelines.policy import DEFAULT_MIN_NEW_ITEMS, DEFAULT_QUIET_PERIOD
from afterturn.pipelines.reading import Unread
from afterturn.rpc.times import to_datetime
from afterturn.v1.session_feed_pb2 import FeedSession


def due_actors(pipeline_uid: str, policy: str) -> str:
    """A query for the actors that ALWAYS_ON should distil now. Both arguments are SQL expressions."""
    return f"""
        SELECT actor_id FROM pipelines.backlog
        WHERE pipeline_uid = {pipeline_uid} AND last_seq > read_seq
          AND NOT EXISTS (
              SELECT FROM pipelines.backoffs
              WHERE (pipeline_uid, actor_id) = (backlog.pipeline_uid, backlog.actor_id) AND retry_time > now())
          AND NOT EXISTS (
              SELECT FROM pipelines.runs
              WHERE (pipeline_uid, only_actor) = (backlog.pipeline_uid, backlog.actor_id) AND state = 'RUNNING')
        GROUP BY actor_id
        HAVING sum(last_seq - greatest(read_seq, copied_seq))
                >= coalesce(({policy} ->> 'min_new_items')::int, {DEFAULT_MIN_NEW_ITEMS})
            OR now() - max(last_activity_time)
                >= coalesce({policy} ->> 'quiet_period', '{DEFAULT_QUIET_PERIOD.total_seconds()}s')::interval"""


async def feed_cursor(db: Database, pipeline_uid: int, session_filter: str) -> str:
    """Empty after a change of filter, since sessions that were passed over may match now."""
    cursor = await db.fetchval(
        "SELECT feed_cursor FROM pipelines.pipelines WHERE uid = $1 AND feed_filter = $2", pipeline_uid, session_filter
    )
    return cursor or ""


async def save_feed_cursor(db: Database, pipeline_uid: int, session_filter: str, cursor: str) -> None:
    await db.execute(
        "UPDATE pipelines.pipelines SET feed_filter = $2, feed_cursor = $3 WHERE uid = $1",
        pipeline_uid,
        session_filter,
        cursor,
    )


async def note_sessions(db: Database, pipeline_uid: int, sessions: Sequence[FeedSession]) -> None:
    await db.execute(
        """INSERT INTO pipelines.backlog AS known
               (pipeline_uid, actor_id, session_uid, last_seq, copied_seq, last_activity_time, unread_since)
           SELECT $1, listed.*, activity
           FROM unnest($2::text[], $3::bigint[], $4::bigint[], $5::bigint[], $6::timestamptz[])
               AS listed (actor_id, session_uid, last_seq, copied_seq, activity)
           ORDER BY session_uid
           ON CONFLICT (pipeline_uid, actor_id, session_uid) DO UPDATE
           SET last_seq = excluded.last_seq, last_activity_time = excluded.last_activity_time,
               unread_since = CASE WHEN known.last_seq > known.read_seq
                                   THEN known.unread_since ELSE excluded.unread_since END
           WHERE excluded.last_seq > known.last_seq""",
        pipeline_uid,
        [session.actor_id for session in sessions],
        [session.uid for session in sessions],
        [session.last_seq for session in sessions],
        [session.copied_seq for session in sessions],
        [to_datetime(session.last_activity_time) for session in sessions],
    )


async def differing(db: Database, pipeline_uid: int, sessions: Sequence[FeedSession]) -> list[Row]:
    """What was last known of those sessions that are no longer as they were then."""
    return await db.fetch(
        """SELECT session_uid, last_seq, last_activity_time
           FROM pipelines.backlog
           JOIN unnest($2::text[], $3::bigint[], $4::bigint[], $5::timestamptz[])
               AS listed (actor_id, session_uid, seq, activity) USING (actor_id, session_uid)
           WHERE pipeline_uid = $1 AND (last_seq, last_activity_time) <> (seq, activity)""",
        pipeline_uid,
        [session.actor_id for session in sessions],
        [session.uid for session in sessions],
        [session.last_seq for session in sessions],
        [to_datetime(session.last_activity_time) for session in sessions],
    )


async def rewind(db: Database, pipeline_uid: int, session: FeedSession) -> None:
    await db.execute(
        """UPDATE pipelines.backlog SET rewound = true, read_seq = 0, last_seq = $4, last_activity_time = $5
           WHERE pipeline_uid = $1 AND actor_id = $2 AND session_uid = $3""",
        pipeline_uid,
        session.actor_id,
        session.uid,
        session.last_seq,
        to_datetime(session.last_activity_time),
    )


async def unread(db: Database, pipeline_uid: int, actor_id: str, *, from_start: bool) -> dict[int, Unread]:
    """An actor's sessions that have something to read, by uid, oldest first."""
    rows = await db.fetch(
        """SELECT session_uid, last_seq, rewound FROM pipelines.backlog
           WHERE pipeline_uid = $1 AND actor_id = $2 AND (last_seq > read_seq OR $3) ORDER BY session_uid""",
        pipeline_uid,
        actor_id,
        from_start,
    )
    return {row["session_uid"]: Unread(row["last_seq"], row["rewound"] and not from_start) for row in rows}


async def mark_read(
    db: Database, pipeline_uid: int, actor_id: str, seqs: Mapping[int, int], *, rewound: Sequence[int] = ()
) -> None:
    """`rewound` names the sessions that were read from their start, and so have a true checkpoint again.

    Does not wait for the disk: if a crash loses it, the next run only finds the actor to have nothing new.
    """
    await db.execute(
        """UPDATE pipelines.backlog SET read_seq = reached.seq, rewound = false
           FROM unnest($3::bigint[], $4::bigint[]) AS reached (uid, seq)
           WHERE pipeline_uid = $1 AND actor_id = $2 AND session_uid = reached.uid
             AND read_seq < reached.seq AND (NOT rewound OR session_uid = ANY($5))
           RETURNING set_config('synchronous_commit', 'off', true)""",
        pipeline_uid,
        actor_id,
        list(seqs),
        list(seqs.values()),
        rewound,
    )


async def forget_sessions(db: Database, pipeline_uid: int, actor_id: str, session_uids: Sequence[int]) -> None:
    """For those that are deleted or no longer match the filter. The feed lists one again if it comes to match."""
    await db.execute(
        "DELETE FROM pipelines.backlog WHERE pipeline_uid = $1 AND actor_id = $2 AND session_uid = ANY($3)",
        pipeline_uid,
        actor_id,
        session_uids,
    )


async def oldest_unread(db: Database) -> dict[str, timedelta]:
    """By the trigger of the pipelines, since waiting means something else for each."""
    rows = await db.fetch(
        """SELECT policy ->> 'trigger' AS trigger, now() - min(oldest) AS age
           FROM pipelines.pipelines, LATERAL (
               SELECT min(unread_since) AS oldest FROM pipelines.backlog
               WHERE pipeline_uid = uid AND last_seq > read_seq) AS unread
           WHERE NOT deleted AND oldest IS NOT NULL GROUP BY 1"""
    )
    return {row["trigger"]: row["age"] for row in rows}
