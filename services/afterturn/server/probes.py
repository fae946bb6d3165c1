"""`/healthz`, `/readyz` and `/metrics`. None needs a token, and none shows users' data."""

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from afterturn.server.asgi import App, Receive, Scope, Send, respond, respond_error
from afterturn.server.runtime import Runtime


def with_probes(runtime: Runtime) -> App:
    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        match scope["path"]:
            case "/healthz":
                await respond(send, 200, b'{"status":"alive"}')
            case "/readyz":
                if problem := await runtime.readiness_problem():
                    await respond_error(send, 503, "UNAVAILABLE", problem)
                else:
                    await respond(send, 200, b'{"status":"ready"}')
            case "/metrics":
                await respond(send, 200, generate_latest(), CONTENT_TYPE_LATEST.encode())
            case _ if runtime.http_app:
                await runtime.http_app(scope, receive, send)
            case _:
                await respond_error(send, 404, "ENDPOINT_NOT_FOUND", "This role has no REST API. Call the gateway.")

    return app
