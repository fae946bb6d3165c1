"""The gRPC metadata that carries credentials between roles."""

import hmac
from collections.abc import Mapping

from afterturn.errors import Unauthenticated
from afterturn.rpc.call import Credentials, acting_for

REQUEST_ID = "x-request-id"
# On every error that a server sent, as against one that the connection raised.
ANSWERED = "afterturn-answered"

_INTERNAL_TOKEN = "afterturn-internal-token-bin"
_ACTING_FOR = "afterturn-acting-for"


def write_credentials(credentials: Credentials, internal_token: bytes) -> list[tuple[str, str | bytes]]:
    if credentials.acting_for is not None:
        return [(_INTERNAL_TOKEN, internal_token), (_ACTING_FOR, str(credentials.acting_for))]
    header = credentials.authorization
    # gRPC carries only printable ASCII, and no token holds anything else.
    return [("authorization", header)] if header.isascii() and header.isprintable() else []


def read_credentials(metadata: Mapping[str, str | bytes], internal_token: bytes) -> Credentials:
    shown = metadata.get(_INTERNAL_TOKEN)
    if not isinstance(shown, bytes):
        return Credentials(str(metadata.get("authorization", "")))
    if not internal_token or not hmac.compare_digest(shown, internal_token):
        raise Unauthenticated("The internal token is wrong. Give every role the same AFTERTURN_INTERNAL_TOKEN.")
    return acting_for(int(metadata[_ACTING_FOR]))
