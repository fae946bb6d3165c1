"""The job that sees a run through: plans it, keeps a few of its actors queued, and ends it."""

import asyncio
import math
import time

from afterturn.db.database import Database
from afterturn.distil.catalog import BUILTIN, Distillers
from afterturn.distil.contract import WorkCounts
from afterturn.pipelines import notices, store_clients
from afterturn.pipelines.ending import end_run, finish_run
from afterturn.pipelines.jobs import Entrypoint, JobQueue, RunJob
from afterturn.pipelines.queries import actors, planning, runs
from afterturn.pipelines.records import Run
from afterturn.pipelines.settings import WorkerSettings
from afterturn.pipelines.worker import error_texts
from afterturn.pipelines.worker.consumer import OUTAGES
from afterturn.pipelines.worker.refreshing import refresh_backlog
from afterturn.server.router import Router
from afterturn.telemetry import tracing
from afterturn.v1.pipelines_pb2 import PipelineRun

# A steering job ends after this long, and is queued again. A worker that has lost its connection to the queue can
# reconnect only once its jobs have ended.
_HAND_OVER_SECONDS = 30
_SHORTEST_PAUSE_SECONDS = 0.05
_LONGEST_PAUSE_SECONDS = 0.25
# A run keeps this many jobs in the queue for each that can run at once. With more, other runs would wait longer.
_QUEUED_PER_RUNNING = 2
_ACTORS_WORTH_AN_ANALYZE = 1000
# A run's first actor goes alone until the model answers or this time is up, so a wrong key costs one call.
_HEAD_START_SECONDS = 1


class Steering:
    def __init__(self, db: Database, router: Router, distillers: Distillers, settings: WorkerSettings) -> None:
        self._db = db
        self._router = router
        self._jobs = JobQueue(db)
        self._distillers = distillers
        self._settings = settings

    async def steer(self, key: str, last_attempt: bool) -> None:
        job = RunJob.parse(key)
        hand_over_time, pause = time.monotonic() + _HAND_OVER_SECONDS, _SHORTEST_PAUSE_SECONDS
        head_start_end = time.monotonic() + _HEAD_START_SECONDS
        while time.monotonic() < hand_over_time and (run := await runs.find_running(self._db, job.run_id, job.round)):
            if not run.planned:
                if run.resource.actor_id and not (run := await runs.close_to_joiners(self._db, run)):
                    return
                await self._plan_or_fail(run, last_attempt)
                continue
            # Every addition to the queue wakes every worker, so they are made as seldom as keeps it full.
            ran_low = await self._advance(run, just_begun=time.monotonic() < head_start_end)
            if run.resource.actor_id:
                # There may be thousands of these, so none is watched: its actor's job ends it.
                return
            pause = _SHORTEST_PAUSE_SECONDS if ran_low else min(1.5 * pause, _LONGEST_PAUSE_SECONDS)
            await asyncio.sleep(pause)

    async def _plan_or_fail(self, run: Run, last_attempt: bool) -> None:
        try:
            with tracing.continued(run.trace), tracing.span("plan run", run=run.resource.name):
                await self._plan(run)
        except Exception as error:
            if isinstance(error, OUTAGES) and not last_attempt:
                raise
            await end_run(self._db, run, "FAILED", error_texts.describe(error, run))

    async def _plan(self, run: Run) -> None:
        """Chooses the actors before it checks the model and the access, so that a failure makes them back off."""
        if run.resource.phase == PipelineRun.DISTIL:
            feed = store_clients.Feed(self._router, run.stores, run.policy.session_filter)
            await refresh_backlog(self._db, feed, run.stores.pipeline_uid)
            ignored = run.policy.instructions and run.policy.model == BUILTIN
            if (
                await planning.plan_distil(self._db, run, [notices.INSTRUCTIONS_IGNORED] if ignored else [])
                >= _ACTORS_WORTH_AN_ANALYZE
            ):
                await planning.refresh_statistics(self._db)
            # A model without an endpoint fails the run even when nobody has anything new.
            self._distillers.get(run.policy.model, WorkCounts())
        else:
            if run.resource.phase == PipelineRun.REVERT:
                # A job that outlived a failed run must not write behind the revert.
                await store_clients.close_run(self._router, run.ledger_run)
            await planning.plan_replay(self._db, run)
        await store_clients.Ledger(self._router, run.ledger_run, run.stores.principal_uid).check_access()

    async def _advance(self, run: Run, *, just_begun: bool) -> bool:
        """Tops up the run's jobs, or ends it. Returns whether more than a third of them had to be added."""
        if run.resource.phase == PipelineRun.DISTIL and run.policy.model != BUILTIN:
            entrypoint, width = Entrypoint.LLM_ACTOR, _within_cap(run, _QUEUED_PER_RUNNING * self._settings.llm_jobs)
            if just_begun and not run.resource.stats.model_calls:
                width = 1
        else:
            entrypoint, width = Entrypoint.LOCAL_ACTOR, _QUEUED_PER_RUNNING * self._settings.builtin_concurrency
        pending = await actors.first_pending(self._db, run, width)
        if not pending:
            await finish_run(self._db, run)
        elif run.tokens_left != 0:
            added = await self._jobs.add(entrypoint, [RunJob(run.id, run.round, actor).key for actor in pending])
            return added > len(pending) / 3
        elif not await self._jobs.has_actor_jobs(run) and await actors.first_pending(self._db, run, 1):
            await finish_run(self._db, run, [notices.CAP_REACHED])
        return False


def _within_cap(run: Run, width: int) -> int:
    """As many actors at once as the tokens left should pay for, judging by those so far."""
    if run.tokens_left is None:
        return width
    stats = run.resource.stats
    done, used = stats.actors_succeeded + stats.actors_failed, stats.input_tokens + stats.output_tokens
    if not used:
        # Nothing is known yet, or those so far needed no call.
        return width if done else 1
    return max(1, min(width, math.ceil(run.tokens_left * max(done, 1) / used)))
