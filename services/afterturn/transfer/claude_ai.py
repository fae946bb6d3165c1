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

    def as_text(self) -> str:
        # Where there are blocks, `text` also holds the reasoning, and a placeholder for each tool call.
        texts = [block.text for block in self.content if block.type == "text"] if self.content else [self.text]
        return "\n".join(text for text in texts if text)


class _Conversation(BaseModel):
    chat_messages: list[_Message]


def messages(conversation: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for message in _last_branch(_Conversation.model_validate(conversation).chat_messages):
        if text := message.as_text():
            role = "user" if message.sender.lower() == "human" else message.sender
            yield {"id": message.uuid, "role": role, "content": text, "create_time": message.created_at}


def _last_branch(written: list[_Message]) -> list[_Message]:
    """An edit or a retry leaves other branches behind. A message with no known parent follows the one before it."""
    parents = {message.uuid for message in written} | {message.parent_message_uuid for message in written[:1]}
    branch: list[_Message] = []
    for message in reversed(written):
        wanted = branch[-1].parent_message_uuid if branch else None
        if wanted in (None, message.uuid) or wanted not in parents:
            branch.append(message)
    return branch[::-1]
