"""Refuses work that a process has no room for, so that overload never becomes a queue."""

from afterturn.errors import ResourceExhausted
from afterturn.limits import MIB
from afterturn.telemetry.metrics import REFUSED_FOR_LOAD

# Ordinary requests are bounded by their number alone, so a crowd of large ones cannot shut them out.
_SMALL_BYTES = MIB // 4


class Capacity:
    """The requests in progress on all of a process's ports, and the bytes that they hold."""

    def __init__(self, requests: int, buffered_bytes: int) -> None:
        self.free_requests = requests
        self.free_bytes = buffered_bytes


class Admission:
    """One request's share, given back when the `with` block ends."""

    __slots__ = ("_capacity", "_held")

    def __init__(self, capacity: Capacity) -> None:
        self._capacity = capacity
        self._held = 0

    def __enter__(self) -> "Admission":
        if self._capacity.free_requests <= 0:
            raise _overloaded("requests")
        self._capacity.free_requests -= 1
        return self

    def __exit__(self, *error: object) -> None:
        self._capacity.free_requests += 1
        self._capacity.free_bytes += self._held

    def hold(self, size: int) -> None:
        """Raises what this request holds to `size` bytes."""
        if size > _SMALL_BYTES and size > self._held:
            if size - self._held > self._capacity.free_bytes:
                raise _overloaded("large requests")
            self._capacity.free_bytes -= size - self._held
            self._held = size


def _overloaded(what: str) -> ResourceExhausted:
    REFUSED_FOR_LOAD.inc()
    return ResourceExhausted(f"The server has too many {what} in progress. Nothing was changed; retry shortly.")
