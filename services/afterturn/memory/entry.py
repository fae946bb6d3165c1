"""An entry as the service holds it."""

import secrets
from collections.abc import Iterable
from datetime import datetime
from typing import Any, Self

from msgspec import Struct, structs

from afterturn.errors import Aborted, InvalidArgument
from afterturn.v1.memory_pb2 import (
    MANAGED_MEMORY_ENTRY_SOURCE_TYPE_AGENT,
    MANAGED_MEMORY_ENTRY_SOURCE_TYPE_DREAMER,
    ManagedMemoryEntry,
)

AGENT = MANAGED_MEMORY_ENTRY_SOURCE_TYPE_AGENT
DREAMER = MANAGED_MEMORY_ENTRY_SOURCE_TYPE_DREAMER
MAX_CONTENT_BYTES = 1 << 20


class Entry(Struct, frozen=True, kw_only=True):
    entry_id: str
    actor_id: str
    path: str
    session_id: str
    # Stored as lines, and put together when it is read.
    content: str = ""
    description: str
    pinned: bool
    source_type: int
    etag: str
    create_time: datetime
    update_time: datetime

    @classmethod
    def new(cls, entry_id: str, given: ManagedMemoryEntry, now: datetime) -> Self:
        return cls(
            entry_id=entry_id,
            actor_id=given.actor_id,
            path=given.path,
            session_id=given.session_id,
            content=given.content,
            description=given.description,
            pinned=given.pinned,
            source_type=given.source_type or AGENT,
            etag=new_etag(),
            create_time=now,
            update_time=now,
        )

    @property
    def place(self) -> tuple[str, str]:
        return self.session_id, self.path

    def revised(self, now: datetime, **fields: Any) -> Self:
        entry = structs.replace(self, **fields, etag=new_etag(), update_time=now)
        if len(entry.content.encode()) > MAX_CONTENT_BYTES:
            raise InvalidArgument("content would pass the limit of 1 MiB. Continue in another entry.")
        return entry

    def content_followed_by(self, lines: str) -> str:
        if not (self.content and lines):
            return self.content or lines
        return self.content.rstrip("\r\n") + "\n" + lines.lstrip("\r\n")


class Edit(Struct, frozen=True):
    """What a change does to one entry."""

    before: Entry | None
    after: Entry | None

    @property
    def entry(self) -> Entry:
        entry = self.after or self.before
        assert entry
        return entry

    def without_contents(self) -> "Edit":
        return Edit(*(side and structs.replace(side, content="") for side in (self.before, self.after)))


def count_edits(edits: Iterable[Edit]) -> tuple[int, int, int]:
    """How many entries they add, update and delete."""
    sides = [(bool(edit.before), bool(edit.after)) for edit in edits]
    return sides.count((False, True)), sides.count((True, True)), sides.count((True, False))


def edits_between(before: dict[str, Entry], after: dict[str, Entry]) -> list[Edit]:
    """The edits that turn one set of entries, by id, into another."""
    edits = (Edit(before.get(entry_id), after.get(entry_id)) for entry_id in before | after)
    return [edit for edit in edits if edit.before != edit.after]


def check_etag(current: str, given: str, kind: str = "entry") -> None:
    if given not in ("", current):
        raise Aborted(f"etag is stale: the {kind} has changed. Read it again and repeat the write.")


def new_etag() -> str:
    # Random, so that an entry deleted and made again under its id never matches an old one.
    return secrets.token_hex(8)
