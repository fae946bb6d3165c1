"""Serves every public RPC as HTTP and JSON. It knows descriptors, and no resource."""

from afterturn.access.call import Credentials
from afterturn.errors import ApiError, InvalidArgument
from afterturn.limits import BODY_BYTES, BODY_SECONDS, MIB
from afterturn.rpc.capacity import Admission
from afterturn.rpc.methods import PUBLIC_METHODS
from afterturn.server.asgi import JSON, Headers, Receive, Scope, Send, respond, respond_error
from afterturn.server.deadlines import Deadlines
from afterturn.server.router import report_fault
from afterturn.server.runtime import Runtime
from afterturn.telemetry import tracing
from afterturn.telemetry.logs import begin_request
from afterturn_gateway.requests import RequestBuilder
from afterturn_gateway.responses import to_json
from afterturn_gateway.routes import RouteTable, routes_of

ERROR_HEADERS = {
    401: [(b"www-authenticate", b"Bearer")],
    429: [(b"retry-after", b"1")],
    503: [(b"retry-after", b"1")],
}
_TRACE_HEADERS = (b"traceparent", b"tracestate")


class BodyTooLarge(InvalidArgument):
    http_status = 413


class Transcoder:
    def __init__(self, runtime: Runtime) -> None:
        self._router = runtime.router
        self._capacity = runtime.capacity
        self._deadlines = Deadlines()
        self._routes = RouteTable(PUBLIC_METHODS)
        self._builders = {
            (route.verb, route.template): RequestBuilder(route)
            for method in PUBLIC_METHODS
            for route in routes_of(method)
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        reply_headers = [(b"x-request-id", begin_request(headers.get(b"x-request-id", b"").decode("latin-1")).encode())]
        found = self._routes.find(scope["method"], scope["raw_path"])
        if found is None:
            await self._refuse_route(scope, send, reply_headers)
            return
        route, variables = found
        # Nothing else is passed on, so no header can stand in for the internal token.
        credentials = Credentials(headers.get(b"authorization", b"").decode("latin-1"))
        trace = {name.decode(): headers[name].decode("latin-1") for name in _TRACE_HEADERS if name in headers}
        try:
            with Admission(self._capacity) as admission, tracing.continued(trace):
                body = await self._read_body(headers, receive, admission) if route.body else b""
                request = self._builders[route.verb, route.template].build(variables, scope["query_string"], body)
                del body
                answer = to_json(await self._router.dispatch(route.method, request, credentials, _timeout(headers)))
                del request
                if route.verb == "GET":
                    # Only a read may still be refused once its answer is known.
                    admission.hold(len(answer))
                await respond(send, 200, answer, JSON, reply_headers)
        except Exception as failure:
            error = failure if isinstance(failure, ApiError) else report_fault(failure, route.method)
            reply_headers += ERROR_HEADERS.get(error.http_status, [])
            await respond_error(send, error.http_status, error.error_code, str(error), reply_headers)

    async def _read_body(self, headers: dict[bytes, bytes], receive: Receive, admission: Admission) -> bytes:
        try:
            with self._deadlines.after(BODY_SECONDS):
                return await _read_chunks(headers, receive, admission)
        except TimeoutError:
            raise InvalidArgument(f"The body did not arrive within the limit of {BODY_SECONDS} seconds.") from None

    async def _refuse_route(self, scope: Scope, send: Send, headers: Headers) -> None:
        line = f"{scope['method']} {scope['raw_path'][:300].decode('latin-1')}"
        if allowed := ", ".join(self._routes.verbs(scope["raw_path"])):
            message = f"{line} is not allowed. Use {allowed}."
            await respond_error(send, 405, "METHOD_NOT_ALLOWED", message, [*headers, (b"allow", allowed.encode())])
        else:
            message = f"There is no route {line}. See /openapi.json."
            await respond_error(send, 404, "ENDPOINT_NOT_FOUND", message, headers)


async def _read_chunks(headers: dict[bytes, bytes], receive: Receive, admission: Admission) -> bytes:
    chunks: list[bytes] = []
    size, declared = 0, int(headers.get(b"content-length", 0))
    while max(size, declared) <= BODY_BYTES:
        admission.hold(max(size, declared))
        event = await receive()
        if event["type"] == "http.disconnect":
            raise InvalidArgument("The connection closed before the body ended.")
        chunks.append(event["body"])
        size += len(event["body"])
        if not event["more_body"] and size <= BODY_BYTES:
            return b"".join(chunks)
    raise BodyTooLarge(f"The body is larger than the limit of {BODY_BYTES // MIB} MiB. Send it in several requests.")


def _timeout(headers: dict[bytes, bytes]) -> float | None:
    if b"x-server-timeout" not in headers:
        return None
    try:
        if (seconds := float(headers[b"x-server-timeout"])) > 0:
            return seconds
    except ValueError:
        pass
    raise InvalidArgument("The header X-Server-Timeout must be a positive number of seconds.")
