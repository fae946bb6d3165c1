"""Builds the items of one append, leaving out what the thread already holds."""

import json
from collections.abc import Set
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ChatMessage, convert_to_messages
from langgraph.checkpoint.serde.base import SerializerProtocol

from afterturn.adapters.langgraph.records import Reference, Segment, encode
from afterturn.client import NewItem


@dataclass
class Holdings:
    """What a thread is known to hold: the keys of its items, up to the one with `last_number`."""

    keys: set[str] = field(default_factory=set)
    last_number: int = 0
    lost: bool = False


def item_number(id_or_mark: str) -> int:
    """An item's id ends in a number that rises within its session."""
    return int(id_or_mark.partition("@")[0].rpartition("-")[2])


class Batch:
    def __init__(self, serde: SerializerProtocol, stored_keys: Set[str]) -> None:
        self.items: dict[str, NewItem] = {}
        self._serde = serde
        self._stored_keys = stored_keys

    def add_value(self, value: Any) -> Reference:
        """A list that has grown costs only its new elements, which is what keeps a long conversation small."""
        is_list = type(value) is list
        values = [self._serde.dumps_typed(element) for element in (value if is_list else [value])]
        key, extends, reused = "", "", 0
        for count, (kind, data) in enumerate(values, 1):
            key = _digest(f"{key} {kind} ".encode() + data)
            if key in self._stored_keys or key in self.items:
                extends, reused = key, count
        if reused < len(values):
            # A task's write and the next checkpoint often send the same value at the same time.
            self.items[key] = NewItem(encode(Segment(key, extends, values[reused:])), None if extends else key)
        return Reference(key, is_list)

    def add_messages(self, value: Any) -> None:
        """Each message once more as a plain LangChain item, for pipelines and people to read."""
        for position, element in enumerate(value if isinstance(value, list) else [value]):
            if not (message := _spoken(element)):
                continue
            if (key := message_key(message, position)) not in self._stored_keys:
                self.items[key] = NewItem(_readable(message), key)


def message_key(message: BaseMessage, position: int) -> str:
    """The dedupe key of its plain item."""
    return _digest(f"{message.id or position} {message.type} {_text(message)}".encode(errors="surrogatepass"))


def _text(message: BaseMessage) -> str:
    return message.content if isinstance(message.content, str) else str(message.text)


def _spoken(element: Any) -> BaseMessage | None:
    try:
        message = element if isinstance(element, BaseMessage) else convert_to_messages([element])[0]
    except (ValueError, NotImplementedError):
        return None
    # What LangChain writes itself, such as a summary of old messages, is a HumanMessage that no human wrote.
    if message.type == "remove" or message.additional_kwargs.get("lc_source"):
        return None
    return message


def _readable(message: BaseMessage) -> dict[str, Any]:
    data: dict[str, Any] = {"id": message.id, "name": message.name, "content": _text(message)}
    if isinstance(message, ChatMessage):
        data["role"] = message.role
    if not isinstance(message, AIMessage):
        return {"type": message.type, "data": data}
    # Arguments may hold any object.
    calls = json.loads(json.dumps(message.tool_calls, default=str), parse_constant=str)
    return {"type": "ai", "data": {**data, "tool_calls": calls}}


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]
