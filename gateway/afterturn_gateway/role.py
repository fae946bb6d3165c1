"""The role `gateway`: everything that is served over HTTP."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from afterturn.server.asgi import App, Receive, Scope, Send
from afterturn.server.runtime import Runtime
from afterturn_gateway import openapi, scim
from afterturn_gateway.console import console_app
from afterturn_gateway.cors import with_cors
from afterturn_gateway.mcp_mount import METADATA_PATH, mcp_app, metadata_app
from afterturn_gateway.oauth import OAuth
from afterturn_gateway.transcoder import Transcoder


@asynccontextmanager
async def serve(runtime: Runtime) -> AsyncIterator[None]:
    transcoder = Transcoder(runtime)
    pages: dict[tuple[str, str], App] = {("GET", "/openapi.json"): openapi.serve, **OAuth(runtime.router).routes}
    pages |= scim.routes(runtime.router)
    # By the first segment of the path.
    mounts: dict[str, App] = {"console": console_app(), "mcp": mcp_app(runtime)}
    settings = runtime.settings
    metadata = metadata_app(settings.oidc_issuer) if settings.oidc_issuer and settings.oidc_actor_claim else None

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"]
        handle = pages.get((scope["method"], path)) or mounts.get(path[1:].partition("/")[0], transcoder)
        if metadata and scope["method"] == "GET" and f"{path}/".startswith(f"{METADATA_PATH}/"):
            handle = metadata
        await handle(scope, receive, send)

    runtime.http_app = with_cors(app, settings.cors_origins) if settings.cors_origins else app
    yield
