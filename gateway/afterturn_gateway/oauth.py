"""OAuth's client credentials grant (RFC 6749, section 4.4), at the addresses where `databricks-sdk` looks for it.

The client id is a principal's name, and the client secret one of its tokens.
"""

import base64
from urllib.parse import parse_qsl, unquote

import msgspec

from afterturn.access.call import Credentials
from afterturn.errors import ApiError, InvalidArgument, Unauthenticated
from afterturn.server.asgi import JSON, App, Headers, Receive, Scope, Send, respond
from afterturn.server.router import Router
from afterturn.v1.access_pb2 import ExchangeTokenRequest, Token

_TOKEN_PATH = "/oidc/v1/token"
_FORM_BYTES = 16 * 1024
_ERROR_CODES = {400: "invalid_request", 401: "invalid_client", 500: "server_error"}


class OAuth:
    def __init__(self, router: Router) -> None:
        self._router = router
        self.routes: dict[tuple[str, str], App] = {
            ("GET", "/.well-known/databricks-config"): _host_metadata,
            ("GET", "/oidc/.well-known/oauth-authorization-server"): _server_metadata,
            ("POST", _TOKEN_PATH): self._token,
        }

    async def _token(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            form = await _read_form(receive)
            if form.get("grant_type") != "client_credentials":
                await _refuse(send, 400, "unsupported_grant_type", "grant_type must be client_credentials.")
                return
            client_id, secret = _client(scope, form)
            request = ExchangeTokenRequest(principal_name=client_id)
            token = await self._router.call(request, Token, Credentials(f"Bearer {secret}"))
        except ApiError as error:
            code = _ERROR_CODES.get(error.http_status, "temporarily_unavailable")
            await _refuse(send, error.http_status, code, str(error))
            return
        seconds = token.expire_time.seconds - token.create_time.seconds
        await _answer(send, {"access_token": token.token, "token_type": "Bearer", "expires_in": seconds})


async def _host_metadata(scope: Scope, _receive: Receive, send: Send) -> None:
    await _answer(send, {"oidc_endpoint": f"{own_origin(scope)}/oidc"})


async def _server_metadata(scope: Scope, _receive: Receive, send: Send) -> None:
    metadata = {
        "issuer": f"{own_origin(scope)}/oidc",
        "token_endpoint": own_origin(scope) + _TOKEN_PATH,
        "grant_types_supported": ["client_credentials"],
        "response_types_supported": [],
        "token_endpoint_auth_methods_supported": ["client_secret_basic", "client_secret_post"],
    }
    await _answer(send, metadata)


def own_origin(scope: Scope) -> str:
    """Where the caller believes we are. A forged header misleads only its sender, as no answer is cached."""
    secure = scope["scheme"] == "https" or _header(scope, b"x-forwarded-proto").startswith("https")
    return f"{'https' if secure else 'http'}://{_header(scope, b'host')}"


def _header(scope: Scope, name: bytes) -> str:
    return str(dict(scope["headers"]).get(name, b"").decode("latin-1"))


async def _read_form(receive: Receive) -> dict[str, str]:
    body, more = b"", True
    while more:
        message = await receive()
        body, more = body + message.get("body", b""), message.get("more_body", False)
        if len(body) > _FORM_BYTES:
            raise InvalidArgument(f"The form is over the limit of {_FORM_BYTES} bytes.")
    return dict(parse_qsl(body.decode(errors="replace")))


def _client(scope: Scope, form: dict[str, str]) -> tuple[str, str]:
    scheme, _, encoded = _header(scope, b"authorization").partition(" ")
    client_id, secret = form.get("client_id", ""), form.get("client_secret", "")
    if scheme.lower() == "basic":
        try:
            # The SDK does not escape the pair, as the RFC asks. A name may hold a colon, and our tokens never do.
            escaped_id, _, escaped_secret = base64.b64decode(encoded).decode("latin-1").rpartition(":")
        except ValueError:
            raise Unauthenticated("The Basic credentials are not base64.") from None
        client_id, secret = unquote(escaped_id), unquote(escaped_secret)
    if not client_id or not secret:
        raise Unauthenticated("Send a principal's name as the client id, and one of its tokens as the client secret.")
    return client_id, secret


async def _refuse(send: Send, status: int, code: str, description: str) -> None:
    challenge = [(b"www-authenticate", b'Basic realm="afterturn"')] if status == 401 else []
    await _answer(send, {"error": code, "error_description": description}, status, challenge)


async def _answer(send: Send, body: object, status: int = 200, headers: Headers = ()) -> None:
    await respond(send, status, msgspec.json.encode(body), JSON, [(b"cache-control", b"no-store"), *headers])
