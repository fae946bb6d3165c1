"""The gRPC metadata that carries credentials between roles."""

import hmac
from collections.abc import Mapping

from afterturn.access.call import Credentials, acting_for
from afterturn.errors import Unauthenticated
from afterturn.server.settings import ServerSettings

REQUEST_ID = "x-request-id"
# On every error that a server sent, as against one that the connection raised.
ANSWERED = "afterturn-answered"

_INTERNAL_TOKEN = "afterturn-internal-token"
_ACTING_FOR = "afterturn-acting-for"


def internal_token(settings: ServerSettings) -> str:
    """In hex, since gRPC carries only printable ASCII."""
    return settings.internal_token.get_secret_value().encode().hex() if settings.internal_token else ""


def write_credentials(credentials: Credentials, internal_token: str) -> dict[str, str]:
    if credentials.acting_for is not None:
        return {_INTERNAL_TOKEN: internal_token, _ACTING_FOR: str(credentials.acting_for)}
    header = credentials.authorization
    return {"authorization": header} if header.isascii() and header.isprintable() else {}


def read_credentials(metadata: Mapping[str, str], internal_token: str) -> Credentials:
    if _INTERNAL_TOKEN not in metadata:
        return Credentials(metadata.get("authorization", ""))
    if not internal_token or not hmac.compare_digest(metadata[_INTERNAL_TOKEN].encode(), internal_token.encode()):
        raise Unauthenticated("The internal token is wrong. Give every role the same AFTERTURN_INTERNAL_TOKEN.")
    return acting_for(int(metadata[_ACTING_FOR]))
