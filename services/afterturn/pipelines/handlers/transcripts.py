"""The handler that shows a session as the conversation that pipelines see in it."""

import asyncio

from afterturn.access.call import Call
from afterturn.server.router import Router
from afterturn.transcripts import Message, read_item
from afterturn.transcripts.frameworks.langgraph import is_checkpoint
from afterturn.v1 import pipelines_pb2 as pb
from afterturn.v1.sessions_pb2 import ITEM_FORMAT_JSON, ListSessionItemsRequest, ListSessionItemsResponse, SessionItem


class TranscriptHandlers:
    def __init__(self, router: Router) -> None:
        self._router = router

    async def ListTranscriptItems(
        self, request: pb.ListTranscriptItemsRequest, call: Call
    ) -> pb.ListTranscriptItemsResponse:
        items_request = ListSessionItemsRequest(
            parent=request.parent,
            page_size=request.page_size,
            page_token=request.page_token,
            order_by=request.order_by,
            start_item_id=request.start_item_id,
            item_format=ITEM_FORMAT_JSON,
        )
        # With the caller's own token, which may be limited to one actor.
        page = await self._router.call(items_request, ListSessionItemsResponse, call.credentials)
        items = await asyncio.to_thread(lambda: [_read(item, request.show_details) for item in page.session_items])
        return pb.ListTranscriptItemsResponse(transcript_items=items, next_page_token=page.next_page_token)


def _read(item: SessionItem, details: bool) -> pb.TranscriptItem:
    messages = read_item(item.data_json, markers=details)
    return pb.TranscriptItem(
        item_id=item.item_id,
        create_time=item.create_time,
        event_time=item.event_time if item.HasField("event_time") else None,
        unreadable=messages is None,
        turns=[_turn(message, details) for message in messages or ()],
        checkpoint=details and messages == [] and is_checkpoint(item.data_json),
    )


def _turn(message: Message, details: bool) -> pb.TranscriptTurn:
    role = pb.TranscriptTurn.Role.Value(message.kind.name)
    turn = pb.TranscriptTurn(role=role, text=message.text, tool_name=message.tool, message_id=message.id)
    if details:
        turn.call_id, turn.failed = message.call_id, message.failed
        if message.marker:
            turn.marker = pb.TranscriptTurn.Marker.Value(message.marker.name)
    return turn
