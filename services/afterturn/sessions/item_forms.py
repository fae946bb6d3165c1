"""Items as requests bring them, and in each form that an answer can take."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from afterturn.errors import InvalidArgument
from afterturn.limits import ITEM_BYTES, MIB
from afterturn.rpc.times import to_datetime, to_timestamp
from afterturn.sessions import proto_values
from afterturn.v1 import sessions_pb2 as pb

# seq, data, create_time, event_time, dedupe_key
StoredItem = Any

_ITEM_ID = re.compile(r"([0-9]{1,18})-([0-9]{1,18})")


class NewItem(NamedTuple):
    data: str
    event_time: datetime | None
    dedupe_key: str | None


class _RestItem(msgspec.Struct, omit_defaults=True, gc=False):
    item_id: str
    data: msgspec.Raw
    create_time: datetime
    event_time: datetime | None = None
    dedupe_key: str | None = None


def item_id(session_uid: int, seq: int) -> str:
    return f"{session_uid}-{seq}"


def parse_item_id(text: str) -> tuple[int, int]:
    """The session's uid and the item's seq. Text that is no item id gives a pair that names nothing."""
    found = _ITEM_ID.fullmatch(text)
    return (int(found[1]), int(found[2])) if found else (0, 0)


def from_request(index: int, item: pb.SessionItem) -> NewItem:
    event_time = to_datetime(item.event_time) if item.HasField("event_time") else None
    return NewItem(item.data_json or _text_of_value(index, item), event_time, item.dedupe_key or None)


def render(session_uid: int, item: StoredItem, form: "pb.ItemFormat.V") -> bytes:
    """An item's part of a page: a JSON object, or a response that holds only this item."""
    if form != pb.ITEM_FORMAT_JSON_PAGE:
        return pb.ListSessionItemsResponse(session_items=[to_message(session_uid, item, form)]).SerializeToString()
    seq, data, created, happened, key = item
    return msgspec.json.encode(_RestItem(item_id(session_uid, seq), msgspec.Raw(data), created, happened, key))


def json_array(pieces: Iterable[bytes]) -> str:
    return f"[{b','.join(pieces).decode()}]"


def to_list_response(pieces: list[bytes], form: "pb.ItemFormat.V") -> pb.ListSessionItemsResponse:
    if pieces and form == pb.ITEM_FORMAT_JSON_PAGE:
        return pb.ListSessionItemsResponse(session_items_json=json_array(pieces))
    # Serialized messages, one after another, parse as one whose lists are joined.
    return pb.ListSessionItemsResponse.FromString(b"".join(pieces))


def to_message(session_uid: int, item: StoredItem, form: "pb.ItemFormat.V") -> pb.SessionItem:
    seq, data, created, happened, key = item
    if form == pb.ITEM_FORMAT_IDS_ONLY:
        return pb.SessionItem(item_id=item_id(session_uid, seq), create_time=to_timestamp(created))
    message = pb.SessionItem(
        item_id=item_id(session_uid, seq),
        data_json=data,
        create_time=to_timestamp(created),
        event_time=to_timestamp(happened),
        dedupe_key=key,
    )
    if form == pb.ITEM_FORMAT_UNSPECIFIED and (value := proto_values.to_value(data)) is not None:
        message.data.CopyFrom(value)
    return message


def _text_of_value(index: int, item: pb.SessionItem) -> str:
    if not item.HasField("data"):
        raise InvalidArgument(f"items[{index}].data is required. It may be any JSON value, null included.")
    try:
        text = proto_values.to_text(item.data)
    except ValueError:
        raise InvalidArgument(f"items[{index}].data holds NaN, an infinity or a Value of no kind.") from None
    if len(text.encode()) > ITEM_BYTES:
        raise InvalidArgument(f"items[{index}].data is larger than the limit of {ITEM_BYTES // MIB} MiB.")
    return text
