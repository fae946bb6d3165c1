"""The handlers for runs. They only change a run's state; workers do the rest."""

import re
from collections.abc import Sequence

from afterturn.access.call import Call
from afterturn.db.database import Database, Row
from afterturn.errors import Aborted, FailedPrecondition, NotFound, PermissionDenied
from afterturn.pipelines import ending, policy, store_clients
from afterturn.pipelines.handlers.pipelines import open_pipeline
from afterturn.pipelines.jobs import JobQueue
from afterturn.pipelines.queries import actors, runs
from afterturn.pipelines.records import PIPELINES, Run, policy_from_json
from afterturn.rpc import names
from afterturn.rpc.paging import LAST_UID, Page
from afterturn.server.router import Router
from afterturn.v1 import pipelines_pb2 as pb
from afterturn.v1.pipelines_pb2 import PipelineRun

_RUN_ID = re.compile(r"[0-9]{1,18}")


class RunHandlers:
    def __init__(self, db: Database, router: Router, default_model: str) -> None:
        self._db = db
        self._router = router
        self._jobs = JobQueue(db)
        self._default_model = default_model

    async def RunMemoryPipeline(self, request: pb.RunMemoryPipelineRequest, call: Call) -> PipelineRun:
        # Goes round again only when the run in the way has just ended.
        while True:
            pipeline = await self._open_pipeline(request.name, call)
            run_policy = policy.for_run(policy_from_json(pipeline["policy"]), self._default_model)
            if run := await runs.start(self._db, pipeline["uid"], run_policy, "MANUAL_ONLY", request):
                await self._jobs.steer(run)
                return run.resource
            await self._refuse_if_busy(pipeline["uid"])

    async def DistilActor(self, request: pb.DistilActorRequest, call: Call) -> PipelineRun:
        # Goes round again only when the pipeline has just been deleted, to say so.
        while True:
            pipeline = await self._open_pipeline(request.name, call)
            run_policy = policy.for_run(policy_from_json(pipeline["policy"]), self._default_model)
            if run := await runs.start_for_actor(self._db, pipeline["uid"], run_policy, request.actor_id):
                await self._jobs.steer(run)
                return run.resource

    async def GetPipelineRun(self, request: pb.GetPipelineRunRequest, call: Call) -> PipelineRun:
        return (await self._open(request.name, call)).resource

    async def ListPipelineRuns(self, request: pb.ListPipelineRunsRequest, call: Call) -> pb.ListPipelineRunsResponse:
        pipeline = await self._open_pipeline(request.parent, call)
        page = Page(request, (pipeline["uid"], "runs"), (LAST_UID,))
        rows = await runs.page(self._db, pipeline["uid"], page.after[0], page.limit, request.state)
        found = page.fill(rows, lambda run: run.resource, lambda run: (run.id,))
        return pb.ListPipelineRunsResponse(pipeline_runs=found, next_page_token=page.next_token)

    async def CancelPipelineRun(self, request: pb.CancelPipelineRunRequest, call: Call) -> PipelineRun:
        run = await self._open(request.name, call)
        if run.resource.phase == PipelineRun.REVERT:
            raise FailedPrecondition(f"{request.name} is being reverted, or has been. A revert cannot be cancelled.")
        await ending.abort_run(self._db, run, "CANCELLED")
        run = await self._open(request.name, call)
        if run.resource.state != PipelineRun.CANCELLED:
            raise FailedPrecondition(f"{request.name} has already ended. Revert it to undo its changes.")
        # Also for a run that was already cancelled, since that call may have failed here.
        await store_clients.close_run(self._router, run.ledger_run)
        return run.resource

    async def ApplyPipelineRun(self, request: pb.ApplyPipelineRunRequest, call: Call) -> PipelineRun:
        run = await self._open_ended(request.name, call)
        if reason := _why_not_apply(run.resource):
            raise FailedPrecondition(f"{request.name} cannot be applied: {reason}.")
        return await self._reopen(run, "APPLY")

    async def RevertPipelineRun(self, request: pb.RevertPipelineRunRequest, call: Call) -> PipelineRun:
        run = await self._open_ended(request.name, call)
        if reason := _why_not_revert(run.resource):
            raise FailedPrecondition(f"{request.name} cannot be reverted: {reason}.")
        return await self._reopen(run, "REVERT")

    async def ListActorResults(self, request: pb.ListActorResultsRequest, call: Call) -> pb.ListActorResultsResponse:
        run = await self._open(request.parent, call)
        page = Page(request, (run.id, request.state, "actors"), ("",))
        results = await actors.page(
            self._db, run, request.state, page.after[0], page.limit, with_rejections=request.with_rejections
        )
        if results:
            page.size = await self._add_changes(run, results[: page.size], call)
        found = page.fill(results, lambda result: result, lambda result: (result.actor_id,))
        return pb.ListActorResultsResponse(actor_results=found, next_page_token=page.next_token)

    async def _add_changes(self, run: Run, results: Sequence[pb.ActorResult], call: Call) -> int:
        """Returns how many of the results are complete."""
        ledger = store_clients.Ledger(self._router, run.ledger_run, call.principal.uid)
        try:
            changed = await ledger.changes([result.actor_id for result in results])
        except (PermissionDenied, NotFound):
            return len(results)
        for result, actor in zip(results, changed, strict=False):
            result.changes.extend(actor.changes)
            result.rejected_facts.extend(actor.rejected_facts)
        return len(changed)

    async def _reopen(self, run: Run, phase: str) -> PipelineRun:
        reopened = await runs.reopen(self._db, run, phase)
        if reopened is None:
            await self._refuse_if_busy(run.stores.pipeline_uid)
            raise Aborted(f"{run.resource.name} changed during this call. Get it again.")
        await self._jobs.steer(reopened)
        return reopened.resource

    async def _refuse_if_busy(self, pipeline_uid: int) -> None:
        if run := await runs.in_progress(self._db, pipeline_uid):
            raise _in_progress(run)

    async def _open_ended(self, name: str, call: Call) -> Run:
        run = await self._open(name, call)
        if run.resource.state == PipelineRun.RUNNING:
            raise _in_progress(run)
        await self._refuse_if_busy(run.stores.pipeline_uid)
        return run

    async def _open_pipeline(self, name: str, call: Call) -> Row:
        (pipeline_id,) = names.parse(name, PIPELINES)
        return await open_pipeline(self._db, pipeline_id, call)

    async def _open(self, name: str, call: Call) -> Run:
        pipeline_id, run_id = names.parse(name, PIPELINES, "runs")
        pipeline = await open_pipeline(self._db, pipeline_id, call)
        if _RUN_ID.fullmatch(run_id) and (run := await runs.find(self._db, pipeline["uid"], int(run_id))):
            return run
        raise NotFound(f"{name} does not exist. List the pipeline's runs to see those that do.")


def _in_progress(run: Run) -> Aborted:
    return Aborted(f"{run.resource.name} is in progress. Wait for it to end, or cancel it.")


def _why_not_apply(run: PipelineRun) -> str | None:
    if not run.dry_run:
        return "it is not a dry run, so its changes are already made"
    if run.state == PipelineRun.CANCELLED:
        return "it was cancelled. Start another dry run"
    if run.phase == PipelineRun.REVERT or (run.phase, run.state) == (PipelineRun.APPLY, PipelineRun.SUCCEEDED):
        return "it already has been"
    return None


def _why_not_revert(run: PipelineRun) -> str | None:
    if run.dry_run and run.phase == PipelineRun.DISTIL:
        return "it is a dry run that was never applied, so it changed nothing"
    if (run.phase, run.state) == (PipelineRun.REVERT, PipelineRun.SUCCEEDED):
        return "it already has been"
    return None
