"""Reads and appends for adapters, which need a whole session on every turn and create it on the first write."""

import threading
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any, Generic, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from afterturn.client import BlockingClient, Client, paths
from afterturn.client.types import Item
from afterturn.errors import AlreadyExists, NotFound

T = TypeVar("T")
AnyClient = Client | BlockingClient

_CACHE_BYTES = 64 * 2**20
_BYTES_BESIDE_DATA = 300


class _Copy(NamedTuple):
    records: tuple[Any, ...]
    last: Item
    size: int


# Kept with the client, because applications make a new adapter for every request.
_copies: WeakKeyDictionary[Client, LRUCache[object, _Copy]] = WeakKeyDictionary()
_copies_lock = threading.Lock()


def async_client(client: AnyClient) -> Client:
    return client.async_client if isinstance(client, BlockingClient) else client


def unparsed(item: Item) -> Item:
    return item


class SessionLog(Generic[T]):
    """The sessions of one store. `parse` runs once an item; what it returns is shared, and must not be changed."""

    def __init__(self, client: AnyClient, store: str, parse: Callable[[Item], T]) -> None:
        self.client = async_client(client)
        self.store = paths.session_store(store)
        self._parse = parse
        with _copies_lock:
            self._copies = _copies.setdefault(self.client, LRUCache(_CACHE_BYTES, lambda copy: copy.size))

    async def read(self, session_id: str) -> Sequence[T]:
        """All the session's items as they are now, of which only the new ones are fetched. Empty if it is missing."""
        key = (self.store, session_id, self._parse)
        with _copies_lock:
            copy = self._copies.get(key)
        try:
            copy = await self._refresh(session_id, copy)
        except NotFound:
            copy = None
        with _copies_lock:
            self._copies.pop(key, None)
            if copy and copy.size <= _CACHE_BYTES:
                self._copies[key] = copy
        return copy.records if copy else ()

    async def _refresh(self, session_id: str, copy: _Copy | None) -> _Copy | None:
        start = copy.last.item_id if copy else None
        items = [item async for item in self.client.list_items(self.store, session_id, start_item_id=start)]
        records, size = (copy.records, copy.size) if copy else ((), 0)
        # Items leave only from the end. While the last one we know is there, so is everything before it.
        if copy and items[:1] != [copy.last]:
            return await self._refresh(session_id, None)
        if not (new := items[1:] if copy else items):
            return copy
        size += sum(len(item.raw) + _BYTES_BESIDE_DATA for item in new)
        return _Copy((*records, *map(self._parse, new)), new[-1], size)

    async def create(
        self,
        session_id: str,
        actor_id: str,
        metadata: dict[str, str] | None = None,
        parent_session_id: str | None = None,
    ) -> None:
        with suppress(AlreadyExists):
            await self.client.create_session(
                self.store, session_id, actor_id=actor_id, metadata=metadata, parent_session_id=parent_session_id
            )

    async def append(self, session_id: str, items: Sequence[Any], create: Callable[[], Awaitable[None]]) -> None:
        """Calls `create` first if the session turns out to be missing."""
        if not items:
            return
        try:
            await self.client.append(self.store, session_id, items)
        except NotFound:
            await create()
            await self.client.append(self.store, session_id, items)

    async def delete(self, session_id: str) -> None:
        with _copies_lock:
            self._copies.pop((self.store, session_id, self._parse), None)
        with suppress(NotFound):
            await self.client.delete_session(self.store, session_id, force=True)
