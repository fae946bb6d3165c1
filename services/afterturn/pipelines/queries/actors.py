"""Each actor's part in a run."""

from afterturn.db.database import Database, Row
from afterturn.pipelines.queries import runs
from afterturn.pipelines.records import WORK_COUNTERS, Run, actor_result_from, refused_items_to_json
from afterturn.v1.pipelines_pb2 import ActorResult, PipelineRun

# The run's row is locked before any actor's, in every statement that takes both.
_PENDING_ACTOR = """
    run AS (
        SELECT id FROM pipelines.runs WHERE id = $1 AND round = $2 FOR NO KEY UPDATE
    ), earlier AS (
        SELECT actor.* FROM run JOIN pipelines.run_actors AS actor ON run_id = run.id
        WHERE actor_id = $3 AND state = 'PENDING' FOR UPDATE OF actor
    )"""

# Every actor of a run updates the run's row, so this commits without waiting for the disk, to free that row sooner.
# If a crash of Postgres loses the statement, the actor is pending again and finds its counts in the memory service.
_RECORD = f"""
    WITH {_PENDING_ACTOR}, later AS (
        UPDATE pipelines.run_actors AS actor
        SET state = $4, error = $5, more_remain = $6, refused_items = $7,
            {", ".join(f"{name} = ${number}" for number, name in enumerate(WORK_COUNTERS, 8))}
        FROM earlier WHERE actor.run_id = $1 AND actor.actor_id = $3 RETURNING actor.*
    )
    UPDATE pipelines.runs
    SET actors_succeeded = actors_succeeded + (later.state = 'SUCCEEDED')::int,
        actors_failed = actors_failed + (later.state IN ('FAILED', 'CONFLICT'))::int,
        actors_skipped = actors_skipped + (later.state IN ('SKIPPED', 'DEFERRED'))::int,
        actors_deferred = actors_deferred + (later.state = 'DEFERRED')::int,
        model_trouble = '',
        {", ".join(f"{name} = runs.{name} + later.{name} - earlier.{name}" for name in WORK_COUNTERS)}
    FROM earlier, later WHERE id = $1
    RETURNING set_config('synchronous_commit', 'off', true)"""

_FIND_PENDING = f"""
    SELECT {runs.COLUMNS}, to_json(actor) AS actor
    FROM pipelines.runs AS run {runs.WITH_PIPELINE} JOIN pipelines.run_actors AS actor ON actor.run_id = run.id
    WHERE run.id = $1 AND run.round = $2 AND run.state = 'RUNNING' AND actor_id = $3 AND actor.state = 'PENDING'"""


async def find_pending(db: Database, run_id: int, round: int, actor_id: str) -> tuple[Run, ActorResult] | None:
    """The run and the actor's result so far, unless there is nothing left to do."""
    row = await db.fetchrow(_FIND_PENDING, run_id, round, actor_id)
    return (Run.of(row), actor_result_from(row["actor"], "PENDING")) if row else None


async def first_pending(db: Database, run: Run, limit: int) -> list[str]:
    rows = await db.fetch(
        "SELECT actor_id FROM pipelines.run_actors WHERE run_id = $1 AND state = 'PENDING' ORDER BY actor_id LIMIT $2",
        run.id,
        limit,
    )
    return [row["actor_id"] for row in rows]


async def record(db: Database, run: Run, result: ActorResult) -> None:
    """Takes the actor's totals, not what is new, so that a repeat counts nothing twice."""
    state = ActorResult.State.Name(result.state)
    counts = (getattr(result.stats, name) for name in WORK_COUNTERS)
    outcome = state, result.error, result.more_remain, refused_items_to_json(result)
    await db.execute(_RECORD, run.id, run.round, result.actor_id, *outcome, *counts)


async def withdraw(db: Database, run: Run, actor_id: str) -> None:
    """For an actor that turned out to have nothing new."""
    await db.execute(
        f"""WITH {_PENDING_ACTOR}, withdrawn AS (
                DELETE FROM pipelines.run_actors AS actor USING earlier
                WHERE actor.run_id = $1 AND actor.actor_id = $3 RETURNING actor.actor_id
            )
            UPDATE pipelines.runs SET actors_total = actors_total - 1 FROM withdrawn WHERE id = $1""",
        run.id,
        run.round,
        actor_id,
    )


async def failures(db: Database, run: Run, limit: int) -> list[Row]:
    """The first few of this round, each with the number of them all."""
    return await db.fetch(
        """SELECT actor_id, error, count(*) OVER () AS total FROM pipelines.run_actors
           WHERE run_id = $1 AND round = $2 AND state IN ('FAILED', 'CONFLICT') ORDER BY actor_id LIMIT $3""",
        run.id,
        run.round,
        limit,
    )


async def page(
    db: Database, run: Run, state: "ActorResult.State.V", after_actor_id: str, limit: int, *, with_rejections: bool
) -> list[ActorResult]:
    """Ending a run leaves its actors' rows alone: those still pending then count as deferred."""
    rows = await db.fetch(
        """SELECT * FROM pipelines.run_actors,
               LATERAL (SELECT CASE WHEN state = 'PENDING' AND $2 THEN 'DEFERRED' ELSE state END) AS shown (outcome)
           WHERE run_id = $1 AND $3 IN (outcome, 'STATE_UNSPECIFIED') AND actor_id > $4
             AND (NOT $6 OR facts_rejected + items_refused > 0)
           ORDER BY actor_id LIMIT $5""",
        run.id,
        run.resource.state != PipelineRun.RUNNING,
        ActorResult.State.Name(state),
        after_actor_id,
        limit,
        with_rejections,
    )
    return [actor_result_from(row, row["outcome"]) for row in rows]


async def count_pending(db: Database) -> int:
    pending = await db.fetchval(
        """SELECT sum(actors_total - actors_succeeded - actors_failed - actors_skipped) FROM pipelines.runs
           WHERE state = 'RUNNING'"""
    )
    return int(pending or 0)
