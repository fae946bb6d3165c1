"""SQL for what runs have read, committed and proposed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import msgspec

from afterturn.db.database import Connection, Database, Queryable, Row
from afterturn.memory.change import Change
from afterturn.memory.queries.actors import LockedActor
from afterturn.v1.memory_ledger_pb2 import ActorProgress, CommitWindowRequest, LedgerRun

# Both statements below take: store uid, actor id, pipeline uid, run, and whether only this run's marks count.
_POSITION = """
    p.windows, p.entries_added, p.entries_updated, p.entries_deleted, p.tally,
    ARRAY(SELECT ARRAY[session_uid, CASE WHEN $5 THEN run_seq ELSE seq END] FROM memory.checkpoints
          WHERE actor_uid = a.uid AND pipeline_uid = $3 AND (run = $4 OR NOT $5)) AS checkpoints"""
_FORGOTTEN = """
    SELECT fingerprint FROM memory.forgotten_sources f WHERE actor_uid = a.uid
    AND NOT EXISTS (SELECT FROM memory.changes WHERE uid = f.change_uid AND reverted)"""
# The planner's statistics have no rows of a run that has just begun, so with a plain join it would expect none and
# read all the run's progress for every actor. LIMIT 1 makes it look up the one row.
_ACTOR = """
    memory.actors a
    LEFT JOIN LATERAL (SELECT * FROM memory.progress WHERE run = $4 AND actor_uid = a.uid LIMIT 1) p ON true
    WHERE a.store_uid = $1 AND a.actor_id = $2"""

_READ = f"""
    SELECT {_POSITION}, erase_time, ARRAY({_FORGOTTEN}) AS forgotten_sources,
           ARRAY(SELECT fingerprint FROM memory.seen_messages
                 WHERE actor_uid = a.uid AND pipeline_uid = $3 AND (run = $4 OR NOT $5)) AS seen_messages,
           ARRAY(SELECT fingerprint FROM memory.erased_messages WHERE actor_uid = a.uid) AS erased_messages
    FROM {_ACTOR}"""
_CHECK = f"""
    SELECT {_POSITION}, ARRAY({_FORGOTTEN} AND fingerprint = ANY($6)) AS forgotten_sources,
           EXISTS (SELECT FROM memory.closed_runs WHERE run = $4) AS closed
    FROM {_ACTOR}"""


@dataclass(frozen=True, slots=True)
class RunPosition:
    """Where a run stands with an actor. Each query fills in the parts that its caller needs."""

    progress: ActorProgress
    checkpoints: dict[int, int]
    forgotten_sources: list[bytes]
    closed: bool = False
    erase_time: datetime | None = None
    seen_messages: list[bytes] = field(default_factory=list)
    erased_messages: list[bytes] = field(default_factory=list)


async def read_position(db: Queryable, run: LedgerRun, actor_id: str) -> RunPosition | None:
    """None for an actor that has never been written."""
    row = await db.fetchrow(_READ, *_scope(run, actor_id))
    return _position(row) if row else None


async def check_position(actor: LockedActor, run: LedgerRun, cited: Iterable[bytes] = ()) -> RunPosition:
    """Of the forgotten sources, returns only those that are cited."""
    (row,) = await actor.connection.fetch(_CHECK, *_scope(run, actor.actor_id), list(cited))
    return _position(row)


async def hold_open(connection: Connection, run: LedgerRun) -> None:
    """Makes `close` wait for this transaction. Advisory, because all of a run's workers take it at once."""
    await connection.execute("SELECT pg_advisory_xact_lock_shared(hashtextextended($1, 0))", run.name)


async def close(db: Database, run: LedgerRun) -> None:
    await db.execute(
        """INSERT INTO memory.closed_runs SELECT $1, $2 FROM pg_advisory_xact_lock(hashtextextended($1, 0))
           ON CONFLICT DO NOTHING""",
        run.name,
        run.pipeline_uid,
    )


async def advance(actor: LockedActor, request: CommitWindowRequest, progress: ActorProgress) -> None:
    """Records that the window has been read."""
    await actor.connection.execute(
        """WITH checkpoints AS (
               INSERT INTO memory.checkpoints AS c
               SELECT $1, $2, session_uid, seq, $3, seq FROM unnest($4::bigint[], $5::bigint[]) moves (session_uid, seq)
               ON CONFLICT ON CONSTRAINT checkpoints_pkey
               DO UPDATE SET seq = greatest(c.seq, excluded.seq), run = $3, run_seq = excluded.seq),
           seen AS (
               INSERT INTO memory.seen_messages SELECT $1, $2, unnest($6::bytea[]), $3
               ON CONFLICT ON CONSTRAINT seen_messages_pkey DO UPDATE SET run = $3),
           erased AS (INSERT INTO memory.erased_messages SELECT $1, unnest($7::bytea[]) ON CONFLICT DO NOTHING)
           INSERT INTO memory.progress VALUES ($1, $3, $2, $8, $9, $10, $11, $12)
           ON CONFLICT ON CONSTRAINT progress_pkey
           DO UPDATE SET windows = $8, entries_added = $9, entries_updated = $10, entries_deleted = $11, tally = $12""",
        actor.uid,
        request.run.pipeline_uid,
        request.run.name,
        [move.session_uid for move in request.checkpoints],
        [move.to_seq for move in request.checkpoints],
        list(set(request.seen_messages)),
        list(request.erased_messages),
        progress.windows,
        progress.entries_added,
        progress.entries_updated,
        progress.entries_deleted,
        progress.tally,
    )


async def propose(actor: LockedActor, request: CommitWindowRequest, preview: list[Change]) -> None:
    """A job that ran twice replaces its own proposal, so the counts it reports are those of the one kept."""
    await actor.connection.execute(
        """INSERT INTO memory.proposals VALUES ($1, $2, $3, $4, $5)
           ON CONFLICT ON CONSTRAINT proposals_pkey DO UPDATE SET request = $4, preview = $5""",
        actor.uid,
        request.run.name,
        request.run.pipeline_uid,
        request.SerializeToString(),
        preview,
    )


async def take_proposal(actor: LockedActor, run: LedgerRun) -> CommitWindowRequest | None:
    query = "DELETE FROM memory.proposals WHERE actor_uid = $1 AND run = $2 RETURNING request"
    request = await actor.connection.fetchval(query, actor.uid, run.name)
    return CommitWindowRequest.FromString(request) if request else None


async def proposed_changes(db: Queryable, run: LedgerRun, actor_id: str) -> list[Change]:
    preview = await db.fetchval(
        """SELECT preview FROM memory.proposals
           WHERE run = $3 AND actor_uid = (SELECT uid FROM memory.actors WHERE store_uid = $1 AND actor_id = $2)""",
        run.store_uid,
        actor_id,
        run.name,
    )
    return msgspec.convert(preview or [], list[Change])


async def drop_runs(db: Queryable, runs: Sequence[str]) -> None:
    await db.execute(
        """WITH progress AS (DELETE FROM memory.progress WHERE run = ANY($1)),
                proposals AS (DELETE FROM memory.proposals WHERE run = ANY($1))
           DELETE FROM memory.closed_runs WHERE run = ANY($1)""",
        runs,
    )


async def drop_pipeline(db: Queryable, pipeline_uid: int) -> None:
    """Its seen messages stay: a later erasure needs them to know a replay."""
    await db.execute(
        """WITH checkpoints AS (DELETE FROM memory.checkpoints WHERE pipeline_uid = $1),
                progress AS (DELETE FROM memory.progress WHERE pipeline_uid = $1),
                proposals AS (DELETE FROM memory.proposals WHERE pipeline_uid = $1)
           DELETE FROM memory.closed_runs WHERE pipeline_uid = $1""",
        pipeline_uid,
    )


def _scope(run: LedgerRun, actor_id: str) -> tuple[int, str, int, str, bool]:
    return run.store_uid, actor_id, run.pipeline_uid, run.name, run.from_start or not run.pipeline_uid


def _position(row: Row) -> RunPosition:
    columns = dict(row)
    progress = ActorProgress(**{name: columns.pop(name) for name in ActorProgress.DESCRIPTOR.fields_by_name})
    return RunPosition(progress, dict(columns.pop("checkpoints")), **columns)
