"""Both ends of the Relay service, by which calls that are ready together share one RPC."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import Any

import grpc

from afterturn.errors import BY_STATUS, ApiError, Internal
from afterturn.v1.relay_pb2 import ForwardRequest, ForwardResponse

Call = ForwardRequest.Call
Answer = ForwardResponse.Answer

SERVICE = "afterturn.v1.Relay"
MAX_CALLS = 64
_GATHER_SECONDS = 0.001


class RelayClient:
    """Calls gather while the previous RPC is under way, but only for a moment: it may hold a slow call."""

    def __init__(self, channel: grpc.aio.Channel) -> None:
        self._forward: Any = channel.unary_stream(
            f"/{SERVICE}/Forward", ForwardRequest.SerializeToString, ForwardResponse.FromString
        )
        self._gathering: list[tuple[Call, asyncio.Future[bytes]]] | None = None
        self._sending: set[asyncio.Task[None]] = set()
        self._latest: asyncio.Task[None] | None = None

    async def call(self, call: Call) -> bytes:
        """Raises the call's own ApiError, or the AioRpcError that ended the RPC."""
        if self._gathering is None or len(self._gathering) == MAX_CALLS:
            self._gathering = []
            task = self._latest = asyncio.create_task(self._send(self._gathering, self._latest))
            self._sending.add(task)
            task.add_done_callback(self._sending.discard)
        answer: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
        self._gathering.append((call, answer))
        return await answer

    async def _send(self, batch: list[tuple[Call, asyncio.Future[bytes]]], previous: asyncio.Task[None] | None) -> None:
        if previous and not previous.done():
            await asyncio.wait([previous], timeout=_GATHER_SECONDS)
        if self._gathering is batch:
            self._gathering = None
        calls, waiting = zip(*batch, strict=True)
        rpc = self._forward(ForwardRequest(calls=calls), timeout=max(call.timeout_seconds for call in calls))

        def hang_up_if_abandoned(_answer: object) -> None:
            if any(answer.cancelled() for answer in waiting) and all(answer.done() for answer in waiting):
                rpc.cancel()

        for answer in waiting:
            answer.add_done_callback(hang_up_if_abandoned)
        failure: Exception = grpc.aio.AioRpcError(grpc.StatusCode.CANCELLED, grpc.aio.Metadata(), grpc.aio.Metadata())
        try:
            async for response in rpc:
                for ready in response.answers:
                    _settle(waiting[ready.index], ready)
        except grpc.aio.AioRpcError as error:
            failure = error
        finally:
            for answer in waiting:
                if not answer.done():
                    answer.set_exception(failure)


def _settle(waiting: asyncio.Future[bytes], answer: Answer) -> None:
    if waiting.cancelled():
        return
    if answer.status:
        waiting.set_exception(BY_STATUS.get(answer.status, Internal)(answer.message))
    else:
        waiting.set_result(answer.response)


async def forward(
    request: ForwardRequest, serve: Callable[[Call], Awaitable[bytes]]
) -> AsyncGenerator[ForwardResponse, None]:
    async def answer(index: int, call: Call) -> Answer:
        try:
            return Answer(index=index, response=await serve(call))
        except ApiError as error:
            return Answer(index=index, status=error.status, message=str(error))

    running = {asyncio.create_task(answer(*numbered)) for numbered in enumerate(request.calls[:MAX_CALLS])}
    try:
        while running:
            done, running = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            yield ForwardResponse(answers=[task.result() for task in done])
    finally:
        for task in running:
            task.cancel()
