"""Turns a conversation of a Claude.ai data export into plain chat messages."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel


class _Block(BaseModel):
    type: str
    text: str | None = None


class _Message(BaseModel):
    uuid: str | None = None
    parent_message_uuid: str | None = None
    sender: str
    text: str | None = None
    content: list[_Block] | None = None
    created_at: float | str | None = None

    @property
    def role(self) -> str:
        return "user" if self.sender.strip().lower() == "human" else self.sender

    def as_text(self) -> str:
        written = "\n".join(block.text for block in self.content or () if block.type == "text" and block.text)
        # Beside blocks, the assistant's `text` also holds its reasoning, and a placeholder for each tool call.
        return written if written or (self.content and self.role != "user") else self.text or ""


class _Conversation(BaseModel):
    chat_messages: list[_Message]


def messages(conversation: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for message in _last_branch(_Conversation.model_validate(conversation).chat_messages):
        if text := message.as_text():
            yield {"id": message.uuid, "role": message.role, "content": text, "create_time": message.created_at}


def _last_branch(written: list[_Message]) -> list[_Message]:
    """An edit or a retry leaves other branches behind. A message with no known parent follows the one before it."""
    parents = {message.uuid for message in written} | {message.parent_message_uuid for message in written[:1]}
    branch: list[_Message] = []
    for message in reversed(written):
        wanted = branch[-1].parent_message_uuid if branch else None
        if wanted in (None, message.uuid) or wanted not in parents:
            branch.append(message)
    return branch[::-1]
