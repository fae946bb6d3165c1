"""LangChain messages: nested under `data`, flat, or serialised as a constructor call."""

from dataclasses import replace

from afterturn.transcripts.frameworks.content import ROLES, kind_of, read_content, read_result
from afterturn.transcripts.message import Item, Kind, Message, tool_message

_TYPES = ("human", "ai", "system", "tool", "function")


def read(item: Item) -> list[Message] | None:
    match item:
        case {"lc": 1, "kwargs": dict(fields), "id": [*_, str(class_name)]}:
            return read({"type": class_name.removesuffix("Message").lower(), "data": fields})
        case {"type": str(kind), "data": {"content": _} as fields} if kind in _TYPES:
            return _read_fields(ROLES[kind], fields)
        case {"type": str(kind), "content": _} if kind in _TYPES:
            return _read_fields(ROLES[kind], item)
        case {"type": "chat", "data": {"role": str(role)} as fields} if speaker := kind_of(role):
            return _read_fields(speaker, fields)
        case {"type": "remove"}:
            return []
    return None


def _read_fields(kind: Kind, fields: Item) -> list[Message]:
    return [replace(message, id=str(fields.get("id") or "")) for message in _read_parts(kind, fields)]


def _read_parts(kind: Kind, fields: Item) -> list[Message]:
    if kind is Kind.TOOL_RESULT:
        failed = fields.get("status") == "error"
        return read_result(fields["content"], fields.get("name"), fields.get("tool_call_id"), failed=failed)
    # The summarisation middleware writes its summary as a human message.
    if (fields.get("additional_kwargs") or {}).get("lc_source"):
        kind = Kind.SYSTEM
    messages = read_content(kind, fields["content"])
    if any(message.kind is Kind.TOOL_CALL for message in messages):
        return messages
    calls = fields.get("tool_calls") or ()
    return messages + [
        tool_message(Kind.TOOL_CALL, call.get("args"), call.get("name"), call.get("id")) for call in calls
    ]
