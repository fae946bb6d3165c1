"""Pydantic AI's requests and responses."""

from afterturn.transcripts.frameworks.content import read_content, read_result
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
        case "file":
            return read_content(Kind.ASSISTANT, part["content"])
        case "retry-prompt" if part.get("tool_name"):
            return read_result(part["content"], part["tool_name"], part.get("tool_call_id"), failed=True)
        case "system-prompt" | "retry-prompt":
            return [tool_message(Kind.SYSTEM, part["content"])]
        case "tool-call" | "builtin-tool-call":
            return [tool_message(Kind.TOOL_CALL, part.get("args"), part.get("tool_name"), part.get("tool_call_id"))]
        case "tool-return" | "builtin-tool-return":
            failed = part.get("outcome", "success") != "success"
            return read_result(part.get("content"), part.get("tool_name"), part.get("tool_call_id"), failed=failed)
    return []
