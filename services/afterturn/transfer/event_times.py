"""Finds when a message was written."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from pydantic import TypeAdapter, ValidationError

from afterturn.transfer.records import Unreadable

_KEYS = ("event_time", "timestamp", "created_at", "createdAt", "create_time", "time", "date")
_TIME = TypeAdapter(datetime)
# A smaller number is a duration, a year or a date such as 20240310, not Unix time.
_EARLIEST = datetime(1973, 1, 1, tzinfo=UTC)


def event_time(fields: Mapping[str, Any]) -> datetime | None:
    """Reads ISO 8601, taken as UTC if it names no zone, and Unix time in seconds or milliseconds."""
    key = next((key for key in _KEYS if fields.get(key)), None)
    if key is None:
        return None
    written = fields[key]
    try:
        time = _TIME.validate_python(written.strip() if isinstance(written, str) else written)
        time = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        if time >= _EARLIEST:
            return time
    except (ValidationError, OverflowError):
        pass
    raise Unreadable(f"{key} {written!r:.60} is not a time; write it like 2024-03-10T09:30:00Z, or as Unix time")
