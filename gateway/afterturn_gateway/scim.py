"""SCIM's `Me`, which `agentbricks login` and the SDK's `current_user.me()` ask in order to check a token."""

import msgspec

from afterturn.access.call import Credentials
from afterturn.errors import ApiError
from afterturn.server.asgi import JSON, App, Receive, Scope, Send, respond, respond_error
from afterturn.server.router import Router
from afterturn.v1.access_pb2 import GetCallerRequest, Principal
from afterturn_gateway.transcoder import ERROR_HEADERS

_USER_SCHEMA = "urn:ietf:params:scim:schemas:core:2.0:User"


def routes(router: Router) -> dict[tuple[str, str], App]:
    async def me(scope: Scope, _receive: Receive, send: Send) -> None:
        credentials = Credentials(dict(scope["headers"]).get(b"authorization", b"").decode("latin-1"))
        try:
            name = (await router.call(GetCallerRequest(), Principal, credentials)).name
        except ApiError as error:
            advice = ERROR_HEADERS.get(error.http_status, [])
            await respond_error(send, error.http_status, error.error_code, str(error), advice)
            return
        user = {"schemas": [_USER_SCHEMA], "id": name, "userName": name, "displayName": name, "active": True}
        await respond(send, 200, msgspec.json.encode(user), JSON, [(b"cache-control", b"no-store")])

    return {("GET", "/api/2.0/preview/scim/v2/Me"): me}
