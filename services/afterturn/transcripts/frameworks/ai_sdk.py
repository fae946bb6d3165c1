"""The Vercel AI SDK's UI messages, and those of its model messages that say more than `{role, content}` does."""

from itertools import groupby

from afterturn.transcripts.frameworks.content import kind_of, read_content
from afterturn.transcripts.message import Item, Kind, Message

_OUTPUT_TYPES = {"output": "json", "errorText": "error-text"}


def read(item: Item) -> list[Message] | None:
    match item:
        case {"role": str(), "content": content, "summary": True}:
            # Compaction writes its summary as a user message.
            return read_content(Kind.SYSTEM, content)
        case {"role": "tool", "content": [{"type": "tool-result" | "tool-approval-response"}, *_] as parts}:
            return read_content(Kind.TOOL_RESULT, parts)
        case {"role": str(role), "parts": [{"type": str()}, *_] as parts} if kind := kind_of(role):
            return _read_ui_message(kind, parts, item.get("id"))
    return None


def _read_ui_message(kind: Kind, parts: list[Item], message_id: object) -> list[Message]:
    messages = []
    # What the user types while the assistant is at work becomes a part of the assistant's message.
    for is_steering, run in groupby(parts, lambda part: part.get("type") == "steering-message"):
        if is_steering:
            messages += [said for part in run for said in read_content(Kind.USER, part["parts"], part.get("id"))]
        else:
            messages += read_content(kind, [block for part in run for block in _as_blocks(part)], message_id)
    return messages


def _as_blocks(part: Item) -> list[Item]:
    """A UI message has one part for a tool's call and its result, where a model message has two."""
    if "toolCallId" not in part:
        return [part]
    name = part.get("toolName") or part["type"].removeprefix("tool-")
    call = {"toolName": name, "toolCallId": part["toolCallId"]}
    outputs = [{"type": kind, "value": part[key]} for key, kind in _OUTPUT_TYPES.items() if key in part]
    return [
        {"type": "tool-call", **call, "input": part.get("input")},
        *({"type": "tool-result", **call, "output": output} for output in outputs),
    ]
