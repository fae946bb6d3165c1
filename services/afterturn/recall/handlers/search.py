"""Recall: searching an actor's conversations."""

from afterturn.access.call import Call, acting_for
from afterturn.errors import InvalidArgument
from afterturn.recall.cache import TranscriptCache, View
from afterturn.recall.finding import find
from afterturn.recall.handlers.requests import period
from afterturn.rpc.paging import page_size
from afterturn.search.encoder import Encoder
from afterturn.v1.recall_pb2 import SearchItemsRequest, SearchItemsResponse


class SearchHandlers:
    def __init__(self, transcripts: TranscriptCache, encoder: Encoder) -> None:
        self._transcripts = transcripts
        self._encoder = encoder

    async def SearchItems(self, request: SearchItemsRequest, call: Call) -> SearchItemsResponse:
        count, within, role = page_size(request.page_size), period(request), request.role.lower()
        if role not in ("", "user", "assistant"):
            raise InvalidArgument("role must be user or assistant.")
        credentials = acting_for(call.principal.uid)
        actor = await self._transcripts.describe(request.parent, request.actor_id, request.session_id, credentials)
        query = await self._encoder.query(request.query)

        def search(view: View) -> SearchItemsResponse:
            transcript = view.transcript
            allowed = transcript.present & within.holds(transcript)
            if request.session_id:
                allowed &= transcript.columns["session"] == actor.described.session_uid
            if role:
                allowed &= transcript.columns["from_user"] == (role == "user")
            return SearchItemsResponse(
                results=find(transcript, query, allowed, count), pending_items=view.pending_items
            )

        return await self._transcripts.read(actor, search)
