"""OpenAI's Responses items, chat messages and Agents SDK items, and anything else of the form `{role, content}`."""

from dataclasses import replace

from afterturn.transcripts.frameworks.content import kind_of, read_content, read_result
from afterturn.transcripts.message import Item, Kind, Marker, Message, tool_message

_SILENT_TYPES = ("reasoning", "item_reference", "compaction", "mcp_list_tools", "mcp_approval_response")
_HOSTED_TYPES = ("web_search_call", "file_search_call", "code_interpreter_call", "image_generation_call", "mcp_call")
_ARGUMENT_KEYS = ("arguments", "input", "action", "code", "queries", "revised_prompt", "operation")
_RESULT_KEYS = ("error", "output", "outputs", "results")
# The Agents SDKs, for Python and for JavaScript, give every item such an id when the model speaks chat completions.
_PLACEHOLDER_IDS = ("__fake_id__", "FAKE_ID")


def read(item: Item) -> list[Message] | None:
    match item:
        case {"role": str(role)} if kind_of(role) is Kind.TOOL_RESULT:
            return read_result(item.get("content"), item.get("name"), item.get("tool_call_id"))
        case {"role": str(role)} if (speaker := kind_of(role)) and item.keys() & {"content", "tool_calls", "refusal"}:
            return _read_message(speaker, item)
        case {"type": str(kind)} if kind.endswith("_output"):
            return read_result(item.get("output"), None, _call_id(item), failed=item.get("status") == "failed")
        case {"type": str(kind)} if kind.endswith("_call_result"):
            # The SDK for JavaScript gives a single part without a list around it.
            parts = [output] if isinstance(output := item.get("output"), dict) else output
            return read_result(parts, item.get("name"), _call_id(item), failed=item.get("status") == "incomplete")
        case {"type": "program", "code": code}:
            return [tool_message(Kind.TOOL_CALL, code, "program", _call_id(item))]
        case {"type": str(kind)} if kind.endswith(("_call", "_approval_request")):
            return _read_call(kind, item)
        case {"type": str(kind)} if kind in _SILENT_TYPES:
            return []
    return None


def _read_message(speaker: Kind, item: Item) -> list[Message]:
    message_id = None if item.get("id") in _PLACEHOLDER_IDS else item.get("id")
    messages = read_content(speaker, item.get("content"), message_id)
    if refusal := item.get("refusal"):
        messages.append(Message(speaker, str(refusal), marker=Marker.REFUSAL))
    if item.get("audio"):
        messages.append(Message(speaker, "", marker=Marker.AUDIO))
    for call in item.get("tool_calls") or ():
        function = call.get("function") or call
        messages.append(tool_message(Kind.TOOL_CALL, function.get("arguments"), function.get("name"), call.get("id")))
    return messages


def _call_id(item: Item) -> object:
    return item.get("call_id") or item.get("callId")


def _read_call(kind: str, item: Item) -> list[Message]:
    tool, call_id = item.get("name") or kind.removesuffix("_call"), _call_id(item) or item.get("id")
    arguments = next((item[key] for key in _ARGUMENT_KEYS if key in item), None)
    call = tool_message(Kind.TOOL_CALL, arguments, tool, call_id)
    if kind == "image_generation_call" and item.get("status") != "failed":
        return [call, replace(call, kind=Kind.TOOL_RESULT, text="", marker=Marker.IMAGE)]
    # A tool that OpenAI hosts has no item for its result: that is in the call's own, unless it was left out.
    result = next(filter(None, map(item.get, _RESULT_KEYS)), None)
    failed = item.get("error") or item.get("status") == "failed"
    if kind in _HOSTED_TYPES and (result or failed or item.get("status", "completed") == "completed"):
        return [call, *read_result(result, tool, call_id, failed=failed)]
    return [call]
