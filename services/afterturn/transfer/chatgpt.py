"""Turns a conversation of a ChatGPT data export into plain chat messages."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from afterturn.transfer.records import Unreadable

_REASONING = ("thoughts", "reasoning_recap")


class _Author(BaseModel):
    role: str


class _Content(BaseModel):
    content_type: str = "text"
    parts: list[Any] | None = None
    text: str | None = None

    def as_text(self) -> str:
        # A part is text, an image, or speech with its transcript.
        parts = (part.get("text") if isinstance(part, dict) else part for part in self.parts or [self.text])
        return "\n".join(part for part in parts if isinstance(part, str) and part)


class _Message(BaseModel):
    author: _Author
    content: _Content
    create_time: float | str | None = None
    metadata: dict[str, Any] | None = None


class _Node(BaseModel):
    parent: str | None = None
    message: _Message | None = None


class _Conversation(BaseModel):
    mapping: dict[str, _Node]
    current_node: str | None = None


def messages(conversation: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The text of the branch that the user saw last: an edited or regenerated message leaves others behind."""
    for node_id, node in _current_branch(_Conversation.model_validate(conversation)):
        message = node.message
        if message is None or message.content.content_type in _REASONING:
            continue
        if (message.metadata or {}).get("is_visually_hidden_from_conversation"):
            continue
        if text := message.content.as_text():
            yield {"id": node_id, "role": message.author.role, "content": text, "create_time": message.create_time}


def _current_branch(conversation: _Conversation) -> list[tuple[str, _Node]]:
    nodes = conversation.mapping
    node_id = conversation.current_node
    if node_id not in nodes:
        parents = {node.parent for node in nodes.values()}
        node_id = next((leaf for leaf in reversed(nodes) if leaf not in parents), None)
    branch: dict[str, _Node] = {}
    while node_id in nodes:
        if node_id in branch:
            raise Unreadable("the conversation's messages form a loop")
        branch[node_id] = nodes[node_id]
        node_id = nodes[node_id].parent
    return list(reversed(branch.items()))
