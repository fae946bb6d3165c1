"""The threads behind `asyncio.to_thread`: calls that someone waits for come first, and no caller can take them all."""

import os
import sys
import threading
from collections import Counter, deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from functools import partial
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Who waits for the current task's work. None for runs, indexing and other background work.
waiting_caller: ContextVar[Hashable | None] = ContextVar("waiting_caller", default=None)

# When the cores are busy, such a thread gets about a third of the time of another, and so is never starved.
BACKGROUND_NICENESS = 5

_CALLERS_AT_ONCE = 16


class FairThreads(ThreadPoolExecutor):
    """Each caller's work runs on at most `share` threads, so another's always finds one free."""

    def __init__(self, share: int) -> None:
        super().__init__(share * _CALLERS_AT_ONCE, "interactive")
        self._share = share
        self._background = ThreadPoolExecutor(share, "background", _lower_priority)
        self._queues: dict[Hashable, deque[tuple[Future[Any], Callable[[], object]]]] = {}
        self._threads_held: Counter[Hashable] = Counter()
        self._lock = threading.Lock()

    def submit(
        self, work: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        if (caller := waiting_caller.get()) is None:
            return self._background.submit(work, *args, **kwargs)
        future: Future[Result] = Future()
        with self._lock:
            self._queues.setdefault(caller, deque()).append((future, partial(work, *args, **kwargs)))
            self._take_a_thread(caller)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._background.shutdown(wait, cancel_futures=cancel_futures)
        super().shutdown(wait, cancel_futures=cancel_futures)

    def _take_a_thread(self, caller: Hashable) -> None:
        if caller in self._queues and self._threads_held[caller] < self._share:
            future, work = self._queues[caller].popleft()
            if not self._queues[caller]:
                del self._queues[caller]
            self._threads_held[caller] += 1
            super().submit(self._run, caller, future, work)

    def _run(self, caller: Hashable, future: Future[Any], work: Callable[[], object]) -> None:
        try:
            if future.set_running_or_notify_cancel():
                future.set_result(work())
        except BaseException as error:
            future.set_exception(error)
        finally:
            with self._lock:
                self._threads_held -= Counter([caller])
                self._take_a_thread(caller)


def _lower_priority() -> None:
    # Elsewhere a priority belongs to the whole process.
    if sys.platform == "linux":
        os.nice(BACKGROUND_NICENESS)
