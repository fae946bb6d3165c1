"""Transcript entries of the Claude Agent SDK and Claude Code."""

import re
from dataclasses import replace

from afterturn.transcripts.frameworks.content import ROLES, read_content
from afterturn.transcripts.message import Item, Kind, Message

_SILENT_TYPES = (
    "summary",
    "system",
    "result",
    "progress",
    "attachment",
    "file-history-snapshot",
    "queue-operation",
    "custom-title",
    "ai-title",
    "last-prompt",
    "permission-mode",
    "tag",
)
_NOT_TYPED = ("isMeta", "isSidechain", "isCompactSummary", "parent_tool_use_id")
# The harness puts reminders, commands and their output into the user's turn, in tags such as <system-reminder>.
_INJECTED = re.compile(
    r"<((?:system|command|local-command|bash|task|teammate|user-prompt|ide)[-_][\w-]+)[^<>]*>.*?(?:</\1>|\Z)"
    r"|\[Request interrupted by user[^\]\n]{0,80}\]|\ACaveat: The messages below were generated[^\n]*",
    re.DOTALL,
)


def read(item: Item) -> list[Message] | None:
    match item:
        case {"type": "user" | "assistant" as role, "message": {"content": content}}:
            injected = role == "user" and any(item.get(flag) for flag in _NOT_TYPED)
            # A fork copies entries under new ids.
            uuid = (item.get("forkedFrom") or {}).get("messageUuid") or item.get("uuid")
            messages = read_content(Kind.SYSTEM if injected else ROLES[role], content, uuid)
            return [part for message in messages for part in _set_injected_apart(message)]
        case {"type": str(kind)} if kind in _SILENT_TYPES:
            return []
    return None


def _set_injected_apart(message: Message) -> list[Message]:
    if message.kind is not Kind.USER:
        return [message]
    parts = [Message(Kind.SYSTEM, match[0]) for match in _INJECTED.finditer(message.text)]
    typed = _INJECTED.sub("\n", message.text).strip()
    return [*parts, replace(message, text=typed)] if typed else parts
