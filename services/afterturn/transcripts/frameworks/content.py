"""A message's content: text, or a list of blocks. Frameworks pass on each provider's blocks, so all share this."""

from dataclasses import replace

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


def kind_of(role: str) -> Kind | None:
    """Logs that people keep themselves often say "User" or "ASSISTANT"."""
    return ROLES.get(role.lower())


def read_content(kind: Kind, content: object, message_id: object = None) -> list[Message]:
    """Neighbouring texts become one message. Images, files and reasoning are left out."""
    if content is None:
        return []
    if not isinstance(content, str | list | dict):
        raise TypeError("content is neither text nor blocks")
    messages: list[Message] = []
    texts: list[str] = []

    def end_text() -> None:
        if text := "\n".join(texts).strip():
            messages.append(Message(kind, text))
        texts.clear()

    for block in content if isinstance(content, list) else [content]:
        if isinstance(block, str):
            texts.append(block)
        elif tool := _read_tool(block):
            end_text()
            messages.append(tool)
        elif block.get("type", "text") in _TEXT_TYPES and not block.get("thought"):
            texts.append(block.get("text") or "")
    end_text()
    return [replace(message, id=str(message_id or "")) for message in messages]


def _read_tool(block: Item) -> Message | None:
    match block:
        case {"type": str(kind)} if kind.endswith(("tool_use", "tool_call")):
            return tool_message(Kind.TOOL_CALL, block.get("input", block.get("args")), block.get("name"))
        case {"type": str(kind)} if kind.endswith("tool_result"):
            return tool_message(Kind.TOOL_RESULT, block.get("content"))
        case {"toolUse": dict(call)} | {"function_call": dict(call)} | {"functionCall": dict(call)}:
            return tool_message(Kind.TOOL_CALL, call.get("input", call.get("args")), call.get("name"))
        case {"toolResult": dict(result)} | {"function_response": dict(result)} | {"functionResponse": dict(result)}:
            return tool_message(Kind.TOOL_RESULT, result.get("content", result.get("response")), result.get("name"))
    return None
