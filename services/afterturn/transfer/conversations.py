"""Sorts the messages and conversations of one file into sessions."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import PurePath
from typing import Any

from pydantic import ValidationError

from afterturn.client.session_ids import session_id_for
from afterturn.transfer import chatgpt, claude_ai
from afterturn.transfer.event_times import event_time
from afterturn.transfer.json_values import Value, one_line
from afterturn.transfer.records import Item, Problem, Record, Session, Unreadable, describe
from afterturn.transfer.speakers import Speakers

_SESSION_KEYS = ("session_id", "sessionId", "conversation_id", "conversationId", "thread_id", "chat_id")
_ACTOR_KEYS = ("actor_id", "user_id", "userId")
_LIST_KEYS = ("messages", "items", "events", "history", "conversation", "conversations", "sessions")
# The frameworks' items are told from other JSON by one of these.
_MESSAGE_KEYS = ("role", "type", "author", "parts", "message", "event_type")
_REPLIES = ("assistant", "ai", "model")
_AGENT_ROLES = (*_REPLIES, "system", "developer", "tool")
# Data exports, by the key that holds a conversation's messages.
_EXPORTS = {"mapping": chatgpt.messages, "chat_messages": claude_ai.messages}
_LONGEST_OPENING = 1000
_NOT_IN_LABELS = re.compile(r"[\x00\ud800-\udfff]")


@dataclass(frozen=True)
class _Message:
    value: Value
    time: datetime | None

    @property
    def is_reply(self) -> bool:
        # In this spelling only: an unnamed session's id depends on it, and a repeated import must find the same id.
        return self._role in _REPLIES

    @property
    def by_agent(self) -> bool:
        return str(self._role).lower() in _AGENT_ROLES

    @property
    def actor_id(self) -> str:
        return _first(self.value.data, _ACTOR_KEYS)

    @property
    def _role(self) -> object:
        return self.value.data.get("role", self.value.data.get("type"))


class ConversationReader:
    """Gives every session and item a name that reading the file again, also after it has grown, gives it too.

    `openings` counts the unnamed conversations of the whole import that began alike.
    """

    def __init__(self, file: str, actor_id: str, openings: Counter[str]) -> None:
        self._file = PurePath(file)
        self._actor_id = actor_id
        self._openings = openings
        self._repeats: Counter[int] = Counter()
        self._current: Session | None = None
        self._unplaced: list[_Message] = []
        self._speakers = Speakers(actor_id)

    def read(self, values: Iterable[Value | Problem]) -> Iterator[Record]:
        for value in values:
            yield from [value] if isinstance(value, Problem) else self._read(value)
        if self._unplaced:
            yield from self._place(self._unnamed_session(self._unplaced))
        yield from self._speakers.finish()

    def read_row(self, value: Value, session_id: str, time: datetime | None) -> Iterator[Record]:
        """A message whose session and time are kept beside it."""
        if not _is_message(value.data):
            raise Unreadable("not a message")
        session = self._session(value.where, session_id, {})
        yield from self._speakers.add(session, _item(session, _Message(value, time), self._repeats), by_agent=False)

    def _read(self, value: Value) -> Iterator[Record]:
        fields = value.data if isinstance(value.data, dict) else {}
        try:
            key = _list_key(fields)
            elements = value.member(key) if key else value
            if export := next((export for name, export in _EXPORTS.items() if name in fields), None):
                yield from self._conversation(value, (_written(value, message) for message in export(fields)))
            elif isinstance(elements.data, list) and any(map(_is_conversation, elements.data)):
                for conversation in elements.children():
                    yield from self._read(conversation)
            elif key or _is_conversation(value.data):
                yield from self._conversation(value, elements.children())
            elif _is_message(fields):
                yield from self._lone_message(_Message(value, event_time(fields)))
            else:
                yield Problem(value.where, "not a message or a conversation", foreign=True)
        except (Unreadable, ValidationError) as error:
            yield Problem(value.where, describe(error))

    def _conversation(self, whole: Value, values: Iterable[Value]) -> Iterator[Record]:
        fields = whole.data if isinstance(whole.data, dict) else {}
        time = event_time(fields)
        messages = []
        for position, value in enumerate(values, 1):
            if not _is_message(value.data):
                yield Problem(value.where, f"element {position} of the conversation is not a message", foreign=True)
                continue
            try:
                time = event_time(value.data) or time
                messages.append(_Message(value, time))
            except Unreadable as error:
                yield Problem(value.where, f"message {position}: {error}")
        if not messages:
            return
        if "chat_messages" in fields:
            fields = {"id": fields.get("uuid"), "title": fields.get("name"), **fields}
        if session_id := _first(fields, (*_SESSION_KEYS, "id")):
            session = self._session(whole.where, session_id, fields)
        else:
            session = self._unnamed_session(messages, fields)
        named = (message.actor_id for message in messages if message.actor_id and not message.by_agent)
        yield from self._speakers.turn_to(replace(session, actor_id=session.actor_id or next(named, self._actor_id)))
        repeats: Counter[int] = Counter()
        for message in messages:
            said_in = replace(session, where=message.value.where, actor_id=message.actor_id)
            yield from self._speakers.add(said_in, _item(session, message, repeats), by_agent=message.by_agent)

    def _lone_message(self, message: _Message) -> Iterator[Record]:
        """One that names no session belongs to the one before it or, at the top of a file, after it."""
        fields, where = message.value.data, message.value.where
        self._unplaced.append(message)
        if session_id := _first(fields, _SESSION_KEYS):
            session = self._session(where, session_id, fields)
            if fields.get("isSidechain") and (agent_id := _first(fields, ("agentId",))):
                yield from self._speakers.turn_to(session)
                child = self._session(where, f"{session_id}:agent-{agent_id}", fields)
                session = replace(child, parent_session_id=session.session_id)
            yield from self._place(session)
        elif self._current and message.actor_id in ("", self._current.actor_id):
            yield from self._place(self._current)
        elif actor_id := message.actor_id:
            # A log of several people's messages, without sessions: each person gets one.
            yield from self._place(self._session(where, f"{self._file.stem}-{actor_id}", fields))
        elif (message.is_reply and len(self._unplaced) > 1) or len(self._unplaced) == _LONGEST_OPENING:
            yield from self._place(self._unnamed_session(self._unplaced))

    def _place(self, session: Session) -> Iterator[Record]:
        self._current = session
        for message in self._unplaced:
            yield from self._speakers.add(session, _item(session, message, self._repeats), by_agent=message.by_agent)
        self._unplaced = []

    def _unnamed_session(self, messages: list[_Message], fields: Mapping[str, Any] | None = None) -> Session:
        """Is named after its file and its first exchange, since files of one name often differ."""
        last = next((index for index, message in enumerate(messages) if index and message.is_reply), len(messages))
        actor_id = _first(fields or {}, _ACTOR_KEYS) or self._actor_id
        opening = _digest([actor_id, *(message.value.data for message in messages[: last + 1])])
        name = f"{self._file.stem[:200]}-{opening[:10]}"
        self._openings[name] += 1
        suffix = f"-{self._openings[name]}" if self._openings[name] > 1 else ""
        return replace(self._session(messages[0].value.where, name + suffix, fields or {}), named=False)

    def _session(self, where: str, session_id: str, fields: Mapping[str, Any]) -> Session:
        labels = {"imported_from": self._file.name, "title": _first(fields, ("title",))}
        metadata = {key: _NOT_IN_LABELS.sub("", label)[:2048] for key, label in labels.items() if label}
        return Session(where, session_id_for(session_id), _first(fields, _ACTOR_KEYS), metadata=metadata)


def _written(origin: Value, data: Any) -> Value:
    text = json.dumps(data, ensure_ascii=False).encode(errors="backslashreplace").decode()
    return replace(origin, text=text, data=data)


def _item(session: Session, message: _Message, repeats: Counter[int]) -> Item:
    """Keys an item by what it says and how often that was said before, so that other lines can be mended."""
    value = message.value
    digest = _digest(value.data)
    said = hash((session.session_id, digest))
    repeats[said] += 1
    return Item(value.where, session.session_id, one_line(value.text), f"{digest}-{repeats[said]}", message.time)


def _digest(data: Any) -> str:
    return hashlib.blake2b(json.dumps(data, sort_keys=True).encode(), digest_size=12).hexdigest()


def _first(fields: Mapping[str, Any], keys: tuple[str, ...]) -> str:
    for key in keys:
        value = fields.get(key)
        # Dataframes write the id 7 as 7.0.
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if type(value) in (str, int) and value != "":
            return str(value)
    return ""


def _is_message(data: Any) -> bool:
    return isinstance(data, dict) and any(data.get(key) for key in _MESSAGE_KEYS)


def _list_key(fields: Mapping[str, Any]) -> str | None:
    """The key under which a conversation has its messages. A message may have a list of that name too."""
    for key in _LIST_KEYS:
        if isinstance(elements := fields.get(key), list) and (
            not _is_message(fields) or any(isinstance(element, dict) and "role" in element for element in elements)
        ):
            return key
    return None


def _is_conversation(data: Any) -> bool:
    if isinstance(data, list):
        return any(map(_is_message, data))
    return isinstance(data, dict) and (any(name in data for name in _EXPORTS) or _list_key(data) is not None)
