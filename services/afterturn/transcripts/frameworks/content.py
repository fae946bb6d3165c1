"""A message's content: text, or a list of blocks. Frameworks pass on each provider's blocks, so all share this."""

from dataclasses import replace

from afterturn.transcripts.frameworks.markers import read_marker
from afterturn.transcripts.message import Item, Kind, Message, tool_message

ROLES = {
    "user": Kind.USER,
    "human": Kind.USER,
    "assistant": Kind.ASSISTANT,
    "ai": Kind.ASSISTANT,
    "model": Kind.ASSISTANT,
    "system": Kind.SYSTEM,
    "developer": Kind.SYSTEM,
    "tool": Kind.TOOL_RESULT,
    "function": Kind.TOOL_RESULT,
}
_TEXT_TYPES = ("text", "input_text", "output_text")
_FILE_TYPES = ("image", "image_url", "input_image", "audio", "document", "input_file")


def kind_of(role: str) -> Kind | None:
    """Logs that people keep themselves often say "User" or "ASSISTANT"."""
    return ROLES.get(role.strip().lower())


def read_content(kind: Kind, content: object, message_id: object = None) -> list[Message]:
    """Neighbouring texts become one message. Markers for images and files follow it. Reasoning is left out."""
    if content is None:
        return []
    if not isinstance(content, str | list | dict):
        raise TypeError("content is neither text nor blocks")
    messages: list[Message] = []
    texts: list[str] = []
    markers: list[Message] = []

    def end_text() -> None:
        if text := "\n".join(texts).strip():
            messages.append(Message(kind, text))
        messages.extend(markers)
        texts.clear()
        markers.clear()

    for block in content if isinstance(content, list) else [content]:
        if isinstance(block, str):
            texts.append(block)
            continue
        if tool := _read_tool(block):
            end_text()
            messages += tool
            continue
        if block.get("type", "text") in _TEXT_TYPES and not block.get("thought"):
            texts.append(block.get("text") or "")
        if marker := read_marker(kind, block):
            markers.append(marker)
    end_text()
    return [replace(message, id=str(message_id or "")) for message in messages]


def read_result(
    payload: object, tool: object = None, call_id: object = None, *, failed: object = False
) -> list[Message]:
    """A tool's result, followed by a marker for each image or file in it."""
    files = []
    if isinstance(payload, list):
        parts = [(part, _read_file(part)) for part in payload]
        if files := [file for _, file in parts if file]:
            payload = [part for part, file in parts if not file] or None
    result = tool_message(Kind.TOOL_RESULT, payload, tool, call_id, failed=failed)
    return [result, *(replace(result, text=file.text, marker=file.marker) for file in files)]


def _read_file(part: object) -> Message | None:
    """A tool may return any JSON, so only the types that providers define count."""
    if isinstance(part, dict) and (part.get("type") in _FILE_TYPES or list(part) in (["image"], ["document"])):
        return read_marker(Kind.TOOL_RESULT, part)
    return None


def _read_tool(block: Item) -> list[Message]:
    match block:
        case {"type": str(kind)} if kind.endswith(("tool_use", "tool_call")):
            return _read_call(block)
        case {"type": str(kind)} if kind.endswith("tool_result"):
            content = block.get("content", block.get("output"))
            # A tool that Anthropic hosts reports a failure in its content's type.
            hosted_error = isinstance(content, dict) and str(content.get("type")).endswith("_error")
            failed = block.get("is_error") or hosted_error or block.get("status") == "error"
            return read_result(content, None, block.get("tool_use_id") or block.get("tool_call_id"), failed=failed)
        case {"type": "tool-call"}:
            return [tool_message(Kind.TOOL_CALL, block.get("input"), block.get("toolName"), block.get("toolCallId"))]
        case {"type": "tool-result", "output": dict(output)}:
            payload = output.get("value", output.get("reason"))
            failed = output.get("type") in ("error-text", "error-json", "execution-denied")
            return read_result(payload, block.get("toolName"), block.get("toolCallId"), failed=failed)
        case {"toolUse": dict(call)} | {"function_call": dict(call)} | {"functionCall": dict(call)}:
            return _read_call(call)
        case {"toolResult": dict(result)}:
            failed = result.get("status") == "error"
            return read_result(result.get("content"), result.get("name"), result.get("toolUseId"), failed=failed)
        case {"function_response": dict(result)} | {"functionResponse": dict(result)}:
            response = result.get("response")
            failed = isinstance(response, dict) and response.get("error")
            return read_result(response, result.get("name"), result.get("id"), failed=failed)
    return []


def _read_call(call: Item) -> list[Message]:
    call_id = call.get("id") or call.get("toolUseId")
    return [tool_message(Kind.TOOL_CALL, call.get("input", call.get("args")), call.get("name"), call_id)]
