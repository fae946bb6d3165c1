"""Writes a message as JSON: snake_case, enum names, int64 as strings, and unset fields left out."""

from collections.abc import Callable
from functools import cache
from typing import Any

import msgspec
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from afterturn.rpc import fields
from afterturn.rpc.times import to_datetime

Write = Callable[[Any], Any]


def to_json(message: Message) -> bytes:
    return msgspec.json.encode(_to_dict(message))


def _to_dict(message: Message) -> dict[str, Any]:
    writers, found = _writers(message.DESCRIPTOR), {}
    for field, value in message.ListFields():
        key, write = writers[field]
        found[key] = write(value) if write else value
    return found


@cache
def _writers(descriptor: Descriptor) -> dict[FieldDescriptor, tuple[str, Write | None]]:
    return {
        field: (sibling, msgspec.Raw) if (sibling := fields.json_text_of(field)) else (field.name, _field_writer(field))
        for field in descriptor.fields
    }


def _field_writer(field: FieldDescriptor) -> Write | None:
    if fields.is_map(field):
        return lambda entries: dict(sorted(entries.items()))
    write = _value_writer(field)
    if field.is_repeated:
        return (lambda values: list(map(write, values))) if write else list
    return write


def _value_writer(field: FieldDescriptor) -> Write | None:
    if field.enum_type:
        names = {value.number: value.name for value in field.enum_type.values}
        return lambda number: names.get(number, number)
    if fields.is_our_message(field):
        return _to_dict
    if field.message_type:
        return to_datetime if field.message_type.full_name == "google.protobuf.Timestamp" else MessageToDict
    return str if field.type == FieldDescriptor.TYPE_INT64 else None
