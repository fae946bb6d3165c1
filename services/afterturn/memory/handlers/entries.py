"""Entries and their facts."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from uuid import uuid4

from google.protobuf.empty_pb2 import Empty

from afterturn.access.call import Call
from afterturn.access.stores import Store, StoreCatalog
from afterturn.db.database import Database
from afterturn.errors import NotFound
from afterturn.formats import fact_lines
from afterturn.memory import paths, writes
from afterturn.memory.entry import Edit, Entry, check_etag
from afterturn.memory.messages import View, entry_message, fact_message
from afterturn.memory.queries import entries
from afterturn.memory.queries.actors import LockedActor
from afterturn.rpc import masks, names
from afterturn.rpc.paging import Page
from afterturn.v1 import memory_pb2 as pb
from afterturn.v1.access_pb2 import READ, WRITE, PermissionLevel

_FACTS_PER_PAGE = 10_000


class EntryHandlers:
    def __init__(self, db: Database, stores: StoreCatalog) -> None:
        self._db = db
        self._stores = stores

    async def CreateEntry(self, request: pb.CreateEntryRequest, call: Call) -> pb.ManagedMemoryEntry:
        store = await self._stores.open(request.parent, call.principal, WRITE)
        given = request.managed_memory_entry
        async with writes.locked(self._db, store, given.actor_id) as actor:
            entry = Entry.new(request.managed_memory_entry_id or str(uuid4()), given, actor.now)
            await writes.write(actor, Edit(None, entry))
        return entry_message(store, entry)

    async def GetEntry(self, request: pb.GetEntryRequest, call: Call) -> pb.ManagedMemoryEntry:
        return View(request).show(*await self._read(request.name, call))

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
            await writes.write(actor, Edit(before, after))
        return entry_message(actor.store, after)

    async def DeleteEntry(self, request: pb.DeleteEntryRequest, call: Call) -> Empty:
        async with self._editing(request.name, request.etag, call) as (actor, before):
            await writes.write(actor, Edit(before, None))
        return Empty()

    async def PutEntry(self, request: pb.PutEntryRequest, call: Call) -> pb.ManagedMemoryEntry:
        store = await self._stores.open(request.parent, call.principal, WRITE)
        given = request.entry
        async with writes.locked(self._db, store, given.actor_id) as actor:
            before = await entries.at_path(actor, given.path, given.session_id)
            check_etag(before, given.etag)
            if before:
                after = before.revised(
                    actor.now,
                    content=before.content_followed_by(given.content) if request.append else given.content,
                    description=given.description or before.description,
                    pinned=given.pinned if given.HasField("pinned") else before.pinned,
                )
            else:
                after = Entry.new(str(uuid4()), given, actor.now)
            await writes.write(actor, Edit(before, after))
        return entry_message(store, after)

    async def ListFacts(self, request: pb.ListFactsRequest, call: Call) -> pb.ListFactsResponse:
        _, entry = await self._read(request.parent, call)
        page = Page(request, ("facts", entry.etag), (0,), default=_FACTS_PER_PAGE, maximum=_FACTS_PER_PAGE)
        (start,) = page.after
        texts = fact_lines.facts(entry.content)
        facts = page.fill(
            range(len(texts))[start : start + page.limit],
            lambda index: fact_message(texts[index], entry.sources.get(texts[index], [])),
            lambda index: (index + 1,),
        )
        return pb.ListFactsResponse(facts=facts, next_page_token=page.next_token)

    async def _open(self, name: str, call: Call, permission: "PermissionLevel.V") -> tuple[Store, str]:
        store_id, entry_id = names.parse(name, names.MEMORY_STORES, "entries")
        return await self._stores.open(f"{names.MEMORY_STORES}/{store_id}", call.principal, permission), entry_id

    async def _read(self, name: str, call: Call) -> tuple[Store, Entry]:
        store, entry_id = await self._open(name, call, READ)
        if entry := await entries.get(self._db, store, entry_id):
            return store, entry
        raise _missing(name)

    @asynccontextmanager
    async def _editing(self, name: str, etag: str, call: Call) -> AsyncIterator[tuple[LockedActor, Entry]]:
        store, entry_id = await self._open(name, call, WRITE)
        actor_id = await entries.actor_of(self._db, store, entry_id)
        if not actor_id:
            raise _missing(name)
        async with writes.locked(self._db, store, actor_id) as actor:
            entry = (await entries.with_ids(actor, {entry_id})).get(entry_id)
            if not entry:
                raise _missing(name)
            check_etag(entry, etag)
            yield actor, entry


def _missing(name: str) -> NotFound:
    return NotFound(f"{name} does not exist. If it was deleted, the store's changes still hold it.")
