"""The table of pipelines."""

from datetime import datetime, timedelta

from afterturn.access.call import Principal
from afterturn.db.database import Database, Row
from afterturn.pipelines.records import Binding, policy_to_json
from afterturn.v1.pipelines_pb2 import Pipeline

_RUNNING = "SELECT FROM pipelines.runs WHERE pipeline_uid = pipelines.uid AND state = 'RUNNING'"
# A trigger may start a run. Those for one actor are not in its way.
_IDLE = f"NOT EXISTS ({_RUNNING} AND only_actor = '')"


async def create(
    db: Database, binding: Binding, creator_name: str, pipeline: Pipeline, next_run_time: datetime | None
) -> Row | None:
    """None if the pair of stores has a pipeline."""
    return await db.fetchrow(
        """INSERT INTO pipelines.pipelines (creator_uid, creator_name, session_store, session_store_uid,
               memory_store, memory_store_uid, display_name, policy, next_run_time)
           VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
           ON CONFLICT DO NOTHING RETURNING *""",
        binding.principal_uid,
        creator_name,
        binding.session_store,
        binding.session_store_uid,
        binding.memory_store,
        binding.memory_store_uid,
        pipeline.display_name,
        policy_to_json(pipeline.dreamer_policy),
        next_run_time,
    )


async def find(db: Database, pipeline_id: str) -> Row | None:
    return await db.fetchrow("SELECT * FROM pipelines.pipelines WHERE id = $1 AND NOT deleted", pipeline_id)


async def find_idle(db: Database, uid: int) -> Row | None:
    return await db.fetchrow(f"SELECT * FROM pipelines.pipelines WHERE uid = $1 AND NOT deleted AND {_IDLE}", uid)


async def page(db: Database, viewer: Principal, after_uid: int, limit: int) -> list[Row]:
    return await db.fetch(
        """SELECT * FROM pipelines.pipelines
           WHERE (creator_uid = $1 OR $2) AND uid > $3 AND NOT deleted ORDER BY uid LIMIT $4""",
        viewer.uid,
        viewer.admin,
        after_uid,
        limit,
    )


async def update(db: Database, read: Row, pipeline: Pipeline, next_run_time: datetime | None) -> Row | None:
    """None if it has changed since it was read. The change may cure what failed, so nobody backs off any longer."""
    return await db.fetchrow(
        """WITH updated AS (
               UPDATE pipelines.pipelines
               SET display_name = $4, policy = $5, next_run_time = $6,
                   version = version + 1, update_time = now(), next_watch_time = now()
               WHERE uid = $1 AND version = $2 AND next_run_time IS NOT DISTINCT FROM $3 AND NOT deleted
               RETURNING *
           ), forgiven AS (
               DELETE FROM pipelines.backoffs USING updated WHERE pipeline_uid = updated.uid
           )
           SELECT * FROM updated""",
        read["uid"],
        read["version"],
        read["next_run_time"],
        pipeline.display_name,
        policy_to_json(pipeline.dreamer_policy),
        next_run_time,
    )


async def mark_deleted(db: Database, uid: int) -> None:
    await db.execute("UPDATE pipelines.pipelines SET deleted = true WHERE uid = $1", uid)


async def deleted_and_idle(db: Database) -> list[int]:
    rows = await db.fetch(f"SELECT uid FROM pipelines.pipelines WHERE deleted AND NOT EXISTS ({_RUNNING})")
    return [row["uid"] for row in rows]


async def purge(db: Database, uid: int) -> None:
    await db.execute("DELETE FROM pipelines.pipelines WHERE uid = $1", uid)


async def due_by_schedule(db: Database) -> list[Row]:
    """One whose time comes during a run stays due until that run ends."""
    return await db.fetch(
        f"SELECT *, now() FROM pipelines.pipelines WHERE next_run_time <= now() AND NOT deleted AND {_IDLE}"
    )


async def claim_watches(db: Database, always_on_period: timedelta, other_period: timedelta) -> list[int]:
    """The pipelines whose session stores should now be looked at. Each goes to one caller."""
    rows = await db.fetch(
        f"""UPDATE pipelines.pipelines
            SET next_watch_time = now() + CASE policy ->> 'trigger' WHEN 'ALWAYS_ON' THEN $1::interval ELSE $2 END
            WHERE uid IN (
                SELECT uid FROM pipelines.pipelines WHERE next_watch_time <= now() AND NOT deleted AND {_IDLE}
                FOR NO KEY UPDATE SKIP LOCKED)
            RETURNING uid""",
        always_on_period,
        other_period,
    )
    return [row["uid"] for row in rows]
