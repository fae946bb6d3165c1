"""A run's life: started, ended, and perhaps reopened to be applied or reverted."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import asyncpg

from afterturn.db.database import Database, Row
from afterturn.pipelines.records import ACTOR_COUNTERS, WORK_COUNTERS, Run, policy_to_json
from afterturn.telemetry import tracing
from afterturn.v1.pipelines_pb2 import DreamerPolicy, PipelineRun, RunMemoryPipelineRequest

# What `Run.of` reads, from `run` and `pipeline`.
COLUMNS = f"""
    run.id, run.pipeline_uid, run.policy, run.trigger, run.from_start, run.dry_run, run.trace, run.state, run.phase,
    run.round, run.planned, run.error, run.notices, run.create_time, run.end_time,
    run.only_actor, run.first_state, run.first_error, run.model_trouble,
    {", ".join(f"run.{name}" for name in WORK_COUNTERS + ACTOR_COUNTERS)},
    pipeline.id AS pipeline_id, pipeline.creator_uid,
    pipeline.session_store, pipeline.session_store_uid, pipeline.memory_store, pipeline.memory_store_uid"""
WITH_PIPELINE = "JOIN pipelines.pipelines AS pipeline ON pipeline.uid = run.pipeline_uid"
_SELECT = f"SELECT {COLUMNS} FROM pipelines.runs AS run {WITH_PIPELINE}"
THIS_ROUND = "id = $1 AND round = $2 AND state = 'RUNNING'"


def _run(row: Row | None) -> Run | None:
    return Run.of(row) if row else None


async def start(
    db: Database, pipeline_uid: int, policy: DreamerPolicy, trigger: str, options: RunMemoryPipelineRequest
) -> Run | None:
    """None while another is in progress, or if the pipeline has been deleted."""
    row = await db.fetchrow(
        f"""WITH run AS (
                INSERT INTO pipelines.runs (pipeline_uid, policy, trigger, actor_ids, from_start, dry_run, trace)
                SELECT uid, $2, $3, $4, $5, $6, $7 FROM pipelines.pipelines WHERE uid = $1 AND NOT deleted FOR SHARE
                ON CONFLICT DO NOTHING RETURNING *
            )
            SELECT {COLUMNS} FROM run {WITH_PIPELINE}""",
        pipeline_uid,
        policy_to_json(policy),
        trigger,
        list(options.actor_ids),
        options.from_start,
        options.dry_run,
        tracing.context(),
    )
    return _run(row)


async def start_for_actor(db: Database, pipeline_uid: int, policy: DreamerPolicy, actor_id: str) -> Run | None:
    """Or returns the actor's run that has yet to look for new items. None if the pipeline has been deleted."""
    row = await db.fetchrow(
        f"""WITH run AS (
                INSERT INTO pipelines.runs
                    (pipeline_uid, policy, trigger, actor_ids, from_start, dry_run, trace, only_actor, joinable)
                SELECT uid, $2, 'MANUAL_ONLY', ARRAY[$3::text], false, false, $4, $3, true
                FROM pipelines.pipelines WHERE uid = $1 AND NOT deleted FOR KEY SHARE
                ON CONFLICT (pipeline_uid, only_actor) WHERE state = 'RUNNING' AND joinable AND NOT planned
                DO UPDATE SET policy = excluded.policy RETURNING *
            )
            SELECT {COLUMNS} FROM run {WITH_PIPELINE}""",
        pipeline_uid,
        policy_to_json(policy),
        actor_id,
        tracing.context(),
    )
    return _run(row)


async def close_to_joiners(db: Database, run: Run) -> Run | None:
    """Lets a run for one actor begin. None while an earlier one for that actor is reading the same items."""
    row = await db.fetchrow(
        f"""WITH run AS (
                UPDATE pipelines.runs AS this SET joinable = false
                WHERE {THIS_ROUND} AND NOT EXISTS (
                    SELECT FROM pipelines.runs
                    WHERE (pipeline_uid, only_actor) = (this.pipeline_uid, this.only_actor)
                      AND state = 'RUNNING' AND id < this.id)
                RETURNING *
            )
            SELECT {COLUMNS} FROM run {WITH_PIPELINE}""",
        run.id,
        run.round,
    )
    return _run(row)


async def start_scheduled(db: Database, due: Row, policy: DreamerPolicy, next_run_time: datetime | None) -> None:
    """Of all the workers that saw the same time come, one starts the run and moves the time on."""
    await db.execute(
        """WITH run AS (
               INSERT INTO pipelines.runs (pipeline_uid, policy, trigger, actor_ids, from_start, dry_run, trace)
               SELECT uid, $3, 'SCHEDULED', '{}', false, false, '{}' FROM pipelines.pipelines
               WHERE uid = $1 AND next_run_time = $2 AND NOT deleted FOR NO KEY UPDATE
               ON CONFLICT DO NOTHING RETURNING pipeline_uid
           )
           UPDATE pipelines.pipelines SET next_run_time = $4 FROM run WHERE uid = run.pipeline_uid""",
        due["uid"],
        due["next_run_time"],
        policy_to_json(policy),
        next_run_time,
    )


async def find(db: Database, pipeline_uid: int, run_id: int) -> Run | None:
    return _run(await db.fetchrow(f"{_SELECT} WHERE run.pipeline_uid = $1 AND run.id = $2", pipeline_uid, run_id))


async def find_running(db: Database, run_id: int, round: int) -> Run | None:
    query = f"{_SELECT} WHERE run.id = $1 AND run.round = $2 AND run.state = 'RUNNING'"
    return _run(await db.fetchrow(query, run_id, round))


async def all_running(db: Database) -> list[Row]:
    return await db.fetch("SELECT id, round, only_actor FROM pipelines.runs WHERE state = 'RUNNING'")


async def in_progress(db: Database, pipeline_uid: int) -> Run | None:
    """Runs for one actor do not count, since they are in nobody's way."""
    query = f"{_SELECT} WHERE run.pipeline_uid = $1 AND run.state = 'RUNNING' AND run.only_actor = ''"
    return _run(await db.fetchrow(query, pipeline_uid))


async def note_model_trouble(db: Database, run: Run, trouble: str) -> None:
    query = f"UPDATE pipelines.runs SET model_trouble = $3 WHERE {THIS_ROUND} AND model_trouble <> $3"
    await db.execute(query, run.id, run.round, trouble)


async def page(
    db: Database,
    pipeline_uid: int,
    before_id: int,
    limit: int,
    state: "PipelineRun.State.V" = PipelineRun.STATE_UNSPECIFIED,
) -> list[Run]:
    query = f"""{_SELECT} WHERE run.pipeline_uid = $1 AND run.id < $2 AND $4 IN (run.state, 'STATE_UNSPECIFIED')
                ORDER BY run.id DESC LIMIT $3"""
    return [Run.of(row) for row in await db.fetch(query, pipeline_uid, before_id, limit, PipelineRun.State.Name(state))]


async def latest(db: Database, pipeline_uids: list[int]) -> dict[int, PipelineRun]:
    return await _newest_of_each(db, pipeline_uids, "true")


async def standing_failures(db: Database, pipeline_uids: list[int]) -> dict[int, PipelineRun]:
    """A later success does not make up for a failure while an actor that failed is still unread."""
    actor_is_stuck = """EXISTS (SELECT FROM pipelines.backoffs JOIN pipelines.backlog USING (pipeline_uid, actor_id)
                                WHERE pipeline_uid = listed.uid AND last_seq > read_seq)"""
    decisive = f"""NOT dry_run AND CASE coalesce(first_state, state)
                   WHEN 'FAILED' THEN true WHEN 'SUCCEEDED' THEN NOT {actor_is_stuck} END"""
    newest = await _newest_of_each(db, pipeline_uids, decisive)
    return {uid: run for uid, run in newest.items() if (run.outcome or run.state) == PipelineRun.FAILED}


async def _newest_of_each(db: Database, pipeline_uids: list[int], condition: str) -> dict[int, PipelineRun]:
    rows = await db.fetch(
        f"""SELECT {COLUMNS} FROM unnest($1::bigint[]) AS listed (uid), LATERAL (
                SELECT * FROM pipelines.runs WHERE pipeline_uid = listed.uid AND {condition} ORDER BY id DESC LIMIT 1
            ) AS run {WITH_PIPELINE}""",
        pipeline_uids,
    )
    return {row["pipeline_uid"]: Run.of(row).resource for row in rows}


async def end(db: Database, run: Run, state: str, error: str = "", notices: Sequence[str] = ()) -> bool:
    """False if it had already ended. Actors that failed back off, as do those that a failed run left undone."""
    ended = await db.fetchval(
        f"""WITH ended AS (
                UPDATE pipelines.runs
                SET state = $3, error = $4, notices = notices || $5::text[], model_trouble = '', end_time = now()
                WHERE {THIS_ROUND} RETURNING id, pipeline_uid, phase = 'DISTIL' AND NOT dry_run AS wrote
            ), outcomes AS NOT MATERIALIZED (
                SELECT pipeline_uid, actor_id, state FROM ended JOIN pipelines.run_actors ON run_id = id WHERE wrote
            ), recovered AS (
                DELETE FROM pipelines.backoffs USING outcomes
                WHERE backoffs.pipeline_uid = outcomes.pipeline_uid AND backoffs.actor_id = outcomes.actor_id
                  AND state IN ('SUCCEEDED', 'SKIPPED')
            ), backed_off AS (
                INSERT INTO pipelines.backoffs AS last (pipeline_uid, actor_id, delay, retry_time)
                SELECT pipeline_uid, actor_id, interval '1 minute', now() + interval '1 minute' FROM outcomes
                WHERE state = 'FAILED' OR (state = 'PENDING' AND $3 = 'FAILED')
                ON CONFLICT (pipeline_uid, actor_id) DO UPDATE
                SET delay = least(2 * last.delay, '1 day'), retry_time = now() + least(2 * last.delay, '1 day')
            )
            SELECT EXISTS (SELECT FROM ended)""",
        run.id,
        run.round,
        state,
        error,
        notices,
    )
    return bool(ended)


async def reopen(db: Database, run: Run, phase: str) -> Run | None:
    """None if it, or another run of its pipeline, has been started since it was read."""
    try:
        row = await db.fetchrow(
            f"""WITH run AS (
                    UPDATE pipelines.runs
                    SET state = 'RUNNING', phase = $3, round = round + 1, planned = false, error = '', end_time = NULL,
                        trace = $4, joinable = false,
                        first_state = CASE round WHEN 1 THEN state ELSE first_state END,
                        first_error = CASE round WHEN 1 THEN error ELSE first_error END
                    WHERE id = $1 AND round = $2 AND state <> 'RUNNING' RETURNING *
                )
                SELECT {COLUMNS} FROM run {WITH_PIPELINE}""",
            run.id,
            run.round,
            phase,
            tracing.context(),
        )
    except asyncpg.UniqueViolationError:
        return None
    return _run(row)


async def expired(db: Database, age: timedelta, limit: int) -> list[Run]:
    rows = await db.fetch(f"{_SELECT} WHERE run.end_time < now() - $1::interval LIMIT $2", age, limit)
    return [Run.of(row) for row in rows]


async def delete(db: Database, run_ids: Sequence[int]) -> None:
    await db.execute("DELETE FROM pipelines.runs WHERE id = ANY($1)", run_ids)
