"""A method served by this process. Every transport ends here, so all get the same checks."""

from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from typing import Any

from google.protobuf.message import Message

from afterturn.access.authenticator import Authenticator
from afterturn.access.call import Call, Credentials
from afterturn.errors import PermissionDenied
from afterturn.rpc.methods import Method
from afterturn.rpc.validation import validate
from afterturn.server.search_share import SearchShare
from afterturn.server.threads import waiting_caller

Handler = Callable[[Any, Call], Awaitable[Message]]

# Their work on threads gives way to that of all other calls.
_BACKGROUND = {"MemoryLedger", "MemoryPipeline.ExtractMemories"}
_SEARCHES = {"MemoryStore.SearchEntries", "Recall.SearchItems", "Recall.BuildContext"}


class LocalMethod:
    def __init__(self, method: Method, handler: Handler, authenticator: Authenticator, searches: SearchShare) -> None:
        self._internal = method.http is None
        self._handler = handler
        self._authenticator = authenticator
        self._is_background = bool({method.name, method.service.name} & _BACKGROUND)
        self._searches = searches if method.name in _SEARCHES else None

    async def __call__(self, request: Message, credentials: Credentials, timeout: float) -> Message:
        principal = await self._authenticator.authenticate(credentials)
        if self._internal and credentials.acting_for is None:
            raise PermissionDenied("This method is only for Afterturn's own roles.")
        validate(request)
        earlier = waiting_caller.set(None if self._is_background else principal.uid)
        try:
            with self._searches.admitted(principal.uid) if self._searches else nullcontext():
                return await self._handler(request, Call(principal, credentials))
        finally:
            waiting_caller.reset(earlier)
