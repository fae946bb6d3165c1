"""Sends a thread's concurrent appends as one. LangGraph saves a task's writes and the next checkpoint side by side."""

import asyncio
from functools import partial

from msgspec.structs import replace

from afterturn.client import Client, NewItem
from afterturn.client.exact_json import encode_value
from afterturn.client.types import Appended

# Far below a request's limits, so that joining never makes an append fail.
_JOINED_BYTES = 2**20
_BYTES_BESIDE_DATA = 200
# LangGraph's next checkpoint comes within this many passes of the event loop. No timer is involved.
_LOOP_PASSES = 4

_Key = tuple[asyncio.AbstractEventLoop, str]


class _Request:
    def __init__(self) -> None:
        self.items: list[NewItem] = []
        self.room = _JOINED_BYTES
        self.task: asyncio.Task[Appended]


class JoinedAppends:
    def __init__(self, client: Client, store: str) -> None:
        self._client = client
        self._store = store
        self._latest: dict[_Key, _Request] = {}

    async def append(self, session_id: str, items: list[NewItem]) -> Appended:
        """Returns once the items are stored, with the answer to the whole request that they went in."""
        items = [replace(item, data=encode_value(item.data)) for item in items]
        size = sum(len(item.data) + _BYTES_BESIDE_DATA for item in items)
        key = asyncio.get_running_loop(), session_id
        request = previous = self._latest.get(key)
        if request is None or size > request.room:
            request = self._latest[key] = _Request()
            request.task = asyncio.create_task(self._send(session_id, request, previous))
            request.task.add_done_callback(partial(self._forget, key))
        request.items += items
        request.room -= size
        return await asyncio.shield(request.task)

    async def _send(self, session_id: str, request: _Request, previous: _Request | None) -> Appended:
        if previous:
            await asyncio.wait([previous.task])
        for _ in range(_LOOP_PASSES):
            await asyncio.sleep(0)
        request.room = 0
        return await self._client.append(self._store, session_id, request.items)

    def _forget(self, key: _Key, task: asyncio.Task[Appended]) -> None:
        if key in self._latest and self._latest[key].task is task:
            del self._latest[key]
