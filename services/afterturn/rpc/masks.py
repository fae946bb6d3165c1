"""`update_mask`: which fields an update changes."""

from collections.abc import Iterator
from functools import cache

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.field_mask_pb2 import FieldMask
from google.protobuf.message import Message

from afterturn.errors import InvalidArgument
from afterturn.rpc import fields


def resolve(mask: FieldMask, resource: Message) -> set[str]:
    """The snake_case leaf paths to change: `dreamer_policy` becomes each of its fields."""
    if not mask.paths:
        return set(_populated(resource))
    known = _leaves_by_path(resource.DESCRIPTOR)
    leaves: set[str] = set()
    for path in mask.paths:
        if path not in known:
            allowed = ", ".join(sorted(known["*"]))
            raise InvalidArgument(f"update_mask has {path[:100]!r}, which is unknown or immutable. Use: {allowed}.")
        leaves |= known[path]
    return leaves


def apply(leaves: set[str], source: Message, target: Message) -> None:
    """Copies each leaf to the target, or clears it there if the source has none."""
    for leaf in leaves:
        *parents, name = leaf.split(".")
        giver, taker = source, target
        for parent in parents:
            giver, taker = getattr(giver, parent), getattr(taker, parent)
        taker.ClearField(name)
        taker.MergeFrom(type(giver)(**{field.name: value for field, value in giver.ListFields() if field.name == name}))


def has_subpaths(field: FieldDescriptor) -> bool:
    return fields.is_our_message(field) and not field.is_repeated


def _populated(message: Message) -> Iterator[str]:
    for field, value in message.ListFields():
        if fields.is_mutable(field):
            if has_subpaths(field):
                yield from (f"{field.name}.{path}" for path in _populated(value))
            else:
                yield field.name


@cache
def _leaves_by_path(descriptor: Descriptor) -> dict[str, frozenset[str]]:
    """Every spelling of every mutable path, with the leaves under it."""
    known: dict[str, frozenset[str]] = {}
    for field in filter(fields.is_mutable, descriptor.fields):
        for spelling in (field.name, field.json_name):
            if field.message_type and has_subpaths(field):
                for path, leaves in _leaves_by_path(field.message_type).items():
                    full_path = spelling if path == "*" else f"{spelling}.{path}"
                    known[full_path] = frozenset(f"{field.name}.{leaf}" for leaf in leaves)
            else:
                known[spelling] = frozenset([field.name])
    return {**known, "*": frozenset().union(*known.values())}
