"""Background work that goes on while there is some, and can be woken."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from prometheus_client import Counter

from afterturn.errors import ApiError

log = logging.getLogger(__name__)

FAILURES = Counter("afterturn_recall_failures", "Rounds of indexing conversations that failed")

_IDLE_SECONDS = 1


class Duty:
    def __init__(self, do_round: Callable[[], Awaitable[bool]]) -> None:
        """`do_round` says whether more may remain."""
        self._do_round = do_round
        self._woken = asyncio.Event()

    def wake(self) -> None:
        self._woken.set()

    async def run(self) -> None:
        while True:
            self._woken.clear()
            try:
                if not await self._do_round():
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._woken.wait(), _IDLE_SECONDS)
            except Exception as error:
                report(error)
                await asyncio.sleep(_IDLE_SECONDS)


def report(error: Exception) -> None:
    FAILURES.inc()
    expected = isinstance(error, ApiError)
    log.warning("indexing failed", extra={"cause": str(error) if expected else ""}, exc_info=not expected)
