"""Lets pages of the origins that the operator lists call the gateway."""

from collections.abc import Collection, MutableMapping
from typing import Any

from afterturn.server.asgi import App, Receive, Scope, Send, respond


def with_cors(app: App, origins: Collection[str]) -> App:
    """Tokens travel in a header, so no cookies are allowed."""
    listed = {origin.encode() for origin in origins}

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        headers, added = dict(scope["headers"]), [(b"vary", b"origin")]

        async def send_with_headers(message: MutableMapping[str, Any]) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *added]
            await send(message)

        if (origin := headers.get(b"origin", b"")) in listed:
            added.append((b"access-control-allow-origin", origin))
            if scope["method"] == "OPTIONS":
                added.append((b"access-control-allow-methods", b"GET, POST, PATCH, DELETE"))
                added.append((b"access-control-allow-headers", headers.get(b"access-control-request-headers", b"")))
                added.append((b"access-control-max-age", b"600"))
                await respond(send_with_headers, 200, b"", b"text/plain")
                return
            added.append((b"access-control-expose-headers", b"retry-after, www-authenticate, x-request-id"))
        await app(scope, receive, send_with_headers)

    return serve
