"""The forms that ids, paths and other text in a request must have."""

import re
import zoneinfo
from collections.abc import Callable
from functools import cache

from afterturn.formats import json_text
from afterturn.v1 import options_pb2 as options

# Returns what is wrong with the text, if anything.
Format = Callable[[str], str | None]

_CONTROL = r"\x00-\x1f\x7f-\x9f"


def _matching(pattern: str, expectation: str) -> Format:
    matches = re.compile(pattern).fullmatch
    return lambda text: None if matches(text) else expectation


@cache
def _time_zones() -> set[str]:
    # Debian adds "localtime", which means something else on each machine.
    return zoneinfo.available_timezones() - {"localtime"}


def _time_zone_problem(text: str) -> str | None:
    return None if not text or text in _time_zones() else "must be an IANA time zone name, such as 'Europe/Prague'"


FORMATS: dict[int, Format] = {
    options.STORE_ID: _matching(
        r"[a-z][a-z0-9-]{1,54}[a-z0-9]",
        "must be 3 to 56 characters of a-z, 0-9 and '-', beginning with a letter and ending with a letter or digit",
    ),
    options.SESSION_ID: _matching(
        rf"(?!\.\.?\Z)[^{_CONTROL}/?#]{{1,255}}",
        "must be 1 to 255 characters with no control character, '/', '?' or '#', and not '.' or '..'",
    ),
    options.ACTOR_ID: _matching(rf"[^{_CONTROL}]{{1,255}}", "must be 1 to 255 characters with no control character"),
    options.ENTRY_ID: _matching(r"[A-Za-z0-9_-]{1,255}", "must be 1 to 255 letters, digits, '-' or '_'"),
    options.ENTRY_PATH: _matching(
        rf"(?:/(?!\.\.?(?:/|\Z))[^{_CONTROL}/]++)++",
        "must begin with '/' and have no empty, '.' or '..' segment and no control character",
    ),
    options.JSON_TEXT: json_text.problem,
    options.TIME_ZONE: _time_zone_problem,
}
