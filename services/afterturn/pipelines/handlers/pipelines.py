"""The handlers for pipelines themselves."""

from datetime import UTC, datetime

from google.protobuf.empty_pb2 import Empty

from afterturn.access.call import Call
from afterturn.db.database import Database, Row
from afterturn.errors import Aborted, AlreadyExists, NotFound, PermissionDenied
from afterturn.pipelines import policy, store_clients
from afterturn.pipelines.queries import pipelines, runs
from afterturn.pipelines.records import PIPELINES, pipeline_from
from afterturn.rpc import masks, names
from afterturn.rpc.paging import Page
from afterturn.server.router import Router
from afterturn.v1 import pipelines_pb2 as pb


async def open_pipeline(db: Database, pipeline_id: str, call: Call) -> Row:
    row = await pipelines.find(db, pipeline_id)
    if row is None:
        raise NotFound(f"{PIPELINES}/{pipeline_id} does not exist. List {PIPELINES} to see those that do.")
    if row["creator_uid"] != call.principal.uid and not call.principal.admin:
        raise PermissionDenied(f"Only the creator of {PIPELINES}/{pipeline_id} or an admin may use it.")
    return row


class PipelineHandlers:
    def __init__(self, db: Database, router: Router) -> None:
        self._db = db
        self._router = router

    async def CreateMemoryPipeline(self, request: pb.CreateMemoryPipelineRequest, call: Call) -> pb.Pipeline:
        pipeline = request.memory_pipeline
        _fill_and_check(pipeline)
        stores, _ = await store_clients.open_stores(
            self._router, call.principal.uid, pipeline.session_store, pipeline.memory_store
        )
        next_run_time = policy.next_run_time(pipeline.dreamer_policy, datetime.now(UTC))
        if row := await pipelines.create(self._db, stores, call.principal.name, pipeline, next_run_time):
            return pipeline_from(row)
        raise AlreadyExists(
            f"A pipeline from {stores.session_store} to {stores.memory_store} already exists. Update or delete it."
        )

    async def GetMemoryPipeline(self, request: pb.GetMemoryPipelineRequest, call: Call) -> pb.Pipeline:
        return pipeline_from(await self._open(request.name, call))

    async def ListMemoryPipelines(
        self, request: pb.ListMemoryPipelinesRequest, call: Call
    ) -> pb.ListMemoryPipelinesResponse:
        page = Page(request, PIPELINES, (0,))
        rows = await pipelines.page(self._db, call.principal, page.after[0], page.limit)
        uids = [row["uid"] for row in rows]
        latest = await runs.latest(self._db, uids) if request.show_runs else {}
        failed = await runs.standing_failures(self._db, uids) if request.show_runs else {}
        found = page.fill(
            rows,
            lambda row: pipeline_from(row, latest.get(row["uid"]), failed.get(row["uid"])),
            lambda row: (row["uid"],),
        )
        return pb.ListMemoryPipelinesResponse(memory_pipelines=found, next_page_token=page.next_token)

    async def UpdateMemoryPipeline(self, request: pb.UpdateMemoryPipelineRequest, call: Call) -> pb.Pipeline:
        wanted = request.memory_pipeline
        leaves = masks.resolve(request.update_mask, wanted)
        # Goes round again only when another update got in between.
        while True:
            row = await self._open(wanted.name, call)
            pipeline = pipeline_from(row)
            if wanted.etag and wanted.etag != pipeline.etag:
                raise Aborted(f"{pipeline.name} has changed since that etag was read. Get it again.")
            timing = _timing(pipeline)
            masks.apply(leaves, wanted, pipeline)
            _fill_and_check(pipeline)
            next_run_time = row["next_run_time"]
            if _timing(pipeline) != timing:
                next_run_time = policy.next_run_time(pipeline.dreamer_policy, datetime.now(UTC))
            if updated := await pipelines.update(self._db, row, pipeline, next_run_time):
                return pipeline_from(updated)

    async def DeleteMemoryPipeline(self, request: pb.DeleteMemoryPipelineRequest, call: Call) -> Empty:
        await pipelines.mark_deleted(self._db, (await self._open(request.name, call))["uid"])
        return Empty()

    async def _open(self, name: str, call: Call) -> Row:
        (pipeline_id,) = names.parse(name, PIPELINES)
        return await open_pipeline(self._db, pipeline_id, call)


def _fill_and_check(pipeline: pb.Pipeline) -> None:
    policy.fill_and_check(pipeline.dreamer_policy)
    if not pipeline.display_name:
        ids = (store.rpartition("/")[2] for store in (pipeline.session_store, pipeline.memory_store))
        pipeline.display_name = " to ".join(ids)


def _timing(pipeline: pb.Pipeline) -> tuple[int, str]:
    return pipeline.dreamer_policy.trigger, pipeline.dreamer_policy.schedule
