"""OpenAI's Responses items and chat messages, and anything else of the form `{role, content}`."""

from afterturn.transcripts.frameworks.content import kind_of, read_content
from afterturn.transcripts.message import Item, Kind, Message, tool_message

_SILENT_TYPES = ("reasoning", "item_reference", "compaction", "mcp_list_tools", "mcp_approval_response")
# The Agents SDK gives every item this id when its model speaks chat completions.
_PLACEHOLDER_ID = "__fake_id__"


def read(item: Item) -> list[Message] | None:
    match item:
        case {"role": str(role)} if kind_of(role) is Kind.TOOL_RESULT:
            return [tool_message(Kind.TOOL_RESULT, item.get("content"), item.get("name"))]
        case {"role": str(role)} if (speaker := kind_of(role)) and ("content" in item or "tool_calls" in item):
            message_id = None if item.get("id") == _PLACEHOLDER_ID else item.get("id")
            calls = [call.get("function") or call for call in item.get("tool_calls") or ()]
            return read_content(speaker, item.get("content"), message_id) + [
                tool_message(Kind.TOOL_CALL, call.get("arguments"), call.get("name")) for call in calls
            ]
        case {"type": str(kind)} if kind.endswith("_output"):
            return [tool_message(Kind.TOOL_RESULT, item.get("output"))]
        case {"type": str(kind)} if kind.endswith(("_call", "_approval_request")):
            arguments = next((item[key] for key in ("arguments", "input", "action", "code") if key in item), None)
            return [tool_message(Kind.TOOL_CALL, arguments, item.get("name") or kind.removesuffix("_call"))]
        case {"type": str(kind)} if kind in _SILENT_TYPES:
            return []
    return None
