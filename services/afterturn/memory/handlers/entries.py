"""Entries."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from uuid import uuid4

from google.protobuf.empty_pb2 import Empty

from afterturn.access.call import Call
from afterturn.access.stores import Store, StoreCatalog
from afterturn.db.database import Database
from afterturn.errors import NotFound
from afterturn.memory import paths, writes
from afterturn.memory.entry import Entry, check_etag
from afterturn.memory.messages import View, entry_message
from afterturn.memory.queries import entries
from afterturn.memory.queries.actors import LockedActor
from afterturn.rpc import masks, names
from afterturn.rpc.paging import Page
from afterturn.v1 import memory_pb2 as pb
from afterturn.v1.access_pb2 import READ, WRITE, PermissionLevel


class EntryHandlers:
    def __init__(self, db: Database, stores: StoreCatalog) -> None:
        self._db = db
        self._stores = stores

    async def CreateEntry(self, request: pb.CreateEntryRequest, call: Call) -> pb.ManagedMemoryEntry:
        store = await self._stores.open(request.parent, call.principal, WRITE)
        given = request.managed_memory_entry
        async with writes.locked(self._db, store, given.actor_id) as actor:
            entry = Entry.new(request.managed_memory_entry_id or str(uuid4()), given, actor.now)
            await _put(actor, None, entry)
        return entry_message(store, entry)

    async def GetEntry(self, request: pb.GetEntryRequest, call: Call) -> pb.ManagedMemoryEntry:
        view = View(request)
        store, entry_id = await open_child(self._stores, request.name, "entries", call, READ)
        if (entry := await entries.get(self._db, store, entry_id)) and call.sees_memory_of(entry.actor_id):
            return view.show(store, entry)
        raise missing_entry(request.name)

    async def ListEntries(self, request: pb.ListEntriesRequest, call: Call) -> pb.ListEntriesResponse:
        view = View(request)
        paths.check_filter(request.path_prefix, request.path)
        store = await self._stores.open(request.parent, call.principal, READ)
        actor_id, path, prefix = request.actor_id, request.path, request.path_prefix
        session_id = "" if path else request.session_id
        page = Page(request, ("entries", store.uid, actor_id, path, prefix, session_id), entries.FIRST_KEY)
        listed = await entries.page(
            self._db,
            store,
            actor_id,
            page,
            path=path,
            path_prefix=prefix,
            session_id=session_id,
            content=view.has_content,
        )
        shown = page.fill(listed, lambda entry: view.show(store, entry), entries.page_key)
        return pb.ListEntriesResponse(managed_memory_entries=shown, next_page_token=page.next_token)

    async def UpdateEntry(self, request: pb.UpdateEntryRequest, call: Call) -> pb.ManagedMemoryEntry:
        given = request.managed_memory_entry
        fields = {leaf: getattr(given, leaf) for leaf in masks.resolve(request.update_mask, given)}
        async with self._editing(given.name, given.etag, call) as (actor, before):
            after = before.revised(actor.now, **fields)
            await _put(actor, before, after)
        return entry_message(actor.store, after)

    async def DeleteEntry(self, request: pb.DeleteEntryRequest, call: Call) -> Empty:
        async with self._editing(request.name, request.etag, call) as (actor, before):
            revision = await writes.begin(actor, [before])
            await writes.write(actor, revision, partial(revision.delete, before.entry_id))
        return Empty()

    async def PutEntry(self, request: pb.PutEntryRequest, call: Call) -> pb.ManagedMemoryEntry:
        store = await self._stores.open(request.parent, call.principal, WRITE)
        given = request.entry
        async with writes.locked(self._db, store, given.actor_id) as actor:
            before = await entries.at_path(actor, given.path, given.session_id)
            check_etag(before.etag if before else "", given.etag)
            if before:
                after = before.revised(
                    actor.now,
                    content=before.content_followed_by(given.content) if request.append else given.content,
                    description=given.description or before.description,
                    pinned=given.pinned if given.HasField("pinned") else before.pinned,
                )
            else:
                after = Entry.new(str(uuid4()), given, actor.now)
            await _put(actor, before, after, appended=request.append)
        return entry_message(store, after)

    @asynccontextmanager
    async def _editing(self, name: str, etag: str, call: Call) -> AsyncIterator[tuple[LockedActor, Entry]]:
        store, entry_id = await open_child(self._stores, name, "entries", call, WRITE)
        found = await entries.actor_and_etag(self._db, store, entry_id)
        if not (found and call.sees_memory_of(found["actor_id"], WRITE)):
            raise missing_entry(name)
        async with writes.locked(self._db, store, found["actor_id"]) as actor:
            if not (stored := await entries.with_ids(actor, {entry_id})):
                raise missing_entry(name)
            check_etag(stored[0].etag, etag)
            yield actor, stored[0]


async def open_child(
    stores: StoreCatalog, name: str, collection: str, call: Call, permission: "PermissionLevel.V"
) -> tuple[Store, str]:
    """The store that holds an entry, a fact or a change, and the last segment of its name."""
    store_id, child_id = names.parse(name, names.MEMORY_STORES, collection)
    return await stores.open(f"{names.MEMORY_STORES}/{store_id}", call.principal, permission), child_id


def missing_entry(name: str) -> NotFound:
    return NotFound(f"{name} does not exist. If it was deleted, the store's changes still hold it.")


async def _put(actor: LockedActor, before: Entry | None, after: Entry, *, appended: bool = False) -> None:
    old_content = before.content if before else ""
    only_the_end = appended or after.content == old_content
    last_lines = writes.LINES_FOR_AN_APPEND if only_the_end else None
    revision = await writes.begin(actor, [before] if before else [], last_lines=last_lines)
    await writes.write(actor, revision, partial(revision.put, after), len(after.content) - len(old_content))
