"""Reads and appends for adapters, which need a whole session on every turn and create it on the first write."""

import threading
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any, Generic, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from cachetools import LRUCache
from msgspec.structs import replace

from afterturn.client import BlockingClient, Client, paths
from afterturn.client.types import Item, ItemHeader, SessionRead
from afterturn.errors import AlreadyExists, InvalidArgument, NotFound

T = TypeVar("T")
AnyClient = Client | BlockingClient

_CACHE_BYTES = 64 * 2**20
_BYTES_BESIDE_DATA = 300


class Copy(NamedTuple):
    records: tuple[Any, ...]
    last_mark: str | None
    size: int
    # Where the session stood, no later than the records. None if it is missing.
    session: SessionRead | None = None


_EMPTY = Copy((), None, 0)

# Kept with the client, because applications make a new adapter for every request.
_copies: WeakKeyDictionary[Client, LRUCache[object, Copy]] = WeakKeyDictionary()
_copies_lock = threading.Lock()


def async_client(client: AnyClient) -> Client:
    return client.async_client if isinstance(client, BlockingClient) else client


def unparsed(item: Item) -> Item:
    return item


def mark_of(item: ItemHeader) -> str:
    """Tells an item from a later one that got its id, as happens when the database has gone back in time."""
    return f"{item.item_id}@{item.create_time.isoformat()}"


def _id_in(mark: str | None) -> str | None:
    return mark and mark.partition("@")[0]


def _after(mark: str | None, pages: list[list[Item]]) -> list[list[Item]] | None:
    """None unless they begin with that item. Items leave only from the end, so all before it are then there too."""
    if mark is None:
        return pages
    first, *rest = pages
    return [first[1:], *rest] if first and mark_of(first[0]) == mark else None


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
        return (await self.copy(session_id)).records

    async def copy(self, session_id: str) -> Copy:
        return (await self.copies(session_id))[0]

    async def copies(self, *session_ids: str) -> list[Copy]:
        """One request, unless a session has lost items or gained many."""
        with _copies_lock:
            known = {each: self._copies.get((self.store, each, self._parse), _EMPTY) for each in session_ids}
        starts = {each: _id_in(copy.last_mark) for each, copy in known.items()}
        try:
            reads = await self.client.read_sessions(self.store, starts)
        except NotFound:
            reads = {}
        return [await self._brought_up_to_date(each, known[each], reads.get(each)) for each in session_ids]

    async def _brought_up_to_date(self, session_id: str, copy: Copy, read: SessionRead | None) -> Copy:
        if read is None:
            self._discard(session_id)
            return _EMPTY
        mark = copy.last_mark
        try:
            pages = await self.pages_after(session_id, mark) if read.items_omitted else _after(mark, [read.items])
            if pages is None:
                self._discard(session_id)
                return await self.copy(session_id)
            new = [item for page in pages for item in page]
            size = copy.size + sum(len(item.raw) + _BYTES_BESIDE_DATA for item in new)
            records = (*copy.records, *map(self._parse, new))
            copy = Copy(records, mark_of(new[-1]) if new else mark, size, replace(read, items=[]))
            # A pop or a clear between two pages would otherwise leave its items in the copy for good.
            sound = len(pages) == 1 or await self._item_count(session_id) == len(records)
        except NotFound:
            self._discard(session_id)
            return _EMPTY
        if sound and 0 < size <= _CACHE_BYTES:
            with _copies_lock:
                self._copies[self.store, session_id, self._parse] = copy
        return copy

    async def pages_after(self, session_id: str, mark: str | None) -> list[list[Item]] | None:
        """None if that item is gone."""
        listing = self.client.list_item_pages(self.store, session_id, start_item_id=_id_in(mark))
        try:
            return _after(mark, [page async for page in listing])
        except InvalidArgument:
            if mark is None:
                raise
            return None  # It was in a deleted session of the same id.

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
        self._discard(session_id)
        with suppress(NotFound):
            await self.client.delete_session(self.store, session_id, force=True)

    async def _item_count(self, session_id: str) -> int:
        return (await self.client.get_session(self.store, session_id)).item_count

    def _discard(self, session_id: str) -> None:
        with _copies_lock:
            self._copies.pop((self.store, session_id, self._parse), None)
