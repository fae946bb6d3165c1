"""Entries, facts and changes as the API returns them."""

from typing import Protocol

from google.protobuf.field_mask_pb2 import FieldMask
from msgspec import structs

from afterturn.access.stores import Store
from afterturn.errors import InvalidArgument
from afterturn.memory.change import FACT_CHARS_SHOWN, Change
from afterturn.memory.entry import Entry
from afterturn.memory.fact import Fact, FactEvent, State
from afterturn.rpc.times import to_timestamp
from afterturn.v1.memory_ledger_pb2 import LedgerFact, LedgerSource
from afterturn.v1.memory_pb2 import (
    MANAGED_MEMORY_ENTRY_VIEW_BASIC,
    EntryChange,
    FactChange,
    FactSource,
    ManagedMemoryEntry,
    ManagedMemoryEntrySourceType,
    ManagedMemoryEntryView,
    MemoryChange,
    MemoryFact,
)

_FIELDS = {
    spelling: field.name for field in ManagedMemoryEntry.DESCRIPTOR.fields for spelling in (field.name, field.json_name)
}
_ALWAYS_READ = {"name", "actor_id", "path"}


class ViewRequest(Protocol):
    view: "ManagedMemoryEntryView.ValueType"

    @property
    def read_mask(self) -> FieldMask: ...


class View:
    """The fields of an entry that a read asks for."""

    def __init__(self, request: ViewRequest) -> None:
        paths = set(request.read_mask.paths)
        if unknown := paths - {*_FIELDS, "*"}:
            allowed = ", ".join(sorted(set(_FIELDS.values())))
            raise InvalidArgument(f"read_mask has {min(unknown)[:100]!r}, which is unknown. Use: {allowed}.")
        self._hidden: set[str] = set()
        if paths and "*" not in paths:
            self._hidden = set(_FIELDS.values()) - _ALWAYS_READ - {_FIELDS[path] for path in paths}
        if request.view == MANAGED_MEMORY_ENTRY_VIEW_BASIC:
            self._hidden.add("content")

    @property
    def has_content(self) -> bool:
        return "content" not in self._hidden

    def show(self, store: Store, entry: Entry) -> ManagedMemoryEntry:
        message = entry_message(store, entry)
        for field in self._hidden:
            message.ClearField(field)  # type: ignore[arg-type]
        return message


def entry_name(store: Store, entry_id: str) -> str:
    return f"{store.name}/entries/{entry_id}"


def entry_message(store: Store, entry: Entry) -> ManagedMemoryEntry:
    return ManagedMemoryEntry(
        name=entry_name(store, entry.entry_id),
        actor_id=entry.actor_id,
        path=entry.path,
        session_id=entry.session_id,
        content=entry.content,
        description=entry.description,
        source_type=ManagedMemoryEntrySourceType.ValueType(entry.source_type),
        create_time=to_timestamp(entry.create_time),
        update_time=to_timestamp(entry.update_time),
        etag=entry.etag,
        pinned=entry.pinned or None,
    )


def fact_name(store: Store, fact_id: str | None) -> str:
    return f"{store.name}/facts/{fact_id}" if fact_id else ""


def fact_message(store: Store, actor_id: str, fact: Fact) -> MemoryFact:
    return MemoryFact(
        name=fact_name(store, fact.id),
        actor_id=actor_id,
        entry=entry_name(store, fact.entry_id) if fact.entry_id else "",
        path=fact.path,
        text=fact.text,
        sources=[
            FactSource(
                session=source.session,
                item_id=source.item_id,
                quote=source.quote,
                event_time=to_timestamp(source.event_time),
                role=source.role,
            )
            for source in fact.sources
        ],
        stated_time=to_timestamp(fact.stated_time),
        state=MemoryFact.State.Value(fact.state),
        superseded_by=fact_name(store, fact.successor_id),
        end_time=to_timestamp(fact.end_time),
        expire_time=to_timestamp(fact.expire_time),
        etag=fact.etag,
        standing=fact.standing,
    )


def ledger_fact(fact: Fact) -> LedgerFact:
    return LedgerFact(
        id=fact.id,
        text=fact.text,
        sources=[LedgerSource(**structs.asdict(source)) for source in fact.sources],
        last_stated_time=to_timestamp(fact.last_stated_time),
        expire_time=to_timestamp(fact.expire_time),
        standing=fact.standing,
    )


def change_message(store: Store, change: Change) -> MemoryChange:
    return MemoryChange(
        name=change_name(store, change.uid),
        actor_id=change.actor_id,
        source_type=ManagedMemoryEntrySourceType.ValueType(change.source_type),
        run=change.run,
        create_time=to_timestamp(change.create_time),
        entries_added=change.entries_added,
        entries_updated=change.entries_updated,
        entries_deleted=change.entries_deleted,
        entries=[
            EntryChange(
                path=edit.entry.path,
                before=entry_message(store, edit.before) if edit.before else None,
                after=entry_message(store, edit.after) if edit.after else None,
            )
            for edit in change.edits
        ],
        reverts=change_name(store, change.reverts),
        reverted=change.reverted,
        paths=change.paths,
        facts=[
            FactChange(
                fact=fact_name(store, event.fact_id),
                action=_action(event),
                path=event.after.path,
                text=event.after.text[:FACT_CHARS_SHOWN],
            )
            for event in change.events
        ],
    )


def _action(event: FactEvent) -> "FactChange.Action.V":
    before, after = event.before, event.after
    if before and before.state == after.state:
        return FactChange.UPDATED if before.entry_id == after.entry_id else FactChange.MOVED
    return FactChange.ADDED if after.state is State.CURRENT else FactChange.Action.Value(after.state)


def change_name(store: Store, uid: int | None) -> str:
    return f"{store.name}/changes/{uid}" if uid else ""
