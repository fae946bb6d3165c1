"""Workers' shares of the allowed model calls."""

from datetime import timedelta

from afterturn.db.database import Database


async def lease(db: Database, worker: str, wanted: int, allowed: int, period: timedelta) -> int:
    """Replaces the worker's share by as many of the wanted calls as the others leave, and returns that number."""
    granted = await db.fetchval(
        """UPDATE pipelines.allowance SET leases = (
               SELECT coalesce(jsonb_object_agg(worker, lease), '{}') || jsonb_build_object($1::text,
                   jsonb_build_object(
                       'calls', greatest(0, least($2::int, $3::int - coalesce(sum((lease -> 'calls')::int), 0))),
                       'until', now() + $4::interval))
               FROM jsonb_each(leases) AS others (worker, lease)
               WHERE worker <> $1 AND (lease ->> 'until')::timestamptz > now())
           RETURNING (leases -> $1 -> 'calls')::int, set_config('synchronous_commit', 'off', true)""",
        worker,
        wanted,
        allowed,
        period,
    )
    return int(granted)
