"""Google ADK events, and bare Gemini contents."""

from afterturn.transcripts.frameworks.content import ROLES, read_content
from afterturn.transcripts.message import Item, Kind, Message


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
        case {"role": str(role), "parts": list(parts)} if role in ROLES:
            return read_content(ROLES[role], parts, item.get("id"))
    return None
