"""Single values of a request, from JSON or from the query string."""

import re
from collections.abc import Callable
from typing import Any

from google.protobuf.descriptor import EnumDescriptor, FieldDescriptor
from google.protobuf.duration_pb2 import Duration
from google.protobuf.field_mask_pb2 import FieldMask
from google.protobuf.timestamp_pb2 import Timestamp

# Raises Unfit.
Convert = Callable[[Any], Any]

_INTEGER = re.compile(r"-?[0-9]{1,20}")
_RFC_3339 = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)", re.ASCII)
_SECONDS = re.compile(r"-?[0-9]{1,11}(\.[0-9]{1,9})?s")


class Unfit(Exception):
    """A value is not what its field takes. `path` grows as the error passes up through the fields around it."""

    def __init__(self, problem: str) -> None:
        self.problem = problem
        self.path = ""

    def within(self, step: str) -> "Unfit":
        self.path = step + self.path
        return self


def converter(field: FieldDescriptor) -> Convert:
    if field.enum_type:
        return _enum(field.enum_type)
    return _BY_MESSAGE[field.message_type.full_name] if field.message_type else _BY_TYPE[field.type]


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise Unfit("must be a string")
    return value


def _boolean(value: Any) -> bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and value.lower() in ("true", "false"):
        return value.lower() == "true"
    raise Unfit("must be true or false")


def _integer(bits: int) -> Convert:
    def convert(value: Any) -> int:
        if (isinstance(value, str) and _INTEGER.fullmatch(value)) or (isinstance(value, float) and value.is_integer()):
            value = int(value)
        if type(value) is not int or not -(2 ** (bits - 1)) <= value < 2 ** (bits - 1):
            raise Unfit(f"must be a whole number of at most {bits} bits")
        return value

    return convert


def _enum(enum: EnumDescriptor) -> Convert:
    numbers = {spelling: value.number for value in enum.values for spelling in (value.name, value.number)}

    def convert(value: Any) -> int:
        if type(value) in (str, int) and value in numbers:
            return int(numbers[value])
        # Clients name their zero value after their own enum type.
        if isinstance(value, str) and value.endswith("_UNSPECIFIED"):
            return 0
        raise Unfit(f"must be one of {', '.join(value.name for value in enum.values[1:])}")

    return convert


def _timestamp(value: Any) -> Timestamp:
    time = Timestamp()
    try:
        if _RFC_3339.fullmatch(spelled := text(value).upper()):
            time.FromJsonString(spelled)
            return time
    except (ValueError, Unfit):
        pass
    raise Unfit("must be an RFC 3339 time with a zone, such as 2025-03-10T12:00:00Z")


def _duration(value: Any) -> Duration:
    if not (isinstance(value, str) and _SECONDS.fullmatch(value)):
        raise Unfit('must be a duration in seconds, such as "3600s"')
    duration = Duration()
    duration.FromJsonString(value)
    return duration


def _field_mask(value: Any) -> FieldMask:
    """Paths stay as they were spelled. Protobuf's own parser refuses snake_case."""
    return FieldMask(paths=[path.strip() for path in text(value).split(",") if path.strip()])


_BY_TYPE: dict[int, Convert] = {
    FieldDescriptor.TYPE_STRING: text,
    FieldDescriptor.TYPE_BOOL: _boolean,
    FieldDescriptor.TYPE_INT32: _integer(32),
    FieldDescriptor.TYPE_INT64: _integer(64),
}
_BY_MESSAGE: dict[str, Convert] = {
    "google.protobuf.Timestamp": _timestamp,
    "google.protobuf.Duration": _duration,
    "google.protobuf.FieldMask": _field_mask,
}
