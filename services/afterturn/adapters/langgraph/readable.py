"""Messages as plain LangChain items, for pipelines and people to read."""

import json
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ChatMessage, convert_to_messages

from afterturn.adapters.langgraph.records import digest


def message_key(message: BaseMessage, position: int) -> str:
    """The dedupe key of its plain item."""
    return digest(f"{message.id or position} {message.type} {_text(message)}".encode(errors="surrogatepass"))


def _text(message: BaseMessage) -> str:
    return message.content if isinstance(message.content, str) else str(message.text)


def spoken(element: Any) -> BaseMessage | None:
    try:
        message = element if isinstance(element, BaseMessage) else convert_to_messages([element])[0]
    except (ValueError, NotImplementedError):
        return None
    # What LangChain writes itself, such as a summary of old messages, is a HumanMessage that no human wrote.
    if message.type == "remove" or message.additional_kwargs.get("lc_source"):
        return None
    return message


def readable(message: BaseMessage) -> dict[str, Any]:
    data: dict[str, Any] = {"id": message.id, "name": message.name, "content": _text(message)}
    if isinstance(message, ChatMessage):
        data["role"] = message.role
    if not isinstance(message, AIMessage):
        return {"type": message.type, "data": data}
    # Arguments may hold any object.
    calls = json.loads(json.dumps(message.tool_calls, default=str), parse_constant=str)
    return {"type": "ai", "data": {**data, "tool_calls": calls}}
