"""ADK's events and state as session items."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

import msgspec
from google.adk.events import Event, EventActions
from google.adk.sessions import State

from afterturn.client.session_ids import session_id_for
from afterturn.client.types import Item, NewItem

_STATE = "adk.state"


class _Actions(msgspec.Struct):
    state_delta: dict[str, Any] = {}


class Stored(msgspec.Struct):
    """As much of an item as is needed to choose events and to work out state. A state item has a `kind`."""

    kind: str | None = msgspec.field(default=None, name="afterturn")
    id: str = ""
    timestamp: float = 0
    actions: _Actions = msgspec.field(default_factory=_Actions)

    @classmethod
    def of(cls, item: Item) -> "Stored":
        return msgspec.json.decode(item.raw, type=cls)


def conversation_id(app_name: str, user_id: str, session_id: str) -> str:
    return session_id_for(session_id, "adk", app_name, user_id)


def event_item(event: Event, dedupe_key: str | None = None) -> NewItem:
    lasting = {key: value for key, value in event.actions.state_delta.items() if not key.startswith(State.TEMP_PREFIX)}
    event = event.model_copy(update={"actions": event.actions.model_copy(update={"state_delta": lasting})})
    text = msgspec.Raw(event.model_dump_json(exclude_none=True))
    return NewItem(text, dedupe_key, datetime.fromtimestamp(event.timestamp, UTC))


def state_item(delta: dict[str, Any]) -> dict[str, Any]:
    """State that no event in the same session carries. It has an event's shape, and ADK's own way with odd values."""
    actions = EventActions(state_delta=delta).model_dump(mode="json", include={"state_delta"})
    return {"afterturn": _STATE, "actions": actions}


def state_of(items: Iterable[Stored]) -> dict[str, Any]:
    return {key: value for item in items for key, value in item.actions.state_delta.items()}


def with_prefix(state: dict[str, Any], prefix: str) -> dict[str, Any]:
    return {key: value for key, value in state.items() if key.startswith(prefix)}


def unshared(state: dict[str, Any]) -> dict[str, Any]:
    prefixes = (State.APP_PREFIX, State.USER_PREFIX, State.TEMP_PREFIX)
    return {key: value for key, value in state.items() if not key.startswith(prefixes)}
