"""The job that does one actor's part in a run."""

import time
from contextlib import suppress
from functools import lru_cache, partial

from prometheus_client import Counter

from afterturn.db.database import Database
from afterturn.distil.catalog import Distillers
from afterturn.distil.contract import DistillerUnusableError
from afterturn.distil.model.endpoint import wait_listener
from afterturn.distil.model.halving import BudgetLimit
from afterturn.errors import Aborted, FailedPrecondition, NotFound, PermissionDenied
from afterturn.pipelines.actor_windows import ActorWindows, result_of
from afterturn.pipelines.ending import abort_run, finish_run
from afterturn.pipelines.jobs import RunJob
from afterturn.pipelines.queries import actors, backlog, runs
from afterturn.pipelines.reading import Unread
from afterturn.pipelines.records import Run
from afterturn.pipelines.store_clients import Feed, Ledger
from afterturn.pipelines.worker import error_texts
from afterturn.pipelines.worker.consumer import OUTAGES
from afterturn.server.router import Router
from afterturn.telemetry import tracing
from afterturn.v1.pipelines_pb2 import ActorResult, PipelineRun

ACTORS_DONE = Counter("afterturn_pipeline_actors_total", "Actors that this worker finished.", ["state"])

# After this long, an actor with more windows goes to the back of the queue.
_TURN_SECONDS = 5
# These end the whole run, since every other actor would meet them too.
_FATAL = (DistillerUnusableError, PermissionDenied, NotFound, FailedPrecondition)


@lru_cache(maxsize=256)
def _budget_limit(_run_name: str) -> BudgetLimit:
    """Shared by a run's jobs on this worker. The next run starts afresh, since the model may have been given room."""
    return BudgetLimit()


class ActorJob:
    def __init__(self, db: Database, router: Router, distillers: Distillers) -> None:
        self._db = db
        self._router = router
        self._distillers = distillers

    async def work(self, key: str, last_attempt: bool) -> None:
        job = RunJob.parse(key)
        found = await actors.find_pending(self._db, job.run_id, job.round, job.actor_id)
        if found is None:
            return
        run, result = found
        ledger = Ledger(self._router, run.ledger_run, run.stores.principal_uid)
        phases = {PipelineRun.DISTIL: self._distil, PipelineRun.APPLY: self._apply, PipelineRun.REVERT: self._revert}
        try:
            with tracing.continued(run.trace), tracing.span("run actor", run=run.resource.name):
                await phases[run.resource.phase](run, ledger, result)
        except Exception as error:
            if isinstance(error, OUTAGES) and not last_attempt:
                raise
            if isinstance(error, _FATAL + OUTAGES):
                await abort_run(self._db, run, "FAILED", error_texts.describe(error, run))
            else:
                result.state = ActorResult.CONFLICT if isinstance(error, Aborted) else ActorResult.FAILED
                result.error = error_texts.describe(error, run)
                await self._record(run, result)
        if run.resource.actor_id and not await actors.first_pending(self._db, run, 1):
            await finish_run(self._db, run)

    async def _distil(self, run: Run, ledger: Ledger, result: ActorResult) -> None:
        actor_id, pipeline_uid, dry_run = result.actor_id, run.stores.pipeline_uid, run.resource.dry_run
        feed = Feed(self._router, run.stores, run.policy.session_filter)
        limit = _budget_limit(run.resource.name)
        windows = ActorWindows(feed, ledger, self._distillers, run.policy, result, propose=dry_run, limit=limit)
        sessions = await backlog.unread(self._db, pipeline_uid, actor_id, from_start=run.resource.from_start)
        wait_listener.set(partial(self._note_wait, run))
        turn_end = time.monotonic() + _TURN_SECONDS
        while run.tokens_left != 0 and time.monotonic() < turn_end:
            window = await windows.next_window(sessions)
            if not (dry_run and result.state):
                rewound = [uid for uid, seq in window.reached.items() if seq and sessions[uid].rewound]
                await backlog.mark_read(self._db, pipeline_uid, actor_id, window.reached, rewound=rewound)
                sessions.update((uid, Unread(sessions[uid].last_seq)) for uid in rewound)
            if window.gone:
                await backlog.forget_sessions(self._db, pipeline_uid, actor_id, window.gone)
            if not result.state:
                await actors.withdraw(self._db, run, actor_id)
                return
            if dry_run or not result.more_remain:
                await self._record(run, result)
                return
            result.state = ActorResult.PENDING
            await actors.record(self._db, run, result)
            if (latest := await runs.find_running(self._db, run.id, run.round)) is None:
                return
            run = latest

    async def _note_wait(self, run: Run, cause: str) -> None:
        # A notice is not worth the model's answer.
        with suppress(*OUTAGES):
            await runs.note_model_trouble(self._db, run, cause)

    async def _apply(self, run: Run, ledger: Ledger, result: ActorResult) -> None:
        # These counted what was proposed. Should the apply fail, nothing has been written.
        result.stats.entries_added = result.stats.entries_updated = result.stats.entries_deleted = 0
        feed = Feed(self._router, run.stores)
        for uid in await ledger.proposal_sessions(result.actor_id):
            if (await feed.last_item(uid, 0)).session.actor_id != result.actor_id:
                raise Aborted("A session that this was proposed from has been erased since the dry run. Run it again.")
        applied = await ledger.apply(result.actor_id)
        await backlog.mark_read(self._db, run.stores.pipeline_uid, result.actor_id, applied.checkpoints)
        await self._record(run, result_of(result.actor_id, applied.progress))

    async def _revert(self, run: Run, ledger: Ledger, result: ActorResult) -> None:
        await ledger.revert(result.actor_id)
        result.state = ActorResult.SUCCEEDED if result.stats.items_read else ActorResult.DEFERRED
        await self._record(run, result)

    async def _record(self, run: Run, result: ActorResult) -> None:
        await actors.record(self._db, run, result)
        ACTORS_DONE.labels(ActorResult.State.Name(result.state)).inc()
