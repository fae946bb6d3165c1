"""Lets calls that are made in the same pass of an event loop share a request. None waits for company."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from afterturn.errors import ApiError, DeadlineExceeded, ResourceExhausted, Unavailable

Work = TypeVar("Work")
Result = TypeVar("Result")
# Takes the store's path. Returns a result for each piece of work, or None for one that must go alone.
Send = Callable[[str, list[Work]], Awaitable[Sequence[Result | None]]]

MOST_CALLS = 8


class Joiner(Generic[Work, Result]):
    def __init__(self) -> None:
        self._open: dict[tuple[asyncio.AbstractEventLoop, str], _Group[Work, Result]] = {}

    async def join(self, store: str, work: Work, send: Send[Work, Result]) -> Result | None:
        """None if the caller is to make a request of its own."""
        loop = asyncio.get_running_loop()
        group = self._open.get((loop, store))
        if group is None or len(group.calls) == MOST_CALLS:
            group = self._open[loop, store] = _Group()
            loop.call_soon(self._close, group, store, send)
        answer: asyncio.Future[Result | None] = loop.create_future()
        group.calls[answer] = work
        try:
            return await answer
        except asyncio.CancelledError:
            del group.calls[answer]
            if group.sending and not group.calls:
                group.sending.cancel()
            raise

    def _close(self, group: "_Group[Work, Result]", store: str, send: Send[Work, Result]) -> None:
        if self._open.get(key := (asyncio.get_running_loop(), store)) is group:
            del self._open[key]
        if len(group.calls) > 1:
            group.sending = asyncio.create_task(group.send(store, send))
        else:
            group.answer({})


class _Group(Generic[Work, Result]):
    def __init__(self) -> None:
        self.calls: dict[asyncio.Future[Result | None], Work] = {}
        self.sending: asyncio.Task[None] | None = None

    async def send(self, store: str, send: Send[Work, Result]) -> None:
        calls, results = dict(self.calls), {}
        try:
            results = dict(zip(calls, await send(store, list(calls.values())), strict=True))
        except (Unavailable, ResourceExhausted, DeadlineExceeded) as error:
            # These have been retried already.
            for answer in calls:
                if not answer.done():
                    answer.set_exception(type(error)(*error.args))
        except ApiError:
            pass  # Any one call may be the cause. Alone, each gets its own answer.
        finally:
            self.answer(results)

    def answer(self, results: dict[asyncio.Future[Result | None], Result | None]) -> None:
        for answer in self.calls:
            if not answer.done():
                answer.set_result(results.get(answer))
