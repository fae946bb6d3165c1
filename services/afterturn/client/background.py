"""One event loop in a daemon thread, on which blocking code runs the async client."""

import asyncio
import atexit
import os
import threading
from collections.abc import AsyncIterator, Awaitable, Iterator
from functools import cache
from typing import TypeVar

T = TypeVar("T")


def wait_for(work: Awaitable[T]) -> T:
    async def awaited() -> T:
        return await work

    future = asyncio.run_coroutine_threadsafe(awaited(), _loop())
    try:
        return future.result()
    finally:
        future.cancel()  # Ctrl-C stops the work as well as the wait.


def iterate(elements: AsyncIterator[T]) -> Iterator[T]:
    while True:
        try:
            yield wait_for(anext(elements))
        except StopAsyncIteration:
            return


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="afterturn-client", daemon=True).start()
    atexit.register(_close_connections, loop, os.getpid())
    return loop


def _close_connections(loop: asyncio.AbstractEventLoop, owner: int) -> None:
    if os.getpid() == owner:
        asyncio.run_coroutine_threadsafe(loop.shutdown_asyncgens(), loop).result()


# Threads do not survive a fork.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_loop.cache_clear)
