"""The handler that distils one session while its caller waits."""

import logging
import uuid

from afterturn.access.call import Call
from afterturn.distil.catalog import Distillers
from afterturn.distil.contract import DistillerError
from afterturn.errors import ApiError, FailedPrecondition
from afterturn.pipelines import store_clients
from afterturn.pipelines.actor_windows import ActorWindows
from afterturn.rpc import names
from afterturn.server.router import Router
from afterturn.v1.memory_ledger_pb2 import CommitWindowRequest, CommitWindowResponse, ReadActorResponse
from afterturn.v1.memory_pb2 import ManagedMemoryEntry
from afterturn.v1.pipelines_pb2 import ActorResult, DreamerPolicy, ExtractMemoriesRequest, ExtractMemoriesResponse
from afterturn.v1.session_feed_pb2 import FeedSession

log = logging.getLogger(__name__)


class ExtractionHandlers:
    def __init__(self, router: Router, distillers: Distillers) -> None:
        self._router = router
        self._distillers = distillers

    async def ExtractMemories(self, request: ExtractMemoriesRequest, call: Call) -> ExtractMemoriesResponse:
        store_id, session_id = names.parse(request.parent, names.SESSION_STORES, "sessions")
        binding, session = await store_clients.bind(
            self._router, call.principal.uid, store_id, request.memory_store, session_id
        )
        name = f"{request.parent}/extractions/{uuid.uuid4()}"
        ledger_type = _Preview if request.dry_run else store_clients.Ledger
        windows = ActorWindows(
            store_clients.Feed(self._router, binding),
            ledger_type(self._router, binding.ledger_run(name), call.principal.uid),
            self._distillers,
            DreamerPolicy(model=self._distillers.default_model, instructions=request.instructions),
            ActorResult(actor_id=session.actor_id),
            propose=False,
        )
        try:
            return ExtractMemoriesResponse(name=name, entries=await _distil_whole(windows, session))
        except DistillerError as error:
            # Not UNAVAILABLE: the model has been asked several times, and clients would go on for minutes.
            raise FailedPrecondition(f"The session could not be distilled. {error}") from None
        finally:
            await self._drop_progress(name)

    async def _drop_progress(self, name: str) -> None:
        try:
            await store_clients.drop_runs(self._router, [name])
        except ApiError as error:
            log.warning("extraction's progress not dropped", extra={"extraction": name, "status": error.status})


async def _distil_whole(windows: ActorWindows, session: FeedSession) -> list[ManagedMemoryEntry]:
    written: dict[str, ManagedMemoryEntry] = {}
    while True:
        window = await windows.next_window({session.uid: session.last_seq})
        for step in window.steps:
            for name in step.deletes:
                written.pop(name, None)
        written.update((entry.name, entry) for entry in window.entries)
        if not windows.result.more_remain:
            return list(written.values())


class _Preview(store_clients.Ledger):
    """Reads the actor once and commits to that copy, so that each window builds on those before it."""

    _actor: ReadActorResponse | None = None

    async def read_actor(self, actor_id: str) -> ReadActorResponse:
        if self._actor is None:
            self._actor = await super().read_actor(actor_id)
        return self._actor

    async def commit(self, request: CommitWindowRequest) -> CommitWindowResponse:
        actor = await self.read_actor(request.actor_id)
        entries = {sourced.entry.name: sourced for sourced in actor.entries}
        written = {}
        for step in request.steps:
            for sourced in step.writes:
                entries[sourced.entry.name] = written[sourced.entry.name] = sourced
            for name in step.deletes:
                del entries[name]
        self._actor = ReadActorResponse(entries=entries.values())
        actor.ClearField("entries")
        actor.checkpoints.update({move.session_uid: move.to_seq for move in request.checkpoints})
        actor.seen_messages.extend(request.seen_messages)
        actor.erased_messages.extend(request.erased_messages)
        actor.progress.windows, actor.progress.tally = request.window, request.tally
        self._actor.MergeFrom(actor)
        kept = [sourced.entry for name, sourced in written.items() if name in entries]
        return CommitWindowResponse(progress=actor.progress, entries=kept)
