"""JSON that keeps every value as it is. msgspec is fast, but refuses half of a surrogate pair, which items may hold."""

import json
import re
from typing import Any, TypeVar

import msgspec

from afterturn.errors import InvalidArgument

T = TypeVar("T")

# Not msgspec's encoder, which would store NaN as null.
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))
_ESCAPE = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|(?P<lone_surrogate>\\ud[89a-f]..)", re.IGNORECASE)


def encode_value(value: Any) -> msgspec.Raw:
    if isinstance(value, msgspec.Raw):
        return value
    try:
        return msgspec.Raw(_ENCODER.encode(value).encode(errors="backslashreplace"))
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidArgument(f"an item is not a JSON value: {error}") from None


def decode_value(text: msgspec.Raw) -> Any:
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        return json.loads(bytes(text))


def decode_answer(body: bytes, answer_type: type[T]) -> T:
    # Not strict, because 64-bit integers arrive as strings.
    try:
        return msgspec.json.decode(body, type=answer_type, strict=False)
    except msgspec.DecodeError:
        # A Raw is a view of the buffer. Hide the lone surrogates while it is parsed, then put them back.
        buffer = bytearray(_ESCAPE.sub(lambda match: rb"\ufffd" if match["lone_surrogate"] else match[0], body))
        answer = msgspec.json.decode(buffer, type=answer_type, strict=False)
        buffer[:] = body
        return answer
