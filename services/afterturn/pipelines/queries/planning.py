"""Chooses the actors that a run will work on."""

from collections.abc import Sequence

from afterturn.db.database import Database
from afterturn.pipelines.queries.backlog import due_actors
from afterturn.pipelines.queries.runs import THIS_ROUND
from afterturn.pipelines.records import Run
from afterturn.v1.pipelines_pb2 import DreamerPolicy, PipelineRun


async def plan_distil(db: Database, run: Run, notices: Sequence[str]) -> int:
    """Chooses the run's actors from the backlog, and returns how many."""
    pipeline = "(SELECT pipeline_uid FROM run)"
    if run.resource.trigger == DreamerPolicy.ALWAYS_ON:
        candidates = due_actors(pipeline, "(SELECT policy FROM run)")
    else:
        unread = "true" if run.resource.from_start else "last_seq > read_seq"
        if run.resource.actor_id:
            unread += " AND actor_id = (SELECT only_actor FROM run)"
        candidates = f"SELECT DISTINCT actor_id FROM pipelines.backlog WHERE pipeline_uid = {pipeline} AND {unread}"
    chosen = await db.fetchval(
        f"""WITH run AS (
                SELECT pipeline_uid, policy, only_actor, actor_ids FROM pipelines.runs
                WHERE {THIS_ROUND} AND NOT planned FOR NO KEY UPDATE
            ), chosen AS (
                INSERT INTO pipelines.run_actors (run_id, actor_id)
                SELECT $1, actor_id FROM ({candidates}) AS candidate
                WHERE (SELECT actor_ids = '{{}}' FROM run) OR actor_id IN (SELECT unnest(actor_ids) FROM run)
                RETURNING actor_id
            )
            UPDATE pipelines.runs SET planned = true, notices = $3, actors_total = (SELECT count(*) FROM chosen)
            FROM run WHERE id = $1 RETURNING actors_total""",
        run.id,
        run.round,
        notices,
    )
    return int(chosen or 0)


async def refresh_statistics(db: Database) -> None:
    """Without statistics on a large new run's rows, the planner expects few, and scans them all for each actor."""
    await db.execute("ANALYZE (SKIP_LOCKED) pipelines.run_actors, pipelines.backlog")


async def plan_replay(db: Database, run: Run) -> None:
    """Makes pending again the actors that have something to apply, or to revert."""
    if run.resource.phase == PipelineRun.APPLY:
        concerned = "(actor.round > 1 OR actor.state IN ('SUCCEEDED', 'SKIPPED'))"
    else:
        # One that a cancellation overtook may have committed more than is counted.
        concerned = "(actor.state = 'PENDING' OR entries_added + entries_updated + entries_deleted > 0)"
    await db.execute(
        f"""WITH run AS (
                SELECT id FROM pipelines.runs WHERE {THIS_ROUND} AND NOT planned FOR NO KEY UPDATE
            ), actors AS (
                UPDATE pipelines.run_actors AS actor
                SET state = CASE WHEN {concerned} THEN 'PENDING' WHEN state = 'PENDING' THEN 'DEFERRED' ELSE state END,
                    error = CASE WHEN {concerned} THEN '' ELSE error END,
                    round = CASE WHEN {concerned} THEN $2 ELSE round END
                FROM run WHERE run_id = run.id RETURNING state
            )
            UPDATE pipelines.runs
            SET planned = true, (actors_succeeded, actors_failed, actors_skipped, actors_deferred) = (
                SELECT count(*) FILTER (WHERE state = 'SUCCEEDED'),
                       count(*) FILTER (WHERE state IN ('FAILED', 'CONFLICT')),
                       count(*) FILTER (WHERE state IN ('SKIPPED', 'DEFERRED')),
                       count(*) FILTER (WHERE state = 'DEFERRED')
                FROM actors)
            FROM run WHERE runs.id = run.id""",
        run.id,
        run.round,
    )
