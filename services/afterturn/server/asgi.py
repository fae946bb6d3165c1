"""Plain ASGI: a framework would cost more than a whole session read."""

from collections.abc import Awaitable, Callable, Iterable, MutableMapping
from typing import Any

import msgspec

Scope = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[MutableMapping[str, Any]]]
Send = Callable[[MutableMapping[str, Any]], Awaitable[None]]
App = Callable[[Scope, Receive, Send], Awaitable[None]]
Headers = Iterable[tuple[bytes, bytes]]

JSON = b"application/json"

_CHUNK_BYTES = 1 << 18


async def respond(send: Send, status: int, body: bytes, content_type: bytes = JSON, headers: Headers = ()) -> None:
    head = [(b"content-type", content_type), (b"content-length", b"%d" % len(body)), *headers]
    await send({"type": "http.response.start", "status": status, "headers": head})
    # In chunks, a slow reader holds up this request and not the server's memory.
    for start in range(0, len(body) or 1, _CHUNK_BYTES):
        end = start + _CHUNK_BYTES
        await send({"type": "http.response.body", "body": body[start:end], "more_body": end < len(body)})


async def respond_error(send: Send, status: int, error_code: str, message: str, headers: Headers = ()) -> None:
    await respond(send, status, msgspec.json.encode({"error_code": error_code, "message": message}), JSON, headers)
