"""Limits how often each caller may call this process."""

import time
from collections.abc import Callable, Hashable

from cachetools import TTLCache

from afterturn.access.call import Principal
from afterturn.errors import ResourceExhausted

# A caller who has been quiet may make this many seconds' worth of calls at once.
_BURST_SECONDS = 5
_CALLERS = 100_000


class Rates:
    """A rate is at least one call a second, so `Retry-After: 1` is always long enough."""

    def __init__(
        self, per_principal: int | None, per_actor_token: int | None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._per_principal = per_principal
        # Or else a principal with a limit could make itself a token without one.
        self._per_actor_token = per_actor_token or per_principal
        self._clock = clock
        # When each caller's whole burst is available again.
        self._rested: TTLCache[Hashable, float] = TTLCache(_CALLERS, _BURST_SECONDS, clock)

    def admit(self, principal: Principal) -> None:
        if rate := self._per_actor_token if principal.scope else self._per_principal:
            now = self._clock()
            rested = max(self._rested.get(principal.caller, now), now) + 1 / rate
            if rested > now + _BURST_SECONDS:
                raise ResourceExhausted(f"You are over the limit of {rate} calls a second. Retry in a second.")
            self._rested[principal.caller] = rested
