"""Serializes a list's elements and back, remembering the results for messages, which every turn would repeat.

A message is recognised by all that it holds and is handed out as a new object, so a graph may change it in place.
"""

import threading
from collections.abc import Iterable
from contextlib import suppress
from operator import itemgetter
from typing import Any, NamedTuple

import ormsgpack
from cachetools import FIFOCache
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from afterturn.adapters.langgraph.readable import message_key
from afterturn.adapters.langgraph.records import Serialized, digest

_CACHE_BYTES = 32 * 2**20
_BYTES_BESIDE_DATA = 500
# Not their subclasses, which may hold more than their fields.
_MESSAGE_TYPES = {AIMessage, HumanMessage, SystemMessage, ToolMessage}
# Refuse these, which would come back as other types.
_PLAIN_DATA_ONLY = (
    ormsgpack.OPT_PASSTHROUGH_DATACLASS
    | ormsgpack.OPT_PASSTHROUGH_DATETIME
    | ormsgpack.OPT_PASSTHROUGH_ENUM
    | ormsgpack.OPT_PASSTHROUGH_SUBCLASS
    | ormsgpack.OPT_PASSTHROUGH_TUPLE
    | ormsgpack.OPT_PASSTHROUGH_UUID
)

# Each value is a result and its size. Results depend only on their keys, so all checkpointers share them.
_results: FIFOCache[object, tuple[Any, int]] = FIFOCache(_CACHE_BYTES, itemgetter(1))
_results_lock = threading.Lock()


class Link(NamedTuple):
    """An element of a list. `key` is a hash of it and all before it."""

    key: str
    value: Serialized
    # The dedupe key of its readable item, if that is known.
    message_key: str | None = None


def links_of(serde: SerializerProtocol, elements: Iterable[Any]) -> list[Link]:
    links, key = [], ""
    for position, element in enumerate(elements):
        if (fields := _packed_fields(serde, element)) is None:
            link = _link(serde, key, element)
        else:
            try:
                link = _results[key, type(element), fields][0]
            except KeyError:
                link = _link(serde, key, element)._replace(message_key=message_key(element, position))
                _remember((key, type(element), fields), link, len(fields) + len(link.value[1]))
        links.append(link)
        key = link.key
    return links


def load(serde: SerializerProtocol, value: Serialized) -> Any:
    try:
        kind, fields, names_set = _results[serde, value][0]
    except KeyError:
        loaded = serde.loads_typed(value)
        if (fields := _packed_fields(serde, loaded)) is not None:
            _remember((serde, value), (type(loaded), fields, tuple(loaded.model_fields_set)), 2 * len(fields))
        return loaded
    declared, extra = ormsgpack.unpackb(fields)
    message = kind.__new__(kind)
    message.__setstate__({"__dict__": declared, "__pydantic_extra__": extra, "__pydantic_fields_set__": set(names_set)})
    return message


def _link(serde: SerializerProtocol, previous_key: str, element: Any) -> Link:
    kind, data = value = serde.dumps_typed(element)
    return Link(digest(f"{previous_key} {kind} ".encode() + data), value)


def _packed_fields(serde: SerializerProtocol, element: Any) -> bytes | None:
    """None unless it is a message of plain data under LangGraph's own serializer."""
    if type(element) not in _MESSAGE_TYPES or type(serde) is not JsonPlusSerializer:
        return None
    try:
        return ormsgpack.packb([element.__dict__, element.__pydantic_extra__], option=_PLAIN_DATA_ONLY)
    except ormsgpack.MsgpackEncodeError:
        return None


def _remember(key: object, result: Any, size: int) -> None:
    with _results_lock, suppress(ValueError):  # It is larger than the whole cache.
        _results[key] = result, size + _BYTES_BESIDE_DATA
