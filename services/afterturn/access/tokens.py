"""Token secrets and their hashes."""

import hashlib
import secrets

from afterturn.errors import Unauthenticated

# The prefixes let secret scanners recognise a token.
PREFIX, ACTOR_PREFIX = "aft_", "aft_actor_"


def new_secret(prefix: str = PREFIX) -> str:
    return prefix + secrets.token_urlsafe(32)


def bearer(authorization: str) -> str:
    scheme, _, secret = authorization.strip().partition(" ")
    if scheme.lower() != "bearer" or not secret:
        raise Unauthenticated("Send a token in the header `Authorization: Bearer TOKEN`.")
    return secret.strip()


def digest(secret: str) -> bytes:
    """A fast hash is enough for 256 random bits."""
    return hashlib.sha256(secret.encode()).digest()
