"""Sends each call to its service, in this process or another."""

import logging
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar, cast

from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message import Message

from afterturn.access.authenticator import Authenticator
from afterturn.access.call import Credentials
from afterturn.errors import ApiError, DeadlineExceeded, FailedPrecondition, Internal, Interrupted, Unavailable
from afterturn.rpc.methods import BY_REQUEST_TYPE, METHODS, Method
from afterturn.server.audit import Audit
from afterturn.server.deadlines import Deadlines
from afterturn.server.local_method import Checks, LocalMethod
from afterturn.server.rates import Rates
from afterturn.server.remote_method import RemoteMethod, RemoteRole
from afterturn.server.search_share import SearchShare
from afterturn.server.settings import ServerSettings
from afterturn.telemetry import metrics, tracing
from afterturn.telemetry.logs import request_id

Response = TypeVar("Response", bound=Message)
Target = Callable[[Message, Credentials, float], Awaitable[Message]]

# The role whose address a service is reached at.
ROLE_OF_SERVICE = {
    "Principals": "sessions",
    "SessionStore": "sessions",
    "SessionFeed": "sessions",
    "MemoryStore": "memory",
    "MemoryLedger": "memory",
    "FactRecall": "memory",
    "Recall": "recall",
    "MemoryPipeline": "pipelines",
    "Actors": "pipelines",
}

log = logging.getLogger(__name__)


class Router:
    def __init__(self, authenticator: Authenticator | None, settings: ServerSettings) -> None:
        self._checks = authenticator and Checks(
            authenticator,
            Rates(settings.rate_limit_per_principal, settings.rate_limit_per_actor_token),
            SearchShare(settings.max_searches_per_caller),
            Audit(settings.audit_file) if settings.audit_file else None,
        )
        self._timeout = settings.request_timeout_seconds
        self._deadlines = Deadlines()
        self._targets: dict[Method, Target] = {}
        self.local_methods: list[Method] = []
        self.remote_methods: list[Method] = []

    def add(self, service: ServiceDescriptor, *implementations: object) -> None:
        """Serves each method with the first implementation that has a handler of its name."""
        assert self._checks, "a process without a database serves nothing itself"
        for method in METHODS:
            if method.service is service:
                name = method.descriptor.name
                handlers = [getattr(part, name) for part in implementations if hasattr(part, name)]
                assert handlers, f"nothing handles {method.name}"
                self._targets[method] = LocalMethod(method, handlers[0], self._checks)
                self.local_methods.append(method)

    def add_remote(self, remote: RemoteRole) -> None:
        for method in METHODS:
            if ROLE_OF_SERVICE[method.service.name] == remote.role:
                self._targets[method] = RemoteMethod(method, remote)
                self.remote_methods.append(method)

    async def call(
        self, request: Message, response_type: type[Response], credentials: Credentials, timeout: float | None = None
    ) -> Response:
        """Calls the method that takes this type of request."""
        return cast(Response, await self.dispatch(BY_REQUEST_TYPE[type(request)], request, credentials, timeout))

    async def dispatch(
        self, method: Method, request: Message, credentials: Credentials, timeout: float | None = None
    ) -> Message:
        """Raises nothing but `ApiError`."""
        started, status = time.perf_counter(), "CANCELLED"
        timeout = self._timeout if timeout is None else min(timeout, self._timeout)
        try:
            # Cancelling a handler also cancels its statement in Postgres.
            with tracing.span(method.name), self._deadlines.after(timeout):
                response = await self._target(method)(request, credentials, timeout)
        except Exception as error:
            refusal = _as_api_error(error, method, request)
            status = refusal.status
            if refusal is error:
                raise
            raise refusal from error
        else:
            status = "OK"
            return response
        finally:
            seconds = time.perf_counter() - started
            metrics.request_seconds(method.name, status).observe(seconds)
            level = logging.DEBUG if status == "OK" else logging.INFO
            if log.isEnabledFor(level):
                log.log(level, "call", extra={"method": method.name, "status": status, "seconds": round(seconds, 6)})

    def close(self) -> None:
        if self._checks and self._checks.audit:
            self._checks.audit.close()

    def has_local(self, role: str) -> bool:
        return any(ROLE_OF_SERVICE[method.service.name] == role for method in self.local_methods)

    def _target(self, method: Method) -> Target:
        if target := self._targets.get(method):
            return target
        role = ROLE_OF_SERVICE[method.service.name]
        raise FailedPrecondition(f"This server has no {role} service. Set AFTERTURN_{role.upper()}_ADDRESS on it.")


def _as_api_error(error: Exception, method: Method, request: Message) -> ApiError:
    if isinstance(error, Interrupted):
        if method.is_safe_to_repeat(request):
            return Unavailable(f"{error} Retry shortly.")
        return DeadlineExceeded(f"{error} The change may or may not have been made: check before repeating it.")
    if isinstance(error, ApiError):
        return error
    if isinstance(error, TimeoutError):
        return DeadlineExceeded("The call ran out of time. A change may or may not have been made.")
    return report_fault(error, method)


def report_fault(error: Exception, method: Method) -> Internal:
    """Logs an error that nothing expected, and returns what the caller may know of it."""
    log.error("handler failed", extra={"method": method.name}, exc_info=error)
    return Internal(f"The server failed. Its log has the cause under request id {request_id.get() or 'none'}.")
