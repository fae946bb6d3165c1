"""Afterturn as the session store and the memory of agent frameworks. Each module needs its extra."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ImportError(f"{error}. Install afterturn-client or afterturn with the extra [{extra}].") from error
