"""Admits requests to the MCP endpoint, and loads it on the first: its SDK takes a second and tens of megabytes."""

import asyncio
from importlib import import_module

from afterturn.access.call import Credentials
from afterturn.errors import ApiError
from afterturn.rpc.capacity import Admission
from afterturn.server.asgi import App, Receive, Scope, Send, respond_error
from afterturn.server.runtime import Runtime
from afterturn.telemetry.logs import begin_request
from afterturn_gateway.transcoder import ERROR_HEADERS


def mcp_app(runtime: Runtime) -> App:
    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        begin_request(headers.get(b"x-request-id", b"").decode("latin-1"))
        credentials = Credentials(headers.get(b"authorization", b"").decode("latin-1"))
        try:
            with Admission(runtime.capacity):
                mcp = await asyncio.to_thread(import_module, "afterturn_gateway.mcp")
                await mcp.serve_mcp(runtime.router, credentials, scope, receive, send)
        except ApiError as error:
            advice = ERROR_HEADERS.get(error.http_status, [])
            await respond_error(send, error.http_status, error.error_code, str(error), advice)

    return app
