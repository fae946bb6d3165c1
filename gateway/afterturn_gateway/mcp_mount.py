"""Admits requests to the MCP endpoint, and loads it on the first: its SDK takes a second and tens of megabytes."""

import asyncio
from importlib import import_module
from urllib.parse import quote

import msgspec

from afterturn.access.call import Credentials
from afterturn.errors import ApiError, PermissionDenied
from afterturn.rpc.capacity import Admission
from afterturn.server.asgi import App, Receive, Scope, Send, respond, respond_error
from afterturn.server.runtime import Runtime
from afterturn.telemetry.logs import begin_request
from afterturn_gateway.oauth import own_origin
from afterturn_gateway.transcoder import ERROR_HEADERS

METADATA_PATH = "/.well-known/oauth-protected-resource"


def mcp_app(runtime: Runtime) -> App:
    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        begin_request(headers.get(b"x-request-id", b"").decode("latin-1"))
        credentials = Credentials(headers.get(b"authorization", b"").decode("latin-1"))
        try:
            # Even our own: after DNS rebinding, a stranger's page has that.
            if b"origin" in headers and headers[b"origin"].decode("latin-1") not in runtime.settings.cors_origins:
                raise PermissionDenied("A page may call MCP only if its origin is in AFTERTURN_CORS_ORIGINS.")
            with Admission(runtime.capacity):
                mcp = await asyncio.to_thread(import_module, "afterturn_gateway.mcp")
                await mcp.serve_mcp(runtime.router, credentials, scope, receive, send)
        except ApiError as error:
            advice = ERROR_HEADERS.get(error.http_status, [])
            if error.http_status == 401 and runtime.settings.oidc_actor_claim:
                metadata = _address(scope, METADATA_PATH.encode() + scope["raw_path"])
                advice = [(b"www-authenticate", f'Bearer resource_metadata="{metadata}"'.encode())]
            await respond_error(send, error.http_status, error.error_code, str(error), advice)

    return app


def metadata_app(issuer: str) -> App:
    """RFC 9728: tells a client at which issuer its user signs in for the endpoint whose path follows ours."""

    async def app(scope: Scope, _receive: Receive, send: Send) -> None:
        metadata = {
            "resource": _address(scope, scope["raw_path"].removeprefix(METADATA_PATH.encode())),
            "authorization_servers": [issuer],
            "bearer_methods_supported": ["header"],
            "resource_name": "Afterturn",
        }
        await respond(send, 200, msgspec.json.encode(metadata), headers=[(b"cache-control", b"no-store")])

    return app


def _address(scope: Scope, path: bytes) -> str:
    """With the request's own host and query, and nothing that could end a quoted string."""
    query = b"?" + scope["query_string"] if scope["query_string"] else b""
    return quote(own_origin(scope).encode("latin-1") + path + query, safe=":/?[]@!$&'()*+,;=%")
