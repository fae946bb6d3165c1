"""What every reader makes of an item."""

import json
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

Item = dict[str, Any]


class Kind(StrEnum):
    USER = "user"
    """Only what a person typed, whatever role the framework gave it."""
    ASSISTANT = "assistant"
    SYSTEM = "system"
    TOOL_CALL = "tool_call"
    TOOL_RESULT = "tool_result"


class Marker(StrEnum):
    """Content that is not conversation to remember, but that a person who reads the session should know is there."""

    IMAGE = "image"
    AUDIO = "audio"
    VIDEO = "video"
    FILE = "file"
    REFUSAL = "refusal"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Message:
    kind: Kind
    text: str
    """For a tool call, its arguments."""
    id: str = ""
    """The framework's own, which stays the same when the message is stored again."""
    tool: str = ""
    call_id: str = ""
    """Shared by a tool's call and its result."""
    failed: bool = False
    marker: Marker | None = None


def tool_message(
    kind: Kind, payload: object, tool: object = None, call_id: object = None, *, failed: object = False
) -> Message:
    if isinstance(payload, list) and payload and all(isinstance(part, dict) and "text" in part for part in payload):
        payload = "\n".join(str(part["text"]) for part in payload)
    text = payload if isinstance(payload, str) else json.dumps(payload, ensure_ascii=False, default=repr)
    return Message(
        kind, "" if payload is None else text, tool=str(tool or ""), call_id=str(call_id or ""), failed=bool(failed)
    )
