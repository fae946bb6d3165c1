"""What the protos' options say about a field."""

from typing import Any

from google.api import field_behavior_pb2 as behaviors
from google.protobuf.descriptor import FieldDescriptor

from afterturn.v1 import options_pb2


def _option(field: FieldDescriptor, extension: Any) -> Any:
    return field.GetOptions().Extensions[extension]


def _behaves(field: FieldDescriptor, *wanted: int) -> bool:
    return any(behavior in wanted for behavior in _option(field, behaviors.field_behavior))


def is_required(field: FieldDescriptor) -> bool:
    return _behaves(field, behaviors.REQUIRED)


def is_output_only(field: FieldDescriptor) -> bool:
    return _behaves(field, behaviors.OUTPUT_ONLY)


def is_mutable(field: FieldDescriptor) -> bool:
    # An etag is a condition on an update, never its subject.
    fixed = (behaviors.OUTPUT_ONLY, behaviors.IMMUTABLE, behaviors.IDENTIFIER)
    return field.name != "etag" and not _behaves(field, *fixed)


def is_map(field: FieldDescriptor) -> bool:
    return field.message_type is not None and field.message_type.GetOptions().map_entry


def is_our_message(field: FieldDescriptor) -> bool:
    """Whether it holds a message of ours, and not a map, a time or another well-known type."""
    message = field.message_type
    return message is not None and message.full_name.startswith("afterturn.") and not is_map(field)


def rules(field: FieldDescriptor) -> options_pb2.FieldRules:
    found: options_pb2.FieldRules = _option(field, options_pb2.rules)
    return found


def json_text_of(field: FieldDescriptor) -> str:
    return str(_option(field, options_pb2.json_text_of))


def rest_default(field: FieldDescriptor) -> str:
    return str(_option(field, options_pb2.rest_default))


def rest_alias(field: FieldDescriptor) -> str:
    return str(_option(field, options_pb2.rest_alias))
