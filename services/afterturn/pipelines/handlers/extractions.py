"""The handler that distils one session while its caller waits."""

import logging
import uuid
from collections.abc import Sequence

from afterturn.access.call import Call
from afterturn.distil.catalog import Distillers
from afterturn.distil.contract import DistillerError
from afterturn.distil.model.halving import BudgetLimit
from afterturn.errors import ApiError, FailedPrecondition
from afterturn.pipelines import store_clients
from afterturn.pipelines.actor_windows import ActorWindows
from afterturn.pipelines.reading import Unread
from afterturn.rpc import names
from afterturn.server.router import Router
from afterturn.v1.memory_pb2 import ManagedMemoryEntry
from afterturn.v1.pipelines_pb2 import ActorResult, DreamerPolicy, ExtractMemoriesRequest, ExtractMemoriesResponse

log = logging.getLogger(__name__)


class ExtractionHandlers:
    def __init__(self, router: Router, distillers: Distillers) -> None:
        self._router = router
        self._distillers = distillers

    async def ExtractMemories(self, request: ExtractMemoriesRequest, call: Call) -> ExtractMemoriesResponse:
        store_id, session_id = names.parse(request.parent, names.SESSION_STORES, "sessions")
        stores, session = await store_clients.open_stores(
            self._router, call.principal.uid, store_id, request.memory_store, session_id
        )
        call.owner = session.actor_id
        name = f"{request.parent}/extractions/{uuid.uuid4()}"
        windows = ActorWindows(
            store_clients.Feed(self._router, stores),
            store_clients.Ledger(self._router, stores.ledger_run(name), call.principal.uid),
            self._distillers,
            DreamerPolicy(model=self._distillers.default_model, instructions=request.instructions),
            ActorResult(actor_id=session.actor_id),
            propose=False,
            limit=BudgetLimit(),
        )
        try:
            sessions = {session.uid: Unread(session.last_seq)}
            entries = await (windows.preview(sessions) if request.dry_run else _distil_whole(windows, sessions))
            return ExtractMemoriesResponse(name=name, entries=entries, refused_items=windows.result.refused_items)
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


async def _distil_whole(windows: ActorWindows, sessions: dict[int, Unread]) -> Sequence[ManagedMemoryEntry]:
    written: dict[str, ManagedMemoryEntry] = {}
    while True:
        window = await windows.next_window(sessions)
        for step in window.steps:
            for name in step.deletes:
                written.pop(name, None)
        written.update((entry.name, entry) for entry in window.entries)
        if not windows.result.more_remain:
            return list(written.values())
