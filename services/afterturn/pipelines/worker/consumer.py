"""Takes jobs from the queue until the process stops, through any outage of the database."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from pgqueuer import QueueManager
from pgqueuer.errors import RetryRequested
from pgqueuer.models import Context, Job

from afterturn.db.database import Database
from afterturn.errors import DeadlineExceeded, ResourceExhausted, Unavailable
from afterturn.pipelines.jobs import Entrypoint, QueueQueries
from afterturn.telemetry.logs import request_id

OUTAGES = (Unavailable, DeadlineExceeded, ResourceExhausted)

# With the pauses below, a job outlasts an outage of about ten minutes.
_ATTEMPTS = 70
_LONGEST_PAUSE_SECONDS = 10
# Jobs are taken, and reported done, this many at a time.
_BATCH_SIZE = 32
# Only matters for jobs of dead workers: new ones are announced.
_POLL = timedelta(seconds=2)

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Handler:
    # Takes the job's key, and whether this is its last attempt. Raising one of OUTAGES asks for another.
    work: Callable[[str, bool], Awaitable[None]]
    # How many may run at once, across all workers. 0 sets no limit.
    limit: int = 0


async def consume(db: Database, handlers: Mapping[Entrypoint, Handler], takeover_seconds: float) -> None:
    # What a job has read may be missing on another server, so it is dropped before it commits there.
    db.on_new_server(lambda: manager.shutdown.set())
    while True:
        manager = QueueManager(queries := QueueQueries(db.pool))
        queries.jobs_in_hand = manager.job_context
        for entrypoint, handler in handlers.items():
            register = manager.entrypoint(entrypoint.value, concurrency_limit=handler.limit, accepts_context=True)
            register(partial(_do, manager, handler))
        await _run(manager, takeover_seconds)
        await asyncio.sleep(1)


async def _run(manager: QueueManager, takeover_seconds: float) -> None:
    running = asyncio.create_task(_listen_and_run(manager, takeover_seconds))
    # PgQueuer sets `shutdown` itself when it no longer hears of new jobs. It must be set on any other end too.
    running.add_done_callback(lambda _: manager.shutdown.set())
    try:
        await manager.shutdown.wait()
    finally:
        # PgQueuer would wait for the jobs, and so for the model. Cancelled ones are queued again at once.
        manager.shutdown.set()
        for context in manager.job_context.values():
            context.cancellation.cancel()
        (error,) = await asyncio.gather(running, return_exceptions=True)
    log.warning("lost the job queue, reconnecting", extra={"error": type(error).__name__})


async def _listen_and_run(manager: QueueManager, takeover_seconds: float) -> None:
    async with manager.queries.driver as driver:
        # PgQueuer tests its LISTEN connection before it has begun to listen, and would give up on it.
        await driver.add_listener(manager.channel, lambda _: None)
        await manager.run(
            dequeue_timeout=_POLL,
            batch_size=_BATCH_SIZE,
            heartbeat_timeout=timedelta(seconds=takeover_seconds),
            shutdown_on_listener_failure=True,
            log_aggregation_interval=timedelta(0),
        )


async def _do(manager: QueueManager, handler: Handler, job: Job, context: Context) -> None:
    """Lets no exception's text reach PgQueuer, which would store it."""
    if manager.shutdown.is_set():
        return
    request_id.set(f"job-{job.id}")
    with context.cancellation:
        try:
            await handler.work((job.payload or b"").decode(), job.attempts >= _ATTEMPTS)
        except OUTAGES as error:
            pause = min(0.5 * (job.attempts + 1), _LONGEST_PAUSE_SECONDS)
            raise RetryRequested(timedelta(seconds=pause), error.status) from None
        except Exception as error:
            log.error("job failed", extra={"entrypoint": job.entrypoint}, exc_info=error)
