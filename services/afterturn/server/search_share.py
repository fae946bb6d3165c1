"""Turns away a caller who floods a process with searches, and nobody else."""

import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from prometheus_client import Counter

from afterturn.errors import ResourceExhausted

SEARCHES_REFUSED = Counter("afterturn_searches_refused", "Searches and contexts refused because of their caller's load")

# A burst above the limit that is over this soon is served in full.
_BURST_SECONDS = 1


@dataclass(slots=True)
class _Load:
    in_progress: int = 0
    # When it reached the limit. Reset once it has fallen to half of it.
    crowded_since: float | None = None


class SearchShare:
    def __init__(self, limit: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._limit = limit
        self._clock = clock
        self._loads: dict[Hashable, _Load] = {}

    @contextmanager
    def admitted(self, caller: Hashable) -> Iterator[None]:
        load = self._loads.setdefault(caller, _Load())
        if load.in_progress >= self._limit:
            if load.crowded_since is None:
                load.crowded_since = self._clock()
            elif self._clock() - load.crowded_since > _BURST_SECONDS:
                SEARCHES_REFUSED.inc()
                raise ResourceExhausted(
                    f"You have {self._limit} searches or contexts in progress, which is the limit. Retry shortly."
                )
        load.in_progress += 1
        try:
            yield
        finally:
            load.in_progress -= 1
            if not load.in_progress:
                del self._loads[caller]
            elif load.in_progress <= self._limit // 2:
                load.crowded_since = None
