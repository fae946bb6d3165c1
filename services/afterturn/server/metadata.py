"""The gRPC metadata that carries credentials between roles."""

import hmac
from collections.abc import Mapping

from afterturn.access.call import Credentials, acting_for
from afterturn.errors import Unauthenticated
from afterturn.server.settings import ServerSettings

REQUEST_ID = "x-request-id"
# Marks an error that a handler sent, so that it can be told from one that gRPC made up for a broken connection.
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
    require_role(metadata, internal_token)
    return acting_for(int(metadata[_ACTING_FOR]))


def as_role(internal_token: str) -> list[tuple[str, str]]:
    return [(_INTERNAL_TOKEN, internal_token)]


def require_role(metadata: Mapping[str, str], internal_token: str) -> None:
    shown = metadata.get(_INTERNAL_TOKEN, "")
    if not internal_token or not hmac.compare_digest(shown.encode(), internal_token.encode()):
        raise Unauthenticated("The internal token is wrong. Give every role the same AFTERTURN_INTERNAL_TOKEN.")
