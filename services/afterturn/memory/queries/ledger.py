"""SQL for what runs have read, committed and proposed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from afterturn.db.database import Connection, Database, Queryable, Row
from afterturn.memory.change import Change
from afterturn.memory.queries.actors import LockedActor
from afterturn.v1.memory_ledger_pb2 import (
    ActorProgress,
    CommitWindowRequest,
    LedgerRun,
    ReadActorResponse,
    RecogniseMessagesRequest,
    RecogniseMessagesResponse,
)
from afterturn.v1.memory_pb2 import RejectedFact

# The statements below take: store uid, actor id, pipeline uid, run, and whether only this run's marks count.
_POSITION = """
    p.windows, p.entries_added, p.entries_updated, p.entries_deleted, p.caller_counts,
    ARRAY(SELECT ARRAY[session_uid, CASE WHEN $5 THEN run_seq ELSE seq END] FROM memory.checkpoints
          WHERE actor_uid = a.uid AND pipeline_uid = $3 AND (run = $4 OR NOT $5)) AS checkpoints"""
_SPENT = """
    SELECT fingerprint FROM memory.spent_sources s WHERE actor_uid = a.uid
    AND NOT EXISTS (SELECT FROM memory.changes WHERE uid = s.change_uid AND reverted OFFSET 0)"""
# The planner's statistics have no rows of a run that has just begun, so with a plain join it would expect none and
# read all the run's progress for every actor. LIMIT 1 makes it look up the one row.
_PROGRESS = "LEFT JOIN LATERAL (SELECT * FROM memory.progress WHERE run = $4 AND actor_uid = a.uid LIMIT 1) p ON true"
_THE_ACTOR = "a.store_uid = $1 AND a.actor_id = $2"
_OWN_PATHS = 200
_REJECTED_KEPT, _REJECTED_LISTED = 100, 200

# The subquery hides the length of $6, for which Postgres would plan the statement anew at every call.
_READ = f"""
    SELECT {_POSITION}, erase_time, a.version, ARRAY({_SPENT} AND forgotten) AS forgotten_sources,
           ARRAY(SELECT path FROM memory.entries WHERE actor_uid = a.uid AND NOT pinned AND session_id = ''
                 ORDER BY version DESC LIMIT {_OWN_PATHS}) AS own_paths,
           ARRAY(SELECT shared FROM unnest((SELECT $6::text[])) shared WHERE NOT EXISTS (
               SELECT FROM memory.entries WHERE actor_uid = a.uid AND md5(path) = md5(shared) AND pinned OFFSET 0)
           ) AS shared_paths
    FROM (SELECT) always LEFT JOIN memory.actors a ON {_THE_ACTOR} {_PROGRESS}"""
_CHECK = f"""
    SELECT {_POSITION}, ARRAY({_SPENT} AND forgotten AND fingerprint = ANY($6)) AS forgotten_sources,
           EXISTS (SELECT FROM memory.closed_runs WHERE run = $4) AS closed
    FROM memory.actors a {_PROGRESS} WHERE {_THE_ACTOR}"""
_RECOGNISE = f"""
    SELECT ARRAY(SELECT fingerprint FROM memory.seen_messages
                 WHERE actor_uid = a.uid AND pipeline_uid = $3 AND fingerprint = ANY($6)
                   AND (run = $4 OR NOT $5)) AS seen,
           ARRAY(SELECT fingerprint FROM memory.erased_messages
                 WHERE actor_uid = a.uid AND fingerprint = ANY($6)) AS erased
    FROM memory.actors a WHERE {_THE_ACTOR}"""


@dataclass(frozen=True, slots=True)
class RunPosition:
    """How far a run has got with an actor, as a commit checks it."""

    progress: ActorProgress
    checkpoints: dict[int, int]
    # Only those that the commit cites.
    forgotten_sources: list[bytes]
    closed: bool


async def read_actor(db: Queryable, run: LedgerRun, actor_id: str, layout: Sequence[str]) -> ReadActorResponse:
    (row,) = await db.fetch(_READ, *_scope(run, actor_id), layout)
    return ReadActorResponse(**_with_progress(row))


async def check_position(actor: LockedActor, run: LedgerRun, cited: Iterable[bytes] = ()) -> RunPosition:
    (row,) = await actor.connection.fetch(_CHECK, *_scope(run, actor.actor_id), list(cited))
    return RunPosition(**_with_progress(row))


async def recognise(db: Queryable, request: RecogniseMessagesRequest) -> RecogniseMessagesResponse:
    row = await db.fetchrow(_RECOGNISE, *_scope(request.run, request.actor_id), list(request.fingerprints))
    return RecogniseMessagesResponse(**dict(row or {}))


async def spent(db: Queryable, run: LedgerRun, actor_id: str, fingerprints: Sequence[bytes]) -> list[bytes]:
    query = f"SELECT ARRAY({_SPENT} AND fingerprint = ANY($3)) FROM memory.actors a WHERE {_THE_ACTOR}"
    return await db.fetchval(query, run.store_uid, actor_id, list(fingerprints)) or []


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
    """Records that the window has been read. Reading from the start again never sets a checkpoint back."""
    await actor.connection.execute(
        """WITH checkpoints AS (
               INSERT INTO memory.checkpoints AS c
               SELECT $1, $2, session_uid, seq, $3, seq FROM unnest($4::bigint[], $5::bigint[]) moves (session_uid, seq)
               ON CONFLICT ON CONSTRAINT checkpoints_pkey
               DO UPDATE SET seq = greatest(CASE WHEN $14 THEN c.seq END, excluded.seq),
                             run = $3, run_seq = excluded.seq),
           seen AS (
               INSERT INTO memory.seen_messages SELECT $1, $2, unnest($6::bytea[]), $3
               ON CONFLICT ON CONSTRAINT seen_messages_pkey DO UPDATE SET run = $3),
           erased AS (INSERT INTO memory.erased_messages SELECT $1, unnest($7::bytea[]) ON CONFLICT DO NOTHING),
           maintained AS (UPDATE memory.actors SET maintained_version = $13 WHERE uid = $1 AND $13::bigint > 0)
           INSERT INTO memory.progress VALUES ($1, $3, $2, $8, $9, $10, $11, $12)
           ON CONFLICT ON CONSTRAINT progress_pkey
           DO UPDATE SET windows = $8, entries_added = $9, entries_updated = $10, entries_deleted = $11,
                         caller_counts = $12""",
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
        progress.caller_counts,
        request.maintained_version,
        request.run.from_start,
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


async def keep_rejected(actor: LockedActor, request: CommitWindowRequest) -> None:
    await actor.connection.execute(
        """INSERT INTO memory.rejected_facts VALUES ($1, $2, $3, $4, $5)
           ON CONFLICT ON CONSTRAINT rejected_facts_pkey DO UPDATE SET facts = $5""",
        actor.uid,
        request.run.name,
        request.window,
        request.run.pipeline_uid,
        [fact.SerializeToString() for fact in request.rejected_facts[:_REJECTED_KEPT]],
    )


async def rejected(db: Queryable, run: LedgerRun, actor_id: str) -> list[RejectedFact]:
    rows = await db.fetch(
        f"""SELECT fact FROM memory.actors a JOIN memory.rejected_facts ON actor_uid = a.uid AND run = $3,
                unnest(facts) WITH ORDINALITY listed (fact, number)
            WHERE {_THE_ACTOR} ORDER BY window_number, number LIMIT {_REJECTED_LISTED}""",
        run.store_uid,
        actor_id,
        run.name,
    )
    return [RejectedFact.FromString(row["fact"]) for row in rows]


async def take_proposal(actor: LockedActor, run: LedgerRun) -> CommitWindowRequest | None:
    query = "DELETE FROM memory.proposals WHERE actor_uid = $1 AND run = $2 RETURNING request"
    request = await actor.connection.fetchval(query, actor.uid, run.name)
    return CommitWindowRequest.FromString(request) if request else None


async def proposal_sessions(db: Queryable, run: LedgerRun, actor_id: str) -> list[int]:
    request = await db.fetchval(
        f"""SELECT request FROM memory.actors a JOIN memory.proposals ON actor_uid = a.uid AND run = $3
            WHERE {_THE_ACTOR}""",
        run.store_uid,
        actor_id,
        run.name,
    )
    return [move.session_uid for move in CommitWindowRequest.FromString(request or b"").checkpoints]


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
                rejected AS (DELETE FROM memory.rejected_facts WHERE run = ANY($1)),
                proposals AS (DELETE FROM memory.proposals WHERE run = ANY($1))
           DELETE FROM memory.closed_runs WHERE run = ANY($1)""",
        runs,
    )


async def drop_pipeline(db: Queryable, pipeline_uid: int) -> None:
    """Its seen messages stay: a later erasure needs them to know a replay."""
    await db.execute(
        """WITH checkpoints AS (DELETE FROM memory.checkpoints WHERE pipeline_uid = $1),
                progress AS (DELETE FROM memory.progress WHERE pipeline_uid = $1),
                rejected AS (DELETE FROM memory.rejected_facts WHERE pipeline_uid = $1),
                proposals AS (DELETE FROM memory.proposals WHERE pipeline_uid = $1)
           DELETE FROM memory.closed_runs WHERE pipeline_uid = $1""",
        pipeline_uid,
    )


def _scope(run: LedgerRun, actor_id: str) -> tuple[int, str, int, str, bool]:
    return run.store_uid, actor_id, run.pipeline_uid, run.name, run.from_start or not run.pipeline_uid


def _with_progress(row: Row) -> dict[str, Any]:
    columns = dict(row)
    progress = ActorProgress(**{name: columns.pop(name) for name in ActorProgress.DESCRIPTOR.fields_by_name})
    return columns | {"progress": progress, "checkpoints": dict(columns["checkpoints"])}
