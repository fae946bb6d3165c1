"""Reads session items as messages, whichever framework wrote them."""

import json
import re
from dataclasses import replace

from afterturn.transcripts.frameworks import adk, ai_sdk, claude, langchain, langgraph, openai, pydantic_ai, strands
from afterturn.transcripts.message import Kind, Message

__all__ = ["Kind", "Message", "read_item"]

# Where two know a shape, the more particular comes first.
_READERS = (langgraph, langchain, claude, ai_sdk, adk, pydantic_ai, strands, openai)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def read_item(data_json: str, *, markers: bool = False) -> list[Message] | None:
    """The item's messages: none for bookkeeping or reasoning, and `None` if no reader understands it.

    With `markers`, there is also one for each image, file and refusal.
    """
    try:
        item = json.loads(data_json, parse_int=_integer)
        if not isinstance(item, dict):
            return None
        if "afterturn" in item:
            return []
        for reader in _READERS:
            if (messages := reader.read(item)) is not None:
                return [_storable(message) for message in messages if markers or not message.marker]
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        # An item is any JSON at all: this one began like a known shape and then was not.
        pass
    return None


def _integer(digits: str) -> int | str:
    """Python refuses to convert thousands of digits."""
    return int(digits) if len(digits) < 100 else digits


def _storable(message: Message) -> Message:
    fields = message.text, message.id, message.tool, message.call_id
    text, message_id, tool, call_id = (_UNSTORABLE.sub("\ufffd", field) for field in fields)
    return replace(message, text=text, id=message_id, tool=tool, call_id=call_id)
