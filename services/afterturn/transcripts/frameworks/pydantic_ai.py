"""Pydantic AI's requests and responses."""

from afterturn.transcripts.frameworks.content import read_content
from afterturn.transcripts.message import Item, Kind, Message, tool_message


def read(item: Item) -> list[Message] | None:
    match item:
        case {"kind": "request" | "response", "parts": list(parts)}:
            return [message for part in parts for message in _read_part(part)]
    return None


def _read_part(part: Item) -> list[Message]:
    match part["part_kind"]:
        case "user-prompt":
            return read_content(Kind.USER, part["content"])
        case "text":
            return read_content(Kind.ASSISTANT, part["content"])
        case "system-prompt" | "retry-prompt":
            return [tool_message(Kind.SYSTEM, part["content"])]
        case "tool-call" | "builtin-tool-call":
            return [tool_message(Kind.TOOL_CALL, part.get("args"), part.get("tool_name"))]
        case "tool-return" | "builtin-tool-return":
            return [tool_message(Kind.TOOL_RESULT, part.get("content"), part.get("tool_name"))]
    return []
