"""The events of Databricks' LangGraph saver. Each version of the `messages` channel repeats the whole list."""

import base64

import msgspec

from afterturn.transcripts.frameworks import langchain, openai
from afterturn.transcripts.message import Item, Message


class _Tags(msgspec.Struct):
    event_type: str = ""
    afterturn: str = ""


def read(item: Item) -> list[Message] | None:
    match item:
        case {"event_type": "channel_data", "channel": "messages", "value": {"type": "msgpack", "data": str(data)}}:
            stored = msgspec.msgpack.decode(base64.b64decode(data))
            return [message for value in (stored if isinstance(stored, list) else [stored]) for message in _read(value)]
        case {"event_type": "channel_data", "channel": "messages", "value": dict()}:
            return None
        case {"event_type": "channel_data" | "checkpoint" | "writes"}:
            return []
    return None


def is_checkpoint(data_json: str) -> bool:
    """Of Databricks' saver or of ours."""
    try:
        tags = msgspec.json.decode(data_json, type=_Tags)
    except (ValueError, RecursionError):
        return False
    return tags.event_type == "checkpoint" or tags.afterturn == "langgraph.checkpoint"


def _read(value: object) -> list[Message]:
    match value:
        case msgspec.msgpack.Ext():
            # An object is stored as its module, class and fields. Only the fields are read: nothing is imported.
            return _read(msgspec.msgpack.decode(value.data)[2])
        case dict():
            return langchain.read(value) or openai.read(value) or []
        case [str(role), content]:
            return openai.read({"role": role, "content": content}) or []
    return []
