"""The items that a thread is stored as. Their `afterturn` key tells pipelines that they are not conversation."""

from hashlib import sha256

import msgspec

from afterturn.client.types import Item

# A serializer's name for a type, and its bytes.
Serialized = tuple[str, bytes]


class Record(msgspec.Struct, frozen=True, tag_field="afterturn"):
    pass


class Segment(Record, frozen=True, tag="langgraph.segment"):
    """A sequence of values: those of the segment that it extends, then its own. `key` is a hash of them all."""

    key: str
    extends: str
    values: list[Serialized]


class Reference(msgspec.Struct, frozen=True, array_like=True):
    """The sequence with this key as a list, or its only value."""

    key: str
    is_list: bool


class SavedCheckpoint(Record, frozen=True, tag="langgraph.checkpoint"):
    namespace: str
    id: str
    parent_id: str | None
    checkpoint: Serialized
    metadata: Serialized
    channels: dict[str, Reference]


class Write(msgspec.Struct, frozen=True, array_like=True):
    index: int
    channel: str
    value: Reference


class SavedWrites(Record, frozen=True, tag="langgraph.writes"):
    namespace: str
    checkpoint_id: str
    task_id: str
    task_path: str
    writes: list[Write]


Parsed = Segment | SavedCheckpoint | SavedWrites | str | None
_DECODER = msgspec.json.Decoder(Segment | SavedCheckpoint | SavedWrites)


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


def encode(record: Record) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode(record))


def parse(item: Item) -> Parsed:
    """The record; of any other item, only its dedupe key."""
    if bytes(item.raw).startswith(b'{"afterturn":"langgraph.'):
        record: Parsed = _DECODER.decode(item.raw)
        return record
    return item.dedupe_key
