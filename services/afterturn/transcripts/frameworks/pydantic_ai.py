"""Pydantic AI's requests and responses."""

from bisect import bisect_left
from datetime import UTC, datetime

from afterturn.transcripts.frameworks.content import read_content, read_result
from afterturn.transcripts.message import Item, Kind, Message, tool_message

_END_OF_A_RUN = "Final result processed."
_FASTER_THAN_A_PERSON_SECONDS = 1


def read(item: Item) -> list[Message] | None:
    match item:
        case {"kind": "request" | "response", "parts": list(parts)}:
            results = (part for part in parts if part["part_kind"] == "tool-return")
            times = sorted(_time(part) for part in results if part.get("content") != _END_OF_A_RUN)
            return [message for part in parts for message in _read_part(part, times)]
    return None


def _read_part(part: Item, result_times: list[float]) -> list[Message]:
    match part["part_kind"]:
        case "user-prompt":
            content = part["content"] if isinstance(part["content"], list) else [part["content"] or ""]
            kind = Kind.TOOL_RESULT if _follows_a_result(part, result_times) else Kind.USER
            return read_content(kind, [_unwrapped(piece) for piece in content])
        case "speech":
            return read_content(Kind.USER if part["speaker"] == "user" else Kind.ASSISTANT, part.get("transcript"))
        case "text" | "file":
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


def _follows_a_result(prompt: Item, result_times: list[float]) -> bool:
    """What a tool returns as `ToolReturn.content` becomes a user's prompt, which only its time gives away."""
    if not result_times:
        return False
    earlier = bisect_left(result_times, time := _time(prompt))
    return earlier > 0 and time - result_times[earlier - 1] < _FASTER_THAN_A_PERSON_SECONDS


def _time(part: Item) -> float:
    time = datetime.fromisoformat(part.get("timestamp") or "1970-01-01")
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()


def _unwrapped(piece: object) -> object:
    return piece["content"] if isinstance(piece, dict) and piece.get("kind") == "text-content" else piece
