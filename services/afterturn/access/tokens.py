"""Token secrets and their hashes."""

import hashlib
import secrets


def new_secret() -> str:
    # The prefix lets secret scanners recognise one.
    return f"aft_{secrets.token_urlsafe(32)}"


def digest(secret: str) -> bytes:
    """A fast hash is enough for 256 random bits."""
    return hashlib.sha256(secret.encode()).digest()
