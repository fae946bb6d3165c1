"""Transcript entries of the Claude Agent SDK and Claude Code."""

import re
from dataclasses import replace

from afterturn.transcripts.frameworks.content import read_content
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
    r"<((?:system|command|local-command|bash|task|teammate|user-prompt|ide)[-_][\w-]++)[^<>]*+>.*?(?:</\1>|\Z)"
    r"|\[Request interrupted by user[^\]\n]{0,80}\]|\ACaveat: The messages below were generated[^\n]*",
    re.DOTALL,
)


def read(item: Item) -> list[Message] | None:
    match item:
        case {"type": "user" | "assistant" as role, "message": {"content": content}}:
            return _read_entry(item, Kind.ASSISTANT if role == "assistant" else _speaker(item), content)
        case {"type": "attachment", "attachment": {"type": "queued_command", "prompt": prompt} as queued}:
            # What arrives while Claude is working has no entry of the type `user`.
            is_prompt = queued.get("commandMode", "prompt") == "prompt"
            return _read_entry(item, _speaker(item, queued) if is_prompt else Kind.SYSTEM, prompt)
        case {"type": str(kind)} if kind in _SILENT_TYPES:
            return []
    return None


def _speaker(*records: Item) -> Kind:
    """Other agents, channels and schedules also write in the user's turn. Older entries have no `origin`."""
    for record in records:
        if any(record.get(flag) for flag in _NOT_TYPED) or (record.get("origin") or {}).get("kind", "human") != "human":
            return Kind.SYSTEM
    return Kind.USER


def _read_entry(entry: Item, kind: Kind, content: object) -> list[Message]:
    # A fork copies entries under new ids.
    uuid = (entry.get("forkedFrom") or {}).get("messageUuid") or entry.get("uuid")
    return [part for message in read_content(kind, content, uuid) for part in _set_injected_apart(message)]


def _set_injected_apart(message: Message) -> list[Message]:
    if message.kind is not Kind.USER or message.marker:
        return [message]
    parts = [Message(Kind.SYSTEM, match[0]) for match in _INJECTED.finditer(message.text)]
    typed = _INJECTED.sub("\n", message.text).strip()
    return [*parts, replace(message, text=typed)] if typed else parts
