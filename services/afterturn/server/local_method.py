"""A method served by this process. Every transport ends here, so all get the same checks."""

from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from google.protobuf.message import Message

from afterturn.access.actor_access import ActorRule
from afterturn.access.authenticator import Authenticator
from afterturn.access.call import Call, Credentials
from afterturn.errors import ApiError, PermissionDenied
from afterturn.rpc.methods import Method
from afterturn.rpc.validation import validate
from afterturn.server.audit import Audit
from afterturn.server.rates import Rates
from afterturn.server.search_share import SearchShare
from afterturn.server.threads import waiting_caller

Handler = Callable[[Any, Call], Awaitable[Message]]

# Their work on threads gives way to that of all other calls.
_BACKGROUND = {"MemoryLedger", "MemoryPipeline.ExtractMemories"}
_SEARCHES = {"MemoryStore.SearchEntries", "Recall.SearchItems", "Recall.BuildContext"}


@dataclass(frozen=True, slots=True)
class Checks:
    """What all the methods of a process share."""

    authenticator: Authenticator
    rates: Rates
    searches: SearchShare
    audit: Audit | None


class LocalMethod:
    def __init__(self, method: Method, handler: Handler, checks: Checks) -> None:
        self._method = method
        self._handler = handler
        self._checks = checks
        self._actor_rule = ActorRule(method)
        self._is_background = bool({method.name, method.service.name} & _BACKGROUND)
        self._searches = checks.searches if method.name in _SEARCHES else None

    async def __call__(self, request: Message, credentials: Credentials, timeout: float) -> Message:
        audit = self._checks.audit if credentials.acting_for is None else None
        call, response, status = None, None, "CANCELLED"
        try:
            call = Call(await self._checks.authenticator.authenticate(credentials), credentials, audit is not None)
            self._admit(request, call)
            response, status = await self._handle(request, call), "OK"
            return response
        except Exception as error:
            status = error.status if isinstance(error, ApiError) else "INTERNAL"
            raise
        finally:
            if audit:
                audit.record(self._method, request, response, call, status)

    def _admit(self, request: Message, call: Call) -> None:
        if call.credentials.acting_for is None:
            self._checks.rates.admit(call.principal)
            if self._method.http is None:
                raise PermissionDenied("This method is only for Afterturn's own roles.")
        if scope := call.principal.scope:
            self._actor_rule.confine(request, scope)
        validate(request)

    async def _handle(self, request: Message, call: Call) -> Message:
        caller = call.principal.caller
        # A call that a handler makes in this process is part of its own caller's work.
        waiting = caller if call.credentials.acting_for is None else waiting_caller.get() or caller
        earlier = waiting_caller.set(None if self._is_background else waiting)
        try:
            with self._searches.admitted(caller) if self._searches else nullcontext():
                return await self._handler(request, call)
        finally:
            waiting_caller.reset(earlier)
