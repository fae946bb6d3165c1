"""Builds the items of one append, leaving out what the thread already holds."""

from collections.abc import Callable, Set
from dataclasses import dataclass, field
from typing import Any

from langgraph.checkpoint.serde.base import SerializerProtocol

from afterturn.adapters.langgraph.readable import message_key, readable, spoken
from afterturn.adapters.langgraph.records import Record, Reference, Segment, encode
from afterturn.adapters.langgraph.serializing import Link, links_of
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
        self._lists: list[tuple[object, list[Link]]] = []

    def add_value(self, value: Any) -> Reference:
        """A list that has grown costs only its new elements, which is what keeps a long conversation small."""
        is_list = type(value) is list
        links = links_of(self._serde, value if is_list else [value])
        if is_list:
            self._lists.append((value, links))
        reused = next((count for count in range(len(links), 0, -1) if self._holds(links[count - 1].key)), 0)
        key, extends = links[-1].key if links else "", links[reused - 1].key if reused else ""
        if reused < len(links):
            segment = Segment(key, extends, [link.value for link in links[reused:]])
            # A task's write and the next checkpoint often send the same value at the same time.
            self.items[key] = NewItem(encode(segment), None if extends else key)
        return Reference(key, is_list)

    def add_messages(self, value: Any) -> None:
        """Each message once more as a readable item. Quicker after `add_value` of the same list."""
        links = next((links for added, links in self._lists if added is value), None)
        for position, element in enumerate(value if isinstance(value, list) else [value]):
            if links and links[position].message_key in self._stored_keys:
                continue
            if (message := spoken(element)) and (key := message_key(message, position)) not in self._stored_keys:
                self.items[key] = NewItem(readable(message), key)

    def _holds(self, key: str) -> bool:
        return key in self._stored_keys or key in self.items


# Adds a record's values to the batch, and returns the record.
Build = Callable[[Batch], Record]
