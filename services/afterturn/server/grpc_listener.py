"""The gRPC port: our methods, health and reflection."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any

import grpc
from google.protobuf.message import DecodeError, Message
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from afterturn.errors import ApiError, InvalidArgument, NotFound, SetupError, Unauthenticated
from afterturn.limits import BODY_BYTES, BODY_SECONDS, MIB
from afterturn.rpc.capacity import Admission
from afterturn.rpc.methods import Method
from afterturn.server import metadata, relay
from afterturn.server.runtime import Runtime
from afterturn.telemetry import tracing
from afterturn.telemetry.logs import begin_request, request_id
from afterturn.v1.relay_pb2 import ForwardRequest, ForwardResponse

_OPTIONS = [
    # With port reuse, a second server on a busy port would start without a word.
    ("grpc.so_reuseport", 0),
    # Above our own limit, so that a large message gets our error, which names the limit, and not gRPC's.
    ("grpc.max_receive_message_length", 2 * BODY_BYTES),
    # Clients resolve our name again when they reconnect, and so find new replicas.
    ("grpc.max_connection_age_ms", 120_000),
    ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
]
_CONCURRENT_READS = 8
_READ_TURN_SECONDS = 1


class GrpcServer:
    def __init__(self, runtime: Runtime, methods: Sequence[Method]) -> None:
        self._runtime = runtime
        self._internal_token = metadata.internal_token(runtime.settings)
        self._methods = {method.path: method for method in methods}
        self._read_turns = asyncio.Semaphore(_CONCURRENT_READS)
        self._server = grpc.aio.server(options=_OPTIONS)
        for service, group in groupby(methods, lambda method: method.service.full_name):
            # Registered as streaming, a handler runs before its message is read, and can refuse it unread.
            handlers: dict[str, Any] = {
                method.descriptor.name: grpc.stream_unary_rpc_method_handler(partial(self._handle, method))
                for method in group
            }
            self._server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service, handlers)])
        relaying: dict[str, Any] = {
            "Forward": grpc.stream_stream_rpc_method_handler(
                self._forward,
                ForwardRequest.FromString,
                ForwardResponse.SerializeToString,
            )
        }
        self._server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(relay.SERVICE, relaying)])
        public = sorted({method.service.full_name for method in methods if method.http is not None})
        self._health = _Health(["", *public], runtime.readiness_problem)
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        reflection.enable_server_reflection([*public, health.SERVICE_NAME, reflection.SERVICE_NAME], self._server)

    async def start(self) -> int | None:
        """Returns the TCP port."""
        settings, port = self._runtime.settings, None
        if settings.grpc_socket:
            self._server.add_insecure_port(f"unix:{settings.grpc_socket}")
        if settings.grpc_port is not None:
            host = f"[{settings.host}]" if ":" in settings.host else settings.host
            address = f"{host}:{settings.grpc_port}"
            try:
                if settings.tls_cert_file and settings.tls_key_file:
                    pair = (settings.tls_key_file.read_bytes(), settings.tls_cert_file.read_bytes())
                    port = self._server.add_secure_port(address, grpc.ssl_server_credentials([pair]))
                else:
                    port = self._server.add_insecure_port(address)
            except RuntimeError:
                raise SetupError(f"Cannot listen on {address}: is it in use? Choose another --grpc-port.") from None
        await self._server.start()
        await self._health.refresh()
        self._runtime.repeat(self._health.refresh, seconds=5)
        return port

    async def stop(self) -> None:
        await self._health.enter_graceful_shutdown()
        await self._server.stop(self._runtime.settings.drain_seconds)

    async def _handle(self, method: Method, _stream: object, context: Any) -> bytes:
        try:
            headers = dict(context.invocation_metadata())
            return await self._serve(method, headers, partial(self._read, context), context.time_remaining())
        except ApiError as error:
            context.set_trailing_metadata([(metadata.ANSWERED, "1"), (metadata.REQUEST_ID, request_id.get())])
            context.set_code(grpc.StatusCode[error.status])
            # Longer text could pass the client's limit on metadata, and hide the status.
            context.set_details(str(error).encode()[:2000].decode(errors="ignore"))
            return b""

    async def _forward(self, requests: AsyncIterator[ForwardRequest], context: Any) -> None:
        """Only for our own roles, since relayed calls do not queue for a turn to be read."""
        try:
            metadata.require_role(dict(context.invocation_metadata()), self._internal_token)
        except Unauthenticated as error:
            await context.abort(grpc.StatusCode.UNAUTHENTICATED, str(error))
        await relay.forward(self._serve_relayed, requests, context)

    async def _serve_relayed(self, call: relay.Call) -> bytes:
        if call.path not in self._methods:
            raise NotFound(f"This server has no method {call.path[:200]}. Check the addresses of the roles.")

        async def read() -> object:
            return call.request

        return await self._serve(self._methods[call.path], call.metadata, read, call.timeout_seconds)

    async def _serve(
        self, method: Method, headers: Mapping[str, str], read: Callable[[], Awaitable[object]], timeout: float | None
    ) -> bytes:
        begin_request(headers.get(metadata.REQUEST_ID))
        with Admission(self._runtime.capacity) as admission, tracing.continued(headers):
            credentials = metadata.read_credentials(headers, self._internal_token)
            request = _parse(method, await read(), admission)
            return (await self._runtime.router.dispatch(method, request, credentials, timeout)).SerializeToString()

    async def _read(self, context: Any) -> object:
        """A message's size is unknown until it is read, so few are read at once. A slow sender loses its turn."""
        await self._read_turns.acquire()
        loop, patience = asyncio.get_running_loop(), asyncio.timeout(None)

        def free_the_turn() -> None:
            self._read_turns.release()
            patience.reschedule(loop.time() + BODY_SECONDS)

        slow_sender = loop.call_later(_READ_TURN_SECONDS, free_the_turn)
        try:
            async with patience:
                return await context.read()
        except TimeoutError:
            raise InvalidArgument(f"The message did not arrive within the limit of {BODY_SECONDS} seconds.") from None
        finally:
            slow_sender.cancel()
            if patience.when() is None:
                self._read_turns.release()


def _parse(method: Method, payload: object, admission: Admission) -> Message:
    if not isinstance(payload, bytes) or (method.http is not None and len(payload) > BODY_BYTES):
        raise InvalidArgument(f"The call must carry one message, within the limit of {BODY_BYTES // MIB} MiB.")
    admission.hold(len(payload))
    try:
        return method.request_type.FromString(payload)
    except DecodeError:
        name = method.request_type.DESCRIPTOR.full_name
        raise InvalidArgument(f"The message is not a valid {name}. Send deeply nested data as data_json.") from None


class _Health(health.aio.HealthServicer):
    def __init__(self, services: list[str], find_problem: Callable[[], Awaitable[str | None]]) -> None:
        super().__init__()
        self._services = services
        self._find_problem = find_problem

    async def refresh(self) -> None:
        states = health_pb2.HealthCheckResponse
        status = states.NOT_SERVING if await self._find_problem() else states.SERVING
        for service in self._services:
            await self.set(service, status)

    async def Check(self, request: Any, context: Any) -> Any:
        await self.refresh()
        return await super().Check(request, context)
