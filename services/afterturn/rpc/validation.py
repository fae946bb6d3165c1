"""Checks a request against what its proto declares."""

from collections.abc import Callable
from functools import cache
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from afterturn.errors import InvalidArgument
from afterturn.rpc import fields
from afterturn.rpc.formats import FORMATS

# Returns what is wrong with a value, worded to follow the value's name.
Check = Callable[[Any], str | None]

# The years 1000 to 8999. At the ends of the calendar, arithmetic on dates overflows.
_TIMESTAMP_SECONDS = range(-30610224000, 221845392000)


def validate(request: Message) -> None:
    if problem := _request_check(request.DESCRIPTOR)(request):
        raise InvalidArgument(f"{problem[1:]}.")


@cache
def _request_check(request: Descriptor) -> Check:
    # An update sends only the part of a resource that changes.
    return _message_check(request, require_nested="update_mask" not in request.fields_by_name)


def _message_check(descriptor: Descriptor, *, require: bool = True, require_nested: bool = True) -> Check:
    required = [field.name for field in descriptor.fields if require and fields.is_required(field)]
    checks = {
        field: (fields.json_text_of(field) or field.name, check)
        for field in descriptor.fields
        if not fields.is_output_only(field) and (check := _field_check(field, require_nested))
    }

    def check_message(message: Message) -> str | None:
        present = message.ListFields()
        if required:
            names = [field.name for field, _ in present]
            for name in required:
                if name not in names:
                    return f".{name} is required and must not be empty"
        for field, value in present:
            if field in checks:
                name, check = checks[field]
                if problem := check(value):
                    return f".{name}{problem}"
        return None

    return check_message


def _field_check(field: FieldDescriptor, require: bool) -> Check | None:
    if fields.is_map(field):
        return _map_check(field)
    check = _value_check(field, require)
    return _list_check(field, check) if field.is_repeated else check


def _value_check(field: FieldDescriptor, require: bool) -> Check | None:
    if field.type == FieldDescriptor.TYPE_STRING:
        return _text_check(field)
    if enum := field.enum_type:
        return lambda number: None if number in enum.values_by_number else f" has the unknown value {number}"
    if field.message_type is None:
        return None
    if field.message_type.full_name == "google.protobuf.Timestamp":
        return _check_timestamp
    if fields.is_our_message(field):
        return _message_check(field.message_type, require=require, require_nested=require)
    return None


def _check_timestamp(time: Any) -> str | None:
    valid = time.seconds in _TIMESTAMP_SECONDS and 0 <= time.nanos < 10**9
    return None if valid else " must be a time in the years 1000 to 8999"


def _text_check(field: FieldDescriptor) -> Check:
    rules = fields.rules(field)
    if rules.needs_actor_token:
        return lambda _: " would restrict nothing here. For access to one actor, make a token with POST actor-tokens"
    max_chars, max_bytes, form = rules.max_chars, rules.max_bytes, FORMATS.get(rules.format)

    def check_text(text: str) -> str | None:
        if max_chars and len(text) > max_chars:
            return f" is longer than the limit of {max_chars:,} characters"
        if max_bytes and len(text) * 4 > max_bytes and len(text.encode()) > max_bytes:
            return f" is larger than the limit of {max_bytes / 2**20:g} MiB ({max_bytes:,} bytes)"
        if "\0" in text:
            return " must not contain a NUL character"
        if form and (problem := form(text)):
            return f" {problem}"
        return None

    return check_text


def _list_check(field: FieldDescriptor, check: Check | None) -> Check:
    max_items = fields.rules(field).max_items

    def check_list(values: Any) -> str | None:
        if max_items and len(values) > max_items:
            return f" has more than the limit of {max_items:,} elements"
        if check:
            for index, value in enumerate(values):
                if problem := check(value):
                    return f"[{index}]{problem}"
        return None

    return check_list


def _map_check(field: FieldDescriptor) -> Check:
    rules, check_text = fields.rules(field), _text_check(field)

    def check_map(values: Any) -> str | None:
        if rules.max_items and len(values) > rules.max_items:
            return f" has more than the limit of {rules.max_items} keys"
        for key, value in values.items():
            if isinstance(key, str) and "\0" in key:
                return " has a key that contains a NUL character"
            if rules.max_key_chars and len(key) > rules.max_key_chars:
                return f" has a key longer than the limit of {rules.max_key_chars} characters"
            if isinstance(value, str) and (problem := check_text(value)):
                return f"[{key!r}]{problem}"
        return None

    return check_map
