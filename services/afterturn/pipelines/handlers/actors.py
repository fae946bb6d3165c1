"""The Actors service. It is in this role, which reaches both sessions and memory."""

from afterturn.access.call import Call, acting_for
from afterturn.server.router import Router
from afterturn.v1.actors_pb2 import EraseActorRequest, EraseActorResponse
from afterturn.v1.memory_ledger_pb2 import EraseFromMemoryStoresRequest
from afterturn.v1.session_feed_pb2 import EraseFromSessionStoresRequest


class ActorHandlers:
    def __init__(self, router: Router) -> None:
        self._router = router

    async def EraseActor(self, request: EraseActorRequest, call: Call) -> EraseActorResponse:
        response, credentials = EraseActorResponse(), acting_for(call.principal.uid)
        # Sessions first, so that no run finds them after memory has been erased.
        for part in (EraseFromSessionStoresRequest, EraseFromMemoryStoresRequest):
            response.MergeFrom(
                await self._router.call(part(actor_id=request.actor_id), EraseActorResponse, credentials)
            )
        return response
