"""Reads a JSON body into the fields of a message. Unknown keys and item data are never built as values."""

import itertools
from collections.abc import Callable
from functools import cache
from typing import Any

import msgspec
from google.protobuf.descriptor import Descriptor, FieldDescriptor

from afterturn.errors import InvalidArgument
from afterturn.formats.json_text import mask_surrogates, unmask_surrogates
from afterturn.limits import ITEM_DEPTH, MIB
from afterturn.rpc import fields
from afterturn_gateway import scalars
from afterturn_gateway.scalars import Unfit

# A message's constructor arguments. A key that was sent as null has the value None.
Fields = dict[str, Any]
Read = Callable[[msgspec.Raw], Any]

_ABSENT = msgspec.Raw()
_NULL = msgspec.Raw(b"null")
_RAW_LIST = msgspec.json.Decoder(list[msgspec.Raw])
_SCALAR = msgspec.json.Decoder(str | int | float | bool)
_LIST = msgspec.json.Decoder(list)
_STRING_MAP = msgspec.json.Decoder(dict[str, str])
# Built as Python values, text takes up to thirty times its size. No valid map or list of strings is this long.
_MAX_COLLECTION_BYTES = 4 * MIB
# A list of objects up to this size is split before its elements are counted.
_SHORT_LIST_BYTES = MIB // 16


def read(descriptor: Descriptor, body: bytes) -> Fields:
    if not body or body.isspace():
        return {}
    try:
        if not body.isascii():
            body.decode()
        # Some editors begin a file with a byte order mark.
        found: Fields = _message_reader(descriptor)(msgspec.Raw(mask_surrogates(body.removeprefix(b"\xef\xbb\xbf"))))
    except Unfit as unfit:
        raise InvalidArgument(f"{unfit.path.lstrip('.') or 'The body'} {unfit.problem}.") from None
    except UnicodeDecodeError:
        raise InvalidArgument("The body is not UTF-8.") from None
    except msgspec.DecodeError as error:
        raise InvalidArgument(f"The body is not valid JSON ({error}).") from None
    except RecursionError:
        raise InvalidArgument(f"The body is nested too deep. The limit for an item is {ITEM_DEPTH}.") from None
    return found


def input_fields(descriptor: Descriptor) -> dict[str, FieldDescriptor]:
    """The fields that a request may set, under each of their JSON names."""
    by_name = {}
    for field in descriptor.fields:
        if not fields.is_output_only(field) and not fields.json_text_of(field):
            by_name.update(dict.fromkeys(filter(None, (fields.rest_alias(field), field.json_name, field.name)), field))
    return by_name


@cache
def _message_reader(descriptor: Descriptor) -> Read:
    exact = {fields.json_text_of(field): field.name for field in descriptor.fields}
    keys = input_fields(descriptor)
    shape = msgspec.defstruct(descriptor.name, [(key, msgspec.Raw, _ABSENT) for key in keys], gc=False)
    split = msgspec.json.Decoder(shape).decode
    readers = [
        (key, exact[field.name], _exact_text) if field.name in exact else (key, field.name, _field_reader(field))
        for key, field in keys.items()
    ]

    def read_message(raw: msgspec.Raw) -> Fields:
        try:
            parts = split(raw)
        except msgspec.ValidationError:
            raise Unfit("must be a JSON object") from None
        found = {}
        for key, name, read_field in readers:
            if part := getattr(parts, key):
                try:
                    found[name] = None if part == _NULL and read_field is not _exact_text else read_field(part)
                except Unfit as unfit:
                    raise unfit.within(f".{key}") from None
        return found

    return read_message


def _field_reader(field: FieldDescriptor) -> Read:
    if fields.is_map(field):
        return _string_map
    if field.message_type and fields.is_our_message(field):
        read_message = _message_reader(field.message_type)
        return _message_list(read_message, fields.rules(field).max_items) if field.is_repeated else read_message
    convert = scalars.converter(field)
    if field.is_repeated:
        return lambda raw: [convert(value) for value in _collection(raw, _LIST, "a list")]
    return lambda raw: convert(_value(raw, _SCALAR, "a single value, not a list or an object"))


def _exact_text(raw: msgspec.Raw) -> str:
    return unmask_surrogates(bytes(raw)).decode()


def _value(raw: msgspec.Raw, decoder: "msgspec.json.Decoder[Any]", expected: str) -> Any:
    try:
        return decoder.decode(unmask_surrogates(bytes(raw)))
    except msgspec.ValidationError:
        raise Unfit(f"must be {expected}") from None
    except msgspec.DecodeError:
        raise Unfit("must not contain half of a surrogate pair") from None


def _collection(raw: msgspec.Raw, decoder: "msgspec.json.Decoder[Any]", expected: str) -> Any:
    if len(raw) > _MAX_COLLECTION_BYTES:
        raise Unfit(f"is larger than the limit of {_MAX_COLLECTION_BYTES // MIB} MiB")
    return _value(raw, decoder, expected)


def _string_map(raw: msgspec.Raw) -> Any:
    return _collection(raw, _STRING_MAP, "an object whose values are strings")


def _message_list(read_message: Read, max_items: int) -> Read:
    def read_list(raw: msgspec.Raw) -> list[Fields]:
        try:
            if max_items and len(raw) > _SHORT_LIST_BYTES:
                _refuse_more_than(max_items, raw)
            elements = _RAW_LIST.decode(raw)
        except msgspec.ValidationError:
            raise Unfit("must be a list of objects") from None
        if 0 < max_items < len(elements):
            raise _too_many(max_items)
        found = []
        for index, element in enumerate(elements):
            try:
                found.append(read_message(element))
            except Unfit as unfit:
                raise unfit.within(f"[{index}]") from None
        return found

    return read_list


def _refuse_more_than(limit: int, raw: msgspec.Raw) -> None:
    """Stops at the first element too many, before millions of tiny ones can fill memory."""
    seen = itertools.count(1)

    class Counted(msgspec.Struct, gc=False):
        def __post_init__(self) -> None:
            if next(seen) > limit:
                raise _too_many(limit)

    msgspec.json.Decoder(list[Counted]).decode(raw)


def _too_many(limit: int) -> Unfit:
    return Unfit(f"has more than the limit of {limit:,} elements")
