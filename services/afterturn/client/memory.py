"""Calls on memory stores, entries and their history."""

from collections.abc import AsyncIterator

from afterturn.client import paths
from afterturn.client.calls import Calls, Empty, given, page_of
from afterturn.client.types import Actor, Change, Entry, MemoryStore, Proposal, SearchResult

_WITHOUT_CONTENT = "MANAGED_MEMORY_ENTRY_VIEW_BASIC"


class MemoryCalls(Calls):
    async def create_memory_store(
        self,
        store_id: str,
        *,
        display_name: str | None = None,
        description: str | None = None,
        metadata: dict[str, str] | None = None,
    ) -> MemoryStore:
        body = {"display_name": display_name, "description": description, "metadata": metadata}
        store_id = store_id.removeprefix("memory-stores/")
        return await self._call("POST", "memory-stores", MemoryStore, body, query={"managed_memory_store_id": store_id})

    async def get_memory_store(self, store: str) -> MemoryStore:
        return await self._call("GET", paths.memory_store(store), MemoryStore)

    def list_memory_stores(self, *, limit: int | None = None) -> AsyncIterator[MemoryStore]:
        return self._list("memory-stores", "managed_memory_stores", MemoryStore, limit)

    async def update_memory_store(
        self,
        store: str,
        *,
        display_name: str | None = None,
        description: str | None = None,
        metadata: dict[str, str] | None = None,
    ) -> MemoryStore:
        path = paths.memory_store(store)
        return await self._update(
            path, MemoryStore, display_name=display_name, description=description, metadata=metadata
        )

    async def delete_memory_store(self, store: str) -> None:
        await self._call("DELETE", paths.memory_store(store), Empty)

    def list_memory_actors(
        self, store: str, *, id_contains: str | None = None, show_past: bool = False, limit: int | None = None
    ) -> AsyncIterator[Actor]:
        """Those with entries. `show_past` adds those who have only superseded or expired facts."""
        query = {"id_contains": id_contains, "show_past": "true" if show_past else None}
        return self._list(f"{paths.memory_store(store)}/actors", "actors", Actor, limit, query)

    async def erase_memory(self, store: str, actor_id: str) -> None:
        """Removes the actor's entries and their history for good."""
        await self._call("POST", f"{paths.memory_store(store)}/actors:erase", Empty, {"actor_id": actor_id})

    async def create_entry(
        self,
        store: str,
        path: str,
        content: str = "",
        *,
        actor_id: str,
        description: str | None = None,
        session_id: str | None = None,
        pinned: bool | None = None,
        source_type: str | None = None,
        entry_id: str | None = None,
    ) -> Entry:
        body = {"actor_id": actor_id, "path": path, "content": content, "description": description}
        options = {"session_id": session_id, "pinned": pinned, "source_type": source_type}
        entries = f"{paths.memory_store(store)}/entries"
        return await self._call("POST", entries, Entry, body | options, query={"managed_memory_entry_id": entry_id})

    async def put_entry(
        self,
        store: str,
        path: str,
        content: str,
        *,
        actor_id: str,
        append: bool = False,
        description: str | None = None,
        session_id: str | None = None,
        pinned: bool | None = None,
    ) -> Entry:
        """Creates the entry or replaces its content; with `append`, adds lines to it. Either is atomic."""
        entry = {"actor_id": actor_id, "path": path, "content": content, "description": description}
        body = {"entry": given({**entry, "session_id": session_id, "pinned": pinned}), "append": append}
        return await self._call("POST", f"{paths.memory_store(store)}/entries:put", Entry, body)

    async def get_entry(self, name: str) -> Entry:
        return await self._call("GET", paths.entry(name), Entry)

    def list_entries(
        self,
        store: str,
        *,
        actor_id: str,
        path: str | None = None,
        path_prefix: str | None = None,
        session_id: str | None = None,
        with_content: bool = True,
        limit: int | None = None,
    ) -> AsyncIterator[Entry]:
        query = {"actor_id": actor_id, "path": path, "path_prefix": path_prefix, "session_id": session_id}
        query["view"] = None if with_content else _WITHOUT_CONTENT
        return self._list(f"{paths.memory_store(store)}/entries", "managed_memory_entries", Entry, limit, query)

    async def update_entry(
        self,
        name: str,
        *,
        content: str | None = None,
        description: str | None = None,
        pinned: bool | None = None,
        etag: str | None = None,
    ) -> Entry:
        """With `etag`, raises Aborted if the entry has changed since it was read."""
        return await self._update(
            paths.entry(name), Entry, etag, content=content, description=description, pinned=pinned
        )

    async def delete_entry(self, name: str, *, etag: str | None = None) -> None:
        await self._call("DELETE", paths.entry(name), Empty, query={"etag": etag})

    async def search(
        self,
        store: str,
        query: str,
        *,
        actor_id: str,
        limit: int = 10,
        path_prefix: str | None = None,
        session_id: str | None = None,
    ) -> list[SearchResult]:
        """The actor's entries that bear on the query, best first."""
        body = {"actor_id": actor_id, "query": query, "path_prefix": path_prefix, "session_id": session_id}
        path, answer = f"{paths.memory_store(store)}/entries:search", page_of("results", SearchResult)
        return list((await self._call("POST", path, answer, {**body, "page_size": limit}, repeatable=True)).elements)

    def list_changes(
        self,
        store: str,
        *,
        actor_id: str | None = None,
        path: str | None = None,
        path_prefix: str | None = None,
        entry_id: str | None = None,
        source_type: str | None = None,
        limit: int | None = None,
    ) -> AsyncIterator[Change]:
        """Newest first, without their `entries`."""
        query = {"actor_id": actor_id, "path": path, "path_prefix": path_prefix}
        query |= {"memory_entry_id": entry_id, "source_type": source_type}
        return self._list(f"{paths.memory_store(store)}/changes", "memory_changes", Change, limit, query)

    def list_proposals(self, store: str, *, actor_id: str, limit: int | None = None) -> AsyncIterator[Proposal]:
        """What dry runs propose for the actor, and the facts that runs rejected."""
        return self._list(
            f"{paths.memory_store(store)}/proposals", "proposals", Proposal, limit, {"actor_id": actor_id}
        )

    async def get_change(self, name: str) -> Change:
        return await self._call("GET", _change(name), Change)

    async def revert_change(self, name: str) -> Change:
        """Undoes a change with a new one, which it returns."""
        return await self._call("POST", f"{_change(name)}:revert", Change, {})


def _change(name: str) -> str:
    return paths.resource(name, "memory-stores", "changes")
