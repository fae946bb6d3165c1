"""Both ends of the Relay service, by which small calls from one role to another share a streaming RPC.

In Python, beginning an RPC costs more CPU than most of our handlers do. docs/sessions.md has the figures.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import Any, Generic, TypeVar

import grpc

from afterturn.errors import BY_STATUS, ApiError, Internal
from afterturn.v1.relay_pb2 import ForwardRequest, ForwardResponse

Call = ForwardRequest.Call
Answer = ForwardResponse.Answer
Item = TypeVar("Item")

SERVICE = "afterturn.v1.Relay"
MAX_CALLS = 64
# Each RPC goes to one replica, so a short one keeps the load spread and lets a stopping replica go.
_OPEN_SECONDS = 0.25


class _Outbox(Generic[Item]):
    """Whatever is put while one message is being written leaves together in the next."""

    def __init__(self) -> None:
        self._items: list[Item] = []
        self._changed = asyncio.Event()
        self.closed = False

    def put(self, item: Item) -> None:
        self._items.append(item)
        self._changed.set()

    def close(self) -> None:
        self.closed = True
        self._changed.set()

    async def take(self) -> list[Item]:
        """Empty only once it is closed."""
        if not self.closed:
            await self._changed.wait()
            self._changed.clear()
        items, self._items = self._items, []
        return items


class RelayClient:
    def __init__(self, channel: grpc.aio.Channel, metadata: list[tuple[str, str]]) -> None:
        forward: Any = channel.stream_stream(
            f"/{SERVICE}/Forward", ForwardRequest.SerializeToString, ForwardResponse.FromString
        )
        self._forward = partial(forward, metadata=metadata)
        self._stream: _Stream | None = None
        self._receiving: set[asyncio.Task[None]] = set()

    async def call(self, call: Call) -> bytes:
        """Raises the call's own ApiError, or the AioRpcError that ended the RPC."""
        if self._stream is None or self._stream.outbox.closed:
            self._stream = _Stream(self._forward)
            self._receiving.add(self._stream.receiving)
            self._stream.receiving.add_done_callback(self._receiving.discard)
        return await self._stream.call(call)


class _Stream:
    def __init__(self, forward: Any) -> None:
        self.outbox: _Outbox[Call] = _Outbox()
        self._answers: list[asyncio.Future[bytes]] = []
        self._rpc = forward(self._requests())
        self.receiving = asyncio.create_task(self._receive())
        asyncio.get_running_loop().call_later(_OPEN_SECONDS, self.outbox.close)

    async def call(self, call: Call) -> bytes:
        answer: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
        self._answers.append(answer)
        self.outbox.put(call)
        if len(self._answers) == MAX_CALLS:
            self.outbox.close()
        try:
            return await answer
        except asyncio.CancelledError:
            # Only the end of the RPC stops the abandoned call, and it must wait for the others.
            self.outbox.close()
            asyncio.gather(*self._answers, return_exceptions=True).add_done_callback(lambda _: self._rpc.cancel())
            raise

    async def _requests(self) -> AsyncIterator[ForwardRequest]:
        while calls := await self.outbox.take():
            yield ForwardRequest(calls=calls)

    async def _receive(self) -> None:
        failure: Exception = grpc.aio.AioRpcError(grpc.StatusCode.CANCELLED, grpc.aio.Metadata(), grpc.aio.Metadata())
        try:
            async for response in self._rpc:
                for ready in response.answers:
                    _settle(self._answers[ready.index], ready)
        except grpc.aio.AioRpcError as error:
            failure = error
        finally:
            self.outbox.close()
            for answer in self._answers:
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
    serve: Callable[[Call], Awaitable[bytes]], requests: AsyncIterator[ForwardRequest], context: Any
) -> None:
    outbox: _Outbox[Answer] = _Outbox()

    async def answer(index: int, call: Call) -> None:
        try:
            outbox.put(Answer(index=index, response=await serve(call)))
        except ApiError as error:
            outbox.put(Answer(index=index, status=error.status, message=str(error)))

    async def run_calls() -> None:
        count = 0
        async with asyncio.TaskGroup() as calls:
            async for request in requests:
                for call in request.calls[: MAX_CALLS - count]:
                    calls.create_task(answer(count, call))
                    count += 1

    running = asyncio.create_task(run_calls())
    running.add_done_callback(lambda _: outbox.close())
    try:
        while answers := await outbox.take():
            await context.write(ForwardResponse(answers=answers))
        await running
    finally:
        running.cancel()
