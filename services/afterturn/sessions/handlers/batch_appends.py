"""SessionStore: appends to several sessions in one call."""

import asyncio

from afterturn.access.call import Call
from afterturn.access.stores import StoreCatalog
from afterturn.errors import ApiError
from afterturn.server.router import Router
from afterturn.sessions import session_names
from afterturn.v1 import sessions_pb2 as pb
from afterturn.v1.access_pb2 import WRITE

# So that a locked session does not keep back the answers for the others.
_APPEND_SECONDS = 1


class BatchAppendHandlers:
    def __init__(self, router: Router, stores: StoreCatalog) -> None:
        self._router = router
        self._stores = stores

    async def BatchAppendSessionItems(
        self, request: pb.BatchAppendSessionItemsRequest, call: Call
    ) -> pb.BatchAppendSessionItemsResponse:
        for append in request.appends:
            session_names.id_within(request.parent, append.name)
        results = await self._stores.within(
            request.parent,
            call.principal,
            WRITE,
            lambda _: asyncio.gather(*(self._append(append, call) for append in request.appends)),
        )
        return pb.BatchAppendSessionItemsResponse(results=results)

    async def _append(self, append: pb.SessionAppend, call: Call) -> pb.SessionAppendResult:
        """Through the router, so that it is checked, counted and audited like one that came alone."""
        request = pb.AppendSessionItemsRequest(
            parent=append.name,
            items=append.items,
            request_id=append.request_id,
            expected_revision=append.expected_revision if append.HasField("expected_revision") else None,
            item_format=pb.ITEM_FORMAT_IDS_ONLY,
        )
        try:
            done = await self._router.call(request, pb.AppendSessionItemsResponse, call.credentials, _APPEND_SECONDS)
        except ApiError as error:
            return pb.SessionAppendResult(error_code=error.error_code, message=str(error))
        return pb.SessionAppendResult(session_items=done.session_items, revision=done.revision)
