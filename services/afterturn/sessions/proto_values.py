"""Item data between JSON text and `google.protobuf.Value`."""

import math
from typing import Any

import msgspec
from google.protobuf.struct_pb2 import NULL_VALUE, Value

# Protobuf parsers stop at 100 nested messages, and each JSON object takes three.
_MAX_DEPTH = 30
# A Value takes about a hundred times the memory of a short element's text.
_MAX_ELEMENTS = 200_000
_EXACT_INTEGERS = 2**53


def to_text(value: Value) -> str:
    """Raises ValueError for what JSON cannot express."""
    return msgspec.json.encode(_read(value), order="sorted").decode()


def to_value(text: str) -> Value | None:
    """None if a Value would change or refuse the data."""
    if text.count(",") > _MAX_ELEMENTS:
        return None
    value = Value()
    try:
        _write(value, msgspec.json.decode(text), _MAX_DEPTH)
    except ValueError:
        return None
    return value


def _read(value: Value) -> Any:
    match value.WhichOneof("kind"):
        case "string_value":
            return value.string_value
        case "struct_value":
            return {key: _read(member) for key, member in value.struct_value.fields.items()}
        case "list_value":
            return [_read(element) for element in value.list_value.values]
        case "number_value" if math.isfinite(number := value.number_value):
            return int(number) if number.is_integer() and abs(number) <= _EXACT_INTEGERS else number
        case "bool_value":
            return value.bool_value
        case "null_value":
            return None
    raise ValueError


def _write(value: Value, data: Any, depth_left: int) -> None:
    match data:
        case str():
            value.string_value = data
        case dict() if depth_left:
            value.struct_value.SetInParent()
            for key, member in data.items():
                _write(value.struct_value.fields[key], member, depth_left - 1)
        case list() if depth_left:
            value.list_value.SetInParent()
            for element in data:
                _write(value.list_value.values.add(), element, depth_left - 1)
        case bool():
            value.bool_value = data
        case int() if abs(data) <= _EXACT_INTEGERS:
            value.number_value = data
        case float():
            value.number_value = data
        case None:
            value.null_value = NULL_VALUE
        case _:
            raise ValueError
