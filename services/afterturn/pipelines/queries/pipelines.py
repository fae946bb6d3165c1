"""The table of pipelines."""

from datetime import datetime

from afterturn.access.call import Principal
from afterturn.db.database import Database, Row
from afterturn.pipelines.queries.backlog import due_actors
from afterturn.pipelines.records import StorePair, policy_to_json
from afterturn.v1.pipelines_pb2 import Pipeline

_RUNNING = "SELECT FROM pipelines.runs WHERE pipeline_uid = pipelines.uid AND state = 'RUNNING'"
# A trigger may start a run. Those for one actor are not in its way.
_IDLE = f"NOT EXISTS ({_RUNNING} AND only_actor = '')"
_DUE = f"policy ->> 'trigger' = 'ALWAYS_ON' AND {_IDLE} AND EXISTS ({due_actors('uid', 'pipelines.policy')})"


async def create(
    db: Database, stores: StorePair, creator_name: str, pipeline: Pipeline, next_run_time: datetime | None
) -> Row | None:
    """None if the pair of stores has a pipeline."""
    return await db.fetchrow(
        """INSERT INTO pipelines.pipelines (creator_uid, creator_name, session_store, session_store_uid,
               memory_store, memory_store_uid, display_name, policy, next_run_time)
           VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
           ON CONFLICT DO NOTHING RETURNING *""",
        stores.principal_uid,
        creator_name,
        stores.session_store,
        stores.session_store_uid,
        stores.memory_store,
        stores.memory_store_uid,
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
                   version = version + 1, update_time = now()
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


async def watched(db: Database) -> list[Row]:
    """Each pipeline's uid, session store and version, whether it is idle, and whether ALWAYS_ON is due to run it."""
    query = f"SELECT uid, session_store_uid, version, {_IDLE}, {_DUE} FROM pipelines.pipelines WHERE NOT deleted"
    return await db.fetch(query)


async def is_due(db: Database, uid: int) -> bool:
    return bool(await db.fetchval(f"SELECT {_DUE} FROM pipelines.pipelines WHERE uid = $1", uid))
