"""Strands' session messages. A bare Strands message has the form `{role, content}`."""

from afterturn.transcripts.frameworks.content import kind_of, read_content
from afterturn.transcripts.message import Item, Message


def read(item: Item) -> list[Message] | None:
    # A guardrail's redaction replaces the message. `message_id` is only an index, so it is not used.
    match item.get("redact_message") or item.get("message"):
        case {"role": str(role), "content": content} if kind := kind_of(role):
            return read_content(kind, content)
    return None
