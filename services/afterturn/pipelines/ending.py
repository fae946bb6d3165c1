"""Ends a run, from whichever process learns that it is over."""

import logging
from collections import defaultdict
from collections.abc import Sequence

from prometheus_client import Counter

from afterturn.db.database import Database
from afterturn.pipelines.jobs import JobQueue
from afterturn.pipelines.queries import actors, runs
from afterturn.pipelines.records import Run

RUNS_ENDED = Counter("afterturn_pipeline_runs_total", "Runs that this process ended.", ["state"])

_FAILURES_NAMED = 5

log = logging.getLogger(__name__)


async def end_run(db: Database, run: Run, state: str, error: str = "", notices: Sequence[str] = ()) -> None:
    """Does nothing to a run that has already ended."""
    if await runs.end(db, run, state, error, notices):
        RUNS_ENDED.labels(state).inc()
        level = logging.WARNING if error else logging.INFO
        log.log(level, "run ended", extra={"run": run.resource.name, "state": state})


async def finish_run(db: Database, run: Run, notices: Sequence[str] = ()) -> None:
    """Ends a run that has no more to do. It has failed if any of its actors has."""
    failures = await actors.failures(db, run, _FAILURES_NAMED)
    if not failures:
        await end_run(db, run, "SUCCEEDED", notices=notices)
        return
    total = failures[0]["total"]
    by_cause: defaultdict[str, list[str]] = defaultdict(list)
    for failure in failures:
        by_cause[failure["error"]].append(failure["actor_id"])
    causes = "\n".join(f"{', '.join(actor_ids)}: {cause}" for cause, actor_ids in by_cause.items())
    await end_run(db, run, "FAILED", f"{total:,} {'actor' if total == 1 else 'actors'} failed. {causes}", notices)


async def abort_run(db: Database, run: Run, state: str, error: str = "") -> None:
    """Ends it early, and interrupts the actors that are under way."""
    await end_run(db, run, state, error)
    await JobQueue(db).cancel_actor_jobs(run)
