"""A conversation as a session's items: each save is its new messages, as Pydantic AI writes them, and then a record."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

import msgspec
from pydantic import TypeAdapter
from pydantic_ai.conversation_store import ConversationEntry, ConversationRecord
from pydantic_ai.messages import ModelMessage, ModelMessagesTypeAdapter, ModelResponse, UserPromptPart

from afterturn.client.session_ids import session_id_for
from afterturn.client.types import Item, NewItem

_RECORD = TypeAdapter(ConversationRecord)


class Link(NamedTuple):
    parent_id: str | None
    position: int
    """Of the message among the session's items."""


class Save(msgspec.Struct, frozen=True, tag_field="afterturn", tag="pydantic_ai"):
    item_id: str = ""
    record: msgspec.Raw = msgspec.Raw()
    entries: dict[str, Link] = {}

    def read_record(self) -> ConversationRecord:
        return _RECORD.validate_json(bytes(self.record))


class Stored(NamedTuple):
    """Any other item. It stays text, since whoever loads a message may change it."""

    text: bytes
    times: frozenset[datetime]

    def read_message(self) -> ModelMessage:
        return ModelMessagesTypeAdapter.validate_json(b"[%s]" % self.text)[0]


Parsed = Save | Stored


def session_of(actor_id: str, conversation_id: str) -> str:
    return session_id_for(conversation_id, "pydantic-ai", actor_id)


def parse(item: Item) -> Parsed:
    text = bytes(item.raw)
    if text.startswith(b'{"afterturn":"pydantic_ai"'):
        return msgspec.structs.replace(msgspec.json.decode(text, type=Save), item_id=item.item_id)
    stored = Stored(text, frozenset())
    with suppress(ValueError):
        return Stored(text, frozenset(times_of(stored.read_message())))
    return stored


def times_of(message: ModelMessage) -> Iterator[datetime]:
    """What a stored message is known by in a run, which merges and copies messages but keeps these."""
    if isinstance(message, ModelResponse):
        yield message.timestamp
    else:
        yield from (part.timestamp for part in message.parts if isinstance(part, UserPromptPart))


def saves(log: Sequence[Parsed]) -> Iterator[Save]:
    """Newest first."""
    return (item for item in reversed(log) if isinstance(item, Save))


def links(log: Sequence[Parsed]) -> dict[str, Link]:
    return {entry_id: link for save in saves(log) for entry_id, link in save.entries.items()}


def to_append(log: Sequence[Parsed], record: ConversationRecord, entries: Sequence[ConversationEntry]) -> list[Any]:
    """A message that an edited history repeats is not stored again: a pipeline would take it for newly said."""
    positions = {item.text: position for position, item in enumerate(log) if isinstance(item, Stored)}
    new: list[Any] = []
    linked = {}
    for entry in entries:
        text, time = ModelMessagesTypeAdapter.dump_json([entry.message])[1:-1], entry.message.timestamp
        if text not in positions:
            positions[text] = len(log) + len(new)
            new.append(NewItem(msgspec.Raw(text), event_time=time if time and time.tzinfo else None))
        linked[entry.id] = Link(entry.parent_id, positions[text])
    save = {"afterturn": "pydantic_ai", "record": msgspec.Raw(_RECORD.dump_json(record)), "entries": linked}
    return [*new, msgspec.Raw(msgspec.json.encode(save))]
