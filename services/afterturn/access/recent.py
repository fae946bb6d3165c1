"""Remembers what was allowed for a moment. Refusals are never kept, so a new token or grant works at once."""

import time
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

# Half of the 2 seconds within which a revocation must hold on every replica.
_SECONDS = 1.0


class Recent(Generic[Key, Value]):
    def __init__(self) -> None:
        self._values: dict[Key, Value] = {}
        self._expiry = 0.0

    def current(self) -> dict[Key, Value]:
        """Take this before querying and store the result in it: a slow query then cannot outlive the moment."""
        now = time.monotonic()
        if now >= self._expiry:
            self._values, self._expiry = {}, now + _SECONDS
        return self._values

    def clear(self) -> None:
        self._values = {}
