"""Google ADK events, and bare Gemini contents."""

import json
from typing import NamedTuple

from afterturn.transcripts.frameworks.content import kind_of, read_content
from afterturn.transcripts.message import Item, Kind, Message

MAY_BE_REWIND = r'"rewind(_before_invocation_id|BeforeInvocationId)"\s*:\s*"'
"""For Postgres, which can pass over a session without rewinds far faster than Python can parse it."""


class Invocation(NamedTuple):
    id: str = ""
    rewinds_before: str = ""
    """The event takes back everything since this invocation began."""


def read_invocation(data_json: str) -> Invocation:
    try:
        event = json.loads(data_json)
        actions = event.get("actions") or {}
        return Invocation(
            str(event.get("invocation_id") or event.get("invocationId") or ""),
            str(actions.get("rewind_before_invocation_id") or actions.get("rewindBeforeInvocationId") or ""),
        )
    except (ValueError, AttributeError):
        return Invocation()


def read(item: Item) -> list[Message] | None:
    match item:
        case {"author": str(), "partial": True}:
            return []
        case {"author": str(author), "content": {"parts": parts}}:
            # An agent's event can have the role `user`, so the author decides.
            return read_content(Kind.USER if author == "user" else Kind.ASSISTANT, parts, item.get("id"))
        case (
            {"author": str(), "actions": _}
            | {"author": str(), "invocation_id": _}
            | {"author": str(), "invocationId": _}
        ):
            return []
        case {"role": str(role), "parts": list(parts)} if kind := kind_of(role):
            return read_content(kind, parts, item.get("id"))
    return None
