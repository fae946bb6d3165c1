"""An entry as the service holds it, and how a write changes one."""

import secrets
from collections.abc import Iterable
from datetime import datetime
from typing import Any, Self

from msgspec import Struct, structs

from afterturn.errors import Aborted, InvalidArgument
from afterturn.formats import fact_lines
from afterturn.v1.memory_pb2 import (
    MANAGED_MEMORY_ENTRY_SOURCE_TYPE_AGENT,
    MANAGED_MEMORY_ENTRY_SOURCE_TYPE_DREAMER,
    ManagedMemoryEntry,
)

AGENT = MANAGED_MEMORY_ENTRY_SOURCE_TYPE_AGENT
DREAMER = MANAGED_MEMORY_ENTRY_SOURCE_TYPE_DREAMER
MAX_CONTENT_BYTES = 1 << 20


class Source(Struct, frozen=True):
    session: str
    item_id: str
    quote: str
    event_time: datetime
    fingerprint: bytes


Sources = dict[str, list[Source]]
"""By the text of the fact that they support."""


class Entry(Struct, frozen=True, kw_only=True):
    entry_id: str
    actor_id: str
    path: str
    session_id: str
    content: str
    description: str
    pinned: bool
    source_type: int
    etag: str
    sources: Sources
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
            etag=_new_etag(),
            sources={},
            create_time=now,
            update_time=now,
        )

    def revised(self, now: datetime, **fields: Any) -> Self:
        """The entry after a write. A fact that is gone takes its sources with it."""
        entry = structs.replace(self, **fields, etag=_new_etag(), update_time=now)
        if len(entry.content.encode()) > MAX_CONTENT_BYTES:
            raise InvalidArgument("content would pass the limit of 1 MiB. Continue in another entry.")
        return entry.with_sources({})

    def with_sources(self, more: Sources) -> Self:
        """The same version of the entry, with these sources added to the facts that it holds."""
        if not (self.sources or more):
            return self
        merged = {
            fact: _distinct([*self.sources.get(fact, ()), *more.get(fact, ())])
            for fact in fact_lines.facts(self.content)
        }
        return structs.replace(self, sources={fact: sources for fact, sources in merged.items() if sources})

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

    def removed_sources(self) -> set[bytes]:
        """The fingerprints behind the facts that this edit takes away."""
        had, has = (side.sources if side else {} for side in (self.before, self.after))
        return {source.fingerprint for fact in had.keys() - has.keys() for source in had[fact]}


def count_edits(edits: Iterable[Edit]) -> tuple[int, int, int]:
    """How many entries they add, update and delete."""
    sides = [(bool(edit.before), bool(edit.after)) for edit in edits]
    return sides.count((False, True)), sides.count((True, True)), sides.count((True, False))


def net_edits(before: dict[str, Entry], after: dict[str, Entry]) -> list[Edit]:
    """The edits that turn one set of entries, by id, into another."""
    edits = (Edit(before.get(entry_id), after.get(entry_id)) for entry_id in before | after)
    return [edit for edit in edits if edit.before != edit.after]


def check_etag(entry: Entry | None, etag: str) -> None:
    if etag and (entry is None or entry.etag != etag):
        raise Aborted("etag is stale: the entry has changed. Read it again and repeat the write.")


def _new_etag() -> str:
    # Random, so that an entry deleted and made again under its id never matches an old one.
    return secrets.token_hex(8)


def _distinct(sources: list[Source]) -> list[Source]:
    first: dict[bytes, Source] = {}
    for source in sources:
        first.setdefault(source.fingerprint, source)
    return list(first.values())
