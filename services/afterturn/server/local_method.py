"""A method served by this process. Every transport ends here, so all get the same checks."""

from collections.abc import Awaitable, Callable
from typing import Any

from google.protobuf.message import Message

from afterturn.access.authenticator import Authenticator
from afterturn.access.call import Call, Credentials
from afterturn.errors import PermissionDenied
from afterturn.rpc.methods import Method
from afterturn.rpc.validation import validate

Handler = Callable[[Any, Call], Awaitable[Message]]


class LocalMethod:
    def __init__(self, method: Method, handler: Handler, authenticator: Authenticator) -> None:
        self._internal = method.http is None
        self._handler = handler
        self._authenticator = authenticator

    async def __call__(self, request: Message, credentials: Credentials, timeout: float) -> Message:
        principal = await self._authenticator.authenticate(credentials)
        if self._internal and credentials.acting_for is None:
            raise PermissionDenied("This method is only for Afterturn's own roles.")
        validate(request)
        return await self._handler(request, Call(principal, credentials))
