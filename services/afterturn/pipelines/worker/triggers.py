"""Starts the runs that nobody calls for: by schedule, and as actors fall due."""

from datetime import timedelta

from afterturn.db.database import Database
from afterturn.errors import NotFound, PermissionDenied
from afterturn.pipelines import policy
from afterturn.pipelines.jobs import Entrypoint, JobQueue
from afterturn.pipelines.queries import backlog, pipelines, runs
from afterturn.pipelines.records import Binding, policy_from_json
from afterturn.pipelines.store_clients import Feed
from afterturn.rpc.paging import LAST_UID
from afterturn.server.router import Router
from afterturn.v1.pipelines_pb2 import DreamerPolicy, PipelineRun, RunMemoryPipelineRequest

_ALWAYS_ON_PERIOD = timedelta(seconds=3)
# Other pipelines are watched only so that the age of their backlog is known.
_OTHER_PERIOD = timedelta(minutes=1)


async def refresh_backlog(db: Database, feed: Feed, pipeline_uid: int) -> None:
    """Notes the sessions that have grown since the last time."""
    cursor = await backlog.feed_cursor(db, pipeline_uid, feed.filter)
    async for page in feed.changed_since(cursor):
        if page.sessions:
            await backlog.note_sessions(db, pipeline_uid, page.sessions)
        if not page.next_page_token:
            await backlog.save_feed_cursor(db, pipeline_uid, feed.filter, page.next_cursor)


class Triggers:
    def __init__(self, db: Database, router: Router, default_model: str) -> None:
        self._db = db
        self._router = router
        self._jobs = JobQueue(db)
        self._default_model = default_model

    async def fire(self) -> None:
        for due in await pipelines.due_by_schedule(self._db):
            run_policy = policy.for_run(policy_from_json(due["policy"]), self._default_model)
            await runs.start_scheduled(self._db, due, run_policy, policy.next_run_time(run_policy, due["now"]))
        await self._jobs.keep_going(await runs.all_running(self._db))
        uids = await pipelines.claim_watches(self._db, _ALWAYS_ON_PERIOD, _OTHER_PERIOD)
        await self._jobs.add(Entrypoint.WATCH, [str(uid) for uid in uids])

    async def watch(self, key: str, _last_attempt: bool) -> None:
        uid = int(key)
        pipeline = await pipelines.find_idle(self._db, uid)
        if pipeline is None:
            return
        run_policy = policy.for_run(policy_from_json(pipeline["policy"]), self._default_model)
        always_on = run_policy.trigger == DreamerPolicy.ALWAYS_ON
        feed = Feed(self._router, Binding.of(pipeline, uid), run_policy.session_filter)
        try:
            await refresh_backlog(self._db, feed, uid)
            should_run = always_on and await backlog.anyone_due(self._db, uid)
        except (PermissionDenied, NotFound):
            # One failed run tells the owner why the pipeline has stopped.
            should_run = always_on and not await self._last_run_failed(uid)
        if should_run and (run := await runs.start(self._db, uid, run_policy, "ALWAYS_ON", RunMemoryPipelineRequest())):
            await self._jobs.steer(run)

    async def _last_run_failed(self, pipeline_uid: int) -> bool:
        latest = await runs.page(self._db, pipeline_uid, LAST_UID, 1)
        return any(run.resource.state == PipelineRun.FAILED for run in latest)
