"""Gauges of the work that waits, and the removal of what is no longer needed."""

from datetime import timedelta

from prometheus_client import Gauge

from afterturn.db.database import Database
from afterturn.pipelines import store_clients
from afterturn.pipelines.jobs import Entrypoint, JobQueue
from afterturn.pipelines.queries import actors, backlog, pipelines, runs
from afterturn.pipelines.settings import WorkerSettings
from afterturn.server.router import Router

# Each describes the whole installation, so every worker reports the same.
JOBS = Gauge("afterturn_jobs", "Jobs in the queue.", ["entrypoint", "status"])
PENDING_ACTORS = Gauge("afterturn_pending_actors", "Actors that the runs in progress have yet to finish.")
OLDEST_UNDISTILLED = Gauge(
    "afterturn_oldest_undistilled_seconds",
    "How long the oldest item that a pipeline has not read has waited.",
    ["trigger"],
)

_RUNS_A_BATCH = 100


class Upkeep:
    def __init__(self, db: Database, router: Router, settings: WorkerSettings) -> None:
        self._db = db
        self._router = router
        self._jobs = JobQueue(db)
        self._retention_days = settings.run_retention_days

    async def measure(self) -> None:
        sizes = await self._jobs.sizes()
        for entrypoint in Entrypoint:
            for status in ("queued", "picked"):
                JOBS.labels(entrypoint, status).set(sizes.get((entrypoint, status), 0))
        PENDING_ACTORS.set(await actors.count_pending(self._db))
        ages = await backlog.oldest_unread(self._db)
        for trigger in ("MANUAL_ONLY", "SCHEDULED", "ALWAYS_ON"):
            OLDEST_UNDISTILLED.labels(trigger).set(ages.get(trigger, timedelta()).total_seconds())

    async def clean(self) -> None:
        """The memory service goes first each time: our rows are the reminder to try again."""
        await self._jobs.clear_log()
        for uid in await pipelines.deleted_and_idle(self._db):
            await store_clients.drop_pipeline(self._router, uid)
            await pipelines.purge(self._db, uid)
        if self._retention_days:
            while expired := await runs.expired(self._db, timedelta(days=self._retention_days), _RUNS_A_BATCH):
                await store_clients.drop_runs(self._router, [run.resource.name for run in expired])
                await runs.delete(self._db, [run.id for run in expired])
