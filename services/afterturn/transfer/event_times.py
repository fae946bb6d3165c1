"""Finds when a message was written."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from afterturn.transfer.records import Unreadable

_KEYS = ("event_time", "timestamp", "created_at", "createdAt", "create_time", "time", "date")
# From 1973 to 2286, in seconds. What lies outside is a duration, a year or a date such as 20240310.
_UNIX_TIMES = range(10**8, 10**10)
_PARTS_OF_A_SECOND = (1, 10**3, 10**6, 10**9)


def event_time(fields: Mapping[str, Any]) -> datetime | None:
    """Reads ISO 8601, taken as UTC if it names no zone, and Unix time in any unit from seconds to nanoseconds."""
    key = next((key for key in _KEYS if fields.get(key)), None)
    if key is None:
        return None
    written = str(fields[key]).strip()
    try:
        return _unix_time(float(written)) if written.replace(".", "", 1).isdecimal() else _iso_time(written)
    except (ValueError, OverflowError):
        raise Unreadable(f"{key} {written!r:.60} is not a time like 2024-03-10T09:30:00Z, nor Unix time") from None


def _unix_time(number: float) -> datetime:
    for parts in _PARTS_OF_A_SECOND:
        if int(number / parts) in _UNIX_TIMES:
            return datetime.fromtimestamp(number / parts, UTC)
    raise ValueError


def _iso_time(written: str) -> datetime:
    time = datetime.fromisoformat(written.upper().removesuffix(" UTC"))
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
