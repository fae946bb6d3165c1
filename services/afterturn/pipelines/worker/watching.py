"""Keeps backlogs current, and starts ALWAYS_ON runs as actors fall due.

A round asks once which stores have changed, so pipelines on which nobody talks cost next to nothing and write nothing.
What it remembers only saves work: a new worker looks at every pipeline once.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from typing import Any

from afterturn.db.database import Database, Row
from afterturn.errors import NotFound, PermissionDenied
from afterturn.pipelines import policy, store_clients
from afterturn.pipelines.jobs import JobQueue
from afterturn.pipelines.queries import pipelines, runs
from afterturn.pipelines.records import StorePair, policy_from_json
from afterturn.pipelines.worker.refreshing import refresh_backlog
from afterturn.rpc.paging import LAST_UID
from afterturn.server.router import Router
from afterturn.v1.pipelines_pb2 import DreamerPolicy, PipelineRun, RunMemoryPipelineRequest

_REFRESHES_AT_ONCE = 8
# Other pipelines than ALWAYS_ON are watched only so that the age of their backlog is known.
_OTHERS_PAUSE_SECONDS = 60
_PAUSE_AFTER_FAILURE_SECONDS = 5

log = logging.getLogger(__name__)


class Watcher:
    def __init__(
        self, db: Database, router: Router, default_model: str, spawn: Callable[[Coroutine[Any, Any, None]], object]
    ) -> None:
        self._db = db
        self._router = router
        self._default_model = default_model
        self._spawn = spawn
        self._slots = asyncio.Semaphore(_REFRESHES_AT_ONCE)
        self._cursor = ""
        # By uid, the version of each pipeline whose store has not changed since its backlog was refreshed.
        self._current: dict[int, int] = {}
        self._paused_until: dict[int, float] = {}
        self._refreshing: set[int] = set()
        db.on_new_server(self._current.clear)

    async def look(self) -> None:
        watched = await pipelines.watched(self._db)
        if not watched:
            return
        store_uids = {pipeline["session_store_uid"] for pipeline in watched}
        changes = await store_clients.changed_stores(self._router, store_uids, self._cursor)
        self._cursor, changed = changes.next_cursor, {*changes.changed_store_uids, *changes.gone_store_uids}
        now = time.monotonic()
        self._paused_until = {uid: until for uid, until in self._paused_until.items() if until > now}
        for uid in self._current.keys() - {pipeline["uid"] for pipeline in watched}:
            del self._current[uid]
        for uid, store_uid, version, idle, due in watched:
            if store_uid in changed:
                self._current.pop(uid, None)
            stale = self._current.get(uid) != version
            if idle and (stale or due) and uid not in self._refreshing and uid not in self._paused_until:
                # Marked first, so that a change during the refresh makes it stale again.
                self._current[uid] = version
                self._refreshing.add(uid)
                # The first look at a large store takes a while, and must not hold up the others.
                self._spawn(self._watch_once(uid))

    async def watch(self, uid: int) -> bool:
        """Refreshes one pipeline's backlog and starts its run if it is due. Returns whether the backlog is current."""
        pipeline = await pipelines.find_idle(self._db, uid)
        if pipeline is None:
            return False
        kept = policy_from_json(pipeline["policy"])
        always_on = kept.trigger == DreamerPolicy.ALWAYS_ON
        try:
            await refresh_backlog(
                self._db, store_clients.Feed(self._router, StorePair.of(pipeline, uid), kept.session_filter), uid
            )
        except (PermissionDenied, NotFound):
            # One failed run tells the owner why the pipeline has stopped.
            if always_on and not await self._last_run_failed(uid):
                await self._start(pipeline, kept)
            return False
        if not always_on:
            self._paused_until[uid] = time.monotonic() + _OTHERS_PAUSE_SECONDS
        elif await pipelines.is_due(self._db, uid):
            await self._start(pipeline, kept)
        return True

    async def _watch_once(self, uid: int) -> None:
        current = False
        try:
            async with self._slots:
                current = await self.watch(uid)
        except Exception as error:
            log.warning("pipeline not watched", exc_info=error)
        self._refreshing.remove(uid)
        if not current:
            self._current.pop(uid, None)
            self._paused_until[uid] = time.monotonic() + _PAUSE_AFTER_FAILURE_SECONDS

    async def _start(self, pipeline: Row, kept: DreamerPolicy) -> None:
        run_policy = policy.for_run(kept, self._default_model)
        if run := await runs.start(self._db, pipeline["uid"], run_policy, "ALWAYS_ON", RunMemoryPipelineRequest()):
            await JobQueue(self._db).steer(run)

    async def _last_run_failed(self, pipeline_uid: int) -> bool:
        latest = await runs.page(self._db, pipeline_uid, LAST_UID, 1)
        return any(run.resource.state == PipelineRun.FAILED for run in latest)
