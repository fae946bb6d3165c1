"""An HTTP relay in front of the gateway that records what passes and spoils answers on request."""

from collections import deque
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from inspect import iscoroutine

import aiohttp
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from yarl import URL

LOSE_THE_ANSWER = object()


@dataclass
class Relay:
    url: str = ""
    # For each of the next requests: LOSE_THE_ANSWER, a response to give instead, or a coroutine to await first.
    faults: deque = field(default_factory=deque)
    requests: int = 0
    bytes_moved: int = 0


@asynccontextmanager
async def relay_to(upstream):
    relay = Relay()

    async def handle(request):
        relay.requests += 1
        fault, body = relay.faults.popleft() if relay.faults else None, await request.read()
        if isinstance(fault, web.Response):
            return fault
        if iscoroutine(fault):
            await fault
        url, headers = (
            URL(upstream + request.raw_path, encoded=True),
            {"Authorization": request.headers["Authorization"]},
        )
        async with http.request(request.method, url, data=body, headers=headers) as response:
            answer = await response.read()
        relay.bytes_moved += len(body) + len(answer)
        if fault is LOSE_THE_ANSWER:
            request.transport.abort()
        return web.Response(status=response.status, body=answer)

    async with aiohttp.ClientSession() as http, RawTestServer(handle) as server:
        relay.url = str(server.make_url(""))
        yield relay
