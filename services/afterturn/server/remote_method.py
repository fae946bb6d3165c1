"""Methods served by another process."""

import asyncio
from typing import Any

import grpc
from google.protobuf.message import Message
from grpc_health.v1 import health_pb2, health_pb2_grpc

from afterturn.access.call import Credentials
from afterturn.errors import BY_STATUS, ApiError, DeadlineExceeded, Internal, Interrupted, Unavailable
from afterturn.rpc.methods import Method
from afterturn.server import metadata, relay
from afterturn.server.settings import ServerSettings
from afterturn.telemetry import tracing
from afterturn.telemetry.logs import request_id

_CONNECT_SECONDS = 3
_RELAYED_REQUEST_BYTES = 32 * 1024
_CHANNEL_OPTIONS = [
    ("grpc.max_receive_message_length", -1),
    # Spreads calls over every address that the name resolves to.
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.dns_min_time_between_resolutions_ms", 1000),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    ("grpc.keepalive_time_ms", 20_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.enable_http_proxy", 0),
]


class RemoteRole:
    """A channel to the replicas of one role."""

    def __init__(self, role: str, address: str, settings: ServerSettings) -> None:
        self.role = role
        self.internal_token = metadata.internal_token(settings)
        if (settings.tls_ca_file or settings.tls_cert_file) and not address.startswith("unix:"):
            authority = settings.tls_ca_file.read_bytes() if settings.tls_ca_file else None
            self.channel = grpc.aio.secure_channel(address, grpc.ssl_channel_credentials(authority), _CHANNEL_OPTIONS)
        else:
            self.channel = grpc.aio.insecure_channel(address, _CHANNEL_OPTIONS)
        self.relay = relay.RelayClient(self.channel, metadata.as_role(self.internal_token))
        # A gateway needs no internal token. Without one that the role accepts, each call is an RPC of its own.
        self.may_relay = bool(self.internal_token)

    async def connect(self) -> None:
        """Fails before anything is sent, when a retry is certainly safe."""
        try:
            await asyncio.wait_for(self.channel.channel_ready(), _CONNECT_SECONDS)
        except TimeoutError:
            raise Unavailable(f"The {self.role} service cannot be reached. Retry shortly.") from None

    async def check_ready(self) -> None:
        try:
            health: Any = health_pb2_grpc.HealthStub(self.channel)
            reply = await health.Check(health_pb2.HealthCheckRequest(), timeout=_CONNECT_SECONDS)
        except grpc.aio.AioRpcError:
            raise Unavailable(f"The {self.role} service cannot be reached.") from None
        if reply.status != health_pb2.HealthCheckResponse.SERVING:
            raise Unavailable(f"The {self.role} service is not ready.")


class RemoteMethod:
    def __init__(self, method: Method, remote: RemoteRole) -> None:
        self._method = method
        self._remote = remote
        self._send: Any = remote.channel.unary_unary(method.path)

    async def __call__(self, request: Message, credentials: Credentials, timeout: float) -> Message:
        remote, payload = self._remote, request.SerializeToString()
        if remote.channel.get_state() is not grpc.ChannelConnectivity.READY:
            await remote.connect()
        headers = metadata.write_credentials(credentials, remote.internal_token) | tracing.context()
        headers[metadata.REQUEST_ID] = request_id.get()
        try:
            answer = await self._deliver(payload, headers, timeout)
        except grpc.aio.AioRpcError as error:
            raise self._translate(error) from None
        return self._method.response_type.FromString(answer)

    async def _deliver(self, payload: bytes, headers: dict[str, str], timeout: float) -> Any:
        if self._remote.may_relay and len(payload) <= _RELAYED_REQUEST_BYTES:
            call = relay.Call(path=self._method.path, metadata=headers, request=payload, timeout_seconds=timeout)
            try:
                return await self._remote.relay.call(call)
            except grpc.aio.AioRpcError as error:
                if error.code() is not grpc.StatusCode.UNAUTHENTICATED:
                    raise
                self._remote.may_relay = False
        return await self._send(payload, metadata=list(headers.items()), timeout=timeout)

    def _translate(self, error: grpc.aio.AioRpcError) -> ApiError:
        if any(key == metadata.ANSWERED for key, _ in error.trailing_metadata() or ()):
            return BY_STATUS.get(error.code().name, Internal)(error.details())
        if error.code() is grpc.StatusCode.DEADLINE_EXCEEDED:
            return DeadlineExceeded(f"The {self._remote.role} service did not answer in time.")
        return Interrupted(f"The connection to the {self._remote.role} service broke.")
