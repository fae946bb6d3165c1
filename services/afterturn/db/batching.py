"""Lets concurrent callers share one statement, and so one round trip and one commit."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Generic, TypeVar

Work = TypeVar("Work")
Result = TypeVar("Result")

_MAX_BATCH = 64


class Batcher(Generic[Work, Result]):
    """Runs one batch at a time. Work never waits for company, and never joins a batch that has started.

    `run` returns results by position. It must not wait for a row lock, which would hold up everyone.
    """

    def __init__(self, run: Callable[[list[Work]], Awaitable[Mapping[int, Result]]]) -> None:
        self._run = run
        self._waiting: list[tuple[Work, asyncio.Future[Result | None]]] = []
        self._answers: list[asyncio.Future[Result | None]] = []
        self._running: asyncio.Task[None] | None = None

    async def submit(self, work: Work) -> Result | None:
        answer: asyncio.Future[Result | None] = asyncio.get_running_loop().create_future()
        self._waiting.append((work, answer))
        if not self._running:
            self._start_next()
        try:
            return await answer
        except asyncio.CancelledError:
            # Once every caller has given up, Postgres should stop too.
            if self._running and self._answers and all(other.cancelled() for other in self._answers):
                self._answers = []
                self._running.cancel()
            raise

    def _start_next(self, _finished: object = None) -> None:
        self._answers = []
        self._running = asyncio.create_task(self._run_batch()) if self._waiting else None
        if self._running:
            self._running.add_done_callback(self._start_next)

    async def _run_batch(self) -> None:
        batch = [(work, answer) for work, answer in self._waiting[:_MAX_BATCH] if not answer.cancelled()]
        del self._waiting[:_MAX_BATCH]
        answers = self._answers = [answer for _, answer in batch]
        try:
            results = await self._run([work for work, _ in batch]) if batch else {}
        except Exception as error:
            for answer in answers:
                if not answer.cancelled():
                    answer.set_exception(error)
            return
        for position, answer in enumerate(answers):
            if not answer.cancelled():
                answer.set_result(results.get(position))
