"""Reads whole stores from a server, for an export or a copy. It needs nothing that Databricks' service lacks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import chain

from afterturn.client import BlockingClient, types
from afterturn.errors import ApiError, NotFound, PermissionDenied
from afterturn.transfer.records import Entry, Item, Note, Record, Session, Store

# The most that Databricks' service gives.
_ITEMS_IN_A_PAGE = 100


def origin_key(item: types.ItemHeader) -> str:
    """The dedupe key of every copy of an item, and of every copy of those."""
    return item.dedupe_key or f"{item.item_id}@{item.create_time.isoformat()}"


@contextmanager
def _where_offered() -> Iterator[None]:
    """Passes over a server's not having a route, for which the client has no error class of its own."""
    try:
        yield
    except ApiError as error:
        if type(error) not in (ApiError, NotFound):
            raise


class StoreReader:
    """Reads the named stores, or else all that the caller may read; and of those the given actors, or else all."""

    def __init__(
        self,
        client: BlockingClient,
        names: Sequence[str] = (),
        actor_ids: Sequence[str] = (),
        *,
        memory_only: bool = False,
    ) -> None:
        self._client = client
        self._names = names
        self._memory_only = memory_only
        self._actor_ids = list(dict.fromkeys(actor_ids))

    def read(self) -> Iterator[Record]:
        for store in self._stores():
            records = self._sessions(store) if isinstance(store, types.SessionStore) else self._entries(store)
            try:
                first = next(records, None)
            except PermissionDenied:
                if self._names:
                    raise
                yield Note(store.name, "left out, because you have no access to it")
                continue
            if first or not self._actor_ids or self._has_history(store):
                yield Store(store.name, store.description, store.metadata)
            if first:
                yield first
                yield from records

    def _stores(self) -> list[types.Store]:
        """A bare id stands for the stores of both kinds that have it."""
        stores: list[types.Store] = [] if self._memory_only else list(self._client.list_session_stores())
        stores += self._client.list_memory_stores()
        named: set[str] = set()
        for name in self._names:
            matches = {store.name for store in stores if name in (store.name, store.name.partition("/")[2])}
            if not matches:
                raise NotFound(f"{self._client.url} has no {'memory ' if self._memory_only else ''}store {name}")
            named |= matches
        return [store for store in stores if store.name in named or not self._names]

    def _sessions(self, store: types.Store) -> Iterator[Record]:
        actor_ids: Sequence[str | None] = self._actor_ids or [None]
        for actor_id in actor_ids:
            # Oldest first, so that a parent comes before its children.
            for session in self._client.list_sessions(store.name, actor_id=actor_id, order_by="create_time asc"):
                name, session_id = session.name, session.session_id
                yield Session(name, session_id, session.actor_id, session.parent_session_id, session.metadata, True)
                pages = self._client.list_item_pages(store.name, session_id, page_size=_ITEMS_IN_A_PAGE)
                try:
                    for item in chain.from_iterable(pages):
                        where, data = f"{name} item {item.item_id}", bytes(item.raw).decode()
                        yield Item(where, session_id, data, origin_key(item), item.event_time or item.create_time)
                except NotFound:
                    yield Note(name, "was deleted while it was read")

    def _entries(self, store: types.Store) -> Iterator[Record]:
        actor_ids = self._actor_ids or None
        with _where_offered():
            actor_ids = actor_ids or [actor.actor_id for actor in self._client.list_memory_actors(store.name)]
        for actor_id in self._actors_with_sessions if actor_ids is None else actor_ids:
            for entry in self._client.list_entries(store.name, actor_id=actor_id):
                yield Entry(entry.name, entry)
        if actor_ids is None:
            yield Note(store.name, "cannot list its actors: read those with sessions; name any others with --actor")

    def _has_history(self, store: types.Store) -> bool:
        """An actor's history can outlast their entries."""
        changes: list[types.Change] = []
        with _where_offered():
            for actor_id in self._actor_ids if isinstance(store, types.MemoryStore) else ():
                changes += self._client.list_changes(store.name, actor_id=actor_id, limit=1)
        return bool(changes)

    @cached_property
    def _actors_with_sessions(self) -> list[str]:
        actor_ids: set[str] = set()
        for store in self._client.list_session_stores():
            with suppress(PermissionDenied):
                actor_ids.update(session.actor_id for session in self._client.list_sessions(store.name))
        return sorted(actor_ids)
