"""Reads whole stores from a server, for an export or a copy. It needs nothing that Databricks' service lacks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import chain

import msgspec

from afterturn.client import BlockingClient, types
from afterturn.errors import ApiError, NotFound, PermissionDenied
from afterturn.formats.fact_lines import blocks
from afterturn.transfer.records import Entry, Item, Note, PastFacts, Record, Session, Store

# The most that Databricks' service gives.
_ITEMS_IN_A_PAGE = 100
_PAST_FACTS_IN_A_RECORD = 200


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


def proposals_of(client: BlockingClient, store: str, actor_id: str) -> Iterator[types.Proposal]:
    """Release 0.1.0 cannot list them."""
    with _where_offered():
        yield from client.list_proposals(store, actor_id=actor_id)


def _without_expired_lines(entry: types.Entry, facts: list[types.Fact]) -> tuple[types.Entry, list[types.Fact]]:
    """An expired fact's line stays for up to a minute. Copied as a plain line, it would stay for ever."""
    current = [fact for fact in facts if fact.state == "CURRENT"]
    if expired := {fact.text for fact in facts if fact.state == "EXPIRED"} - {fact.text for fact in current}:
        content = "".join(block.raw for block in blocks(entry.content) if block.text not in expired)
        entry = msgspec.structs.replace(entry, content=content)
    return entry, current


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
        self._lists_sources = True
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
                yield Store(store.name, store.description, store.metadata, getattr(store, "searchable", False))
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
                fields = session.actor_id, session.parent_session_id, session.metadata
                yield Session(name, session_id, *fields, from_store=True, time_zone=session.time_zone)
                pages = self._client.list_item_pages(store.name, session_id, page_size=_ITEMS_IN_A_PAGE)
                try:
                    for item in chain.from_iterable(pages):
                        where, data = f"{name} item {item.item_id}", bytes(item.raw).decode()
                        time = item.event_time or item.create_time
                        yield Item(where, session_id, data, origin_key(item), time, item.item_id)
                except NotFound:
                    yield Note(name, "was deleted while it was read")

    def _entries(self, store: types.Store) -> Iterator[Record]:
        actor_ids = self._actor_ids or None
        with _where_offered():
            listed = self._client.list_memory_actors(store.name, show_past=True)
            actor_ids = actor_ids or [actor.actor_id for actor in listed]
        for actor_id in self._actors_with_sessions if actor_ids is None else actor_ids:
            yield from self._memory_of(store.name, actor_id)
        if actor_ids is None:
            yield Note(store.name, "cannot list its actors: read those with sessions; name any others with --actor")

    def _memory_of(self, store: str, actor_id: str) -> Iterator[Record]:
        facts = None
        with _where_offered():
            facts = list(self._client.list_actor_facts(store, actor_id=actor_id, show_past=True))
        by_entry = defaultdict(list)
        for fact in facts or ():
            by_entry[fact.entry].append(fact)
        for entry in self._client.list_entries(store, actor_id=actor_id):
            if facts is None:
                yield Entry(entry.name, entry, self._sourced_lines(entry))
            else:
                yield Entry(entry.name, *_without_expired_lines(entry, by_entry[entry.name]))
        past = [fact for fact in reversed(facts or ()) if fact.state != "CURRENT"]
        for start in range(0, len(past), _PAST_FACTS_IN_A_RECORD):
            yield PastFacts(f"{store}, past facts of {actor_id}", past[start : start + _PAST_FACTS_IN_A_RECORD])

    def _sourced_lines(self, entry: types.Entry) -> list[types.Fact]:
        """Release 0.1.0 lists facts by entry only, and the hosted service not at all."""
        if self._lists_sources:
            with _where_offered():
                return list(self._client.list_facts(entry.name))
            self._lists_sources = False
        return []

    def _has_history(self, store: types.Store) -> bool:
        """An actor's history can outlast their entries, and a proposal can come before any."""
        held: list[types.Change | types.Proposal] = []
        with _where_offered():
            for actor_id in self._actor_ids if isinstance(store, types.MemoryStore) else ():
                held += self._client.list_changes(store.name, actor_id=actor_id, limit=1)
                held += self._client.list_proposals(store.name, actor_id=actor_id, limit=1)
        return bool(held)

    @cached_property
    def _actors_with_sessions(self) -> list[str]:
        actor_ids: set[str] = set()
        for store in self._client.list_session_stores():
            with suppress(PermissionDenied):
                actor_ids.update(session.actor_id for session in self._client.list_sessions(store.name))
        return sorted(actor_ids)
