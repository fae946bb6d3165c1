"""Loads each model on first use, and once however many threads ask."""

import logging
import threading
from collections.abc import Callable
from typing import TypeVar

from cachetools import TTLCache, cached

from afterturn.errors import SetupError

log = logging.getLogger(__name__)

_Model = TypeVar("_Model")
_RETRY_SECONDS = 600


def shared(load: Callable[[], _Model]) -> Callable[[], _Model]:
    return cached({}, condition=threading.Condition())(load)


def if_available(load: Callable[[], _Model], loss: str) -> Callable[[], _Model | None]:
    """For callers that also serve installations which use only endpoints, and cannot reach the model hub."""

    @cached(TTLCache(1, _RETRY_SECONDS), condition=threading.Condition())
    def attempt() -> _Model | None:
        try:
            return load()
        except SetupError as error:
            log.warning("%s %s", loss, error)
            return None

    return attempt
