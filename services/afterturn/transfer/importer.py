"""Writes records to a server, so that writing them again changes nothing."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

from afterturn.client import BlockingClient, types
from afterturn.errors import AlreadyExists
from afterturn.transfer.item_ids import ItemIds
from afterturn.transfer.memory_writer import MemoryWriter
from afterturn.transfer.records import (
    Entry,
    Item,
    Note,
    PastFacts,
    Problem,
    Record,
    Session,
    Store,
    Summary,
    TransferError,
)
from afterturn.transfer.session_writer import SessionWriter


@dataclass(frozen=True)
class Destination:
    """Without a store, records go to one named like the one they came from. The actor is for those that name none."""

    session_store: str = ""
    memory_store: str = ""
    actor_id: str = ""
    overwrite: bool = False


class Importer:
    def __init__(self, client: BlockingClient, to: Destination, report: Callable[[Problem | Note], None]) -> None:
        self.summary = Summary()
        self._client = client
        self._to = to
        self._report = report
        self._sources: dict[str, str] = {}
        self._sessions: SessionWriter | None = None
        self._memory: MemoryWriter | None = None
        self._item_ids = ItemIds(client)

    def write(self, records: Iterable[Record]) -> Summary:
        with closing(self._item_ids):
            for record in records:
                self._write(record)
        if self._sessions:
            self._sessions.flush()
        return self.summary

    def _write(self, record: Record) -> None:
        match record:
            case Store():
                self._open(record)
            case Session():
                self._add_session(record)
            case Item() if self._sessions:
                self._add_item(record, self._sessions)
            case Entry() | PastFacts() if self._memory:
                self._memory.add(record)
            case Item() | Entry() | PastFacts():
                self._tell(Problem(record.where, "comes before its store"))
            case _:
                self._tell(record)

    def _tell(self, remark: Problem | Note) -> None:
        self.summary.problems += isinstance(remark, Problem)
        self._report(remark)

    def _open(self, source: Store) -> None:
        """Makes the next records go to the store that takes this one's place, and creates it if need be."""
        kind = source.name.partition("/")[0]
        chosen = self._to.memory_store if source.holds_memory else self._to.session_store
        store_id = (chosen or source.name).removeprefix(f"{kind}/")
        name = f"{kind}/{store_id}"
        # Access is granted store by store, so two are never poured into one.
        if self._sources.setdefault(name, source.name) != source.name:
            raise TransferError(f"{self._sources[name]} and {source.name} would both go to {name}; import them apart")
        create: Callable[..., types.Store] = self._client.create_memory_store
        if not source.holds_memory:
            create = partial(self._client.create_session_store, searchable=source.searchable)
        try:
            create(store_id, description=source.description, metadata=source.metadata)
            self._tell(Note(name, "created"))
        except AlreadyExists:
            pass
        if name not in self.summary.stores:
            self.summary.stores.append(name)
        if self._sessions:
            self._sessions.flush()
        writing = self._client, name, self.summary, self._tell
        if source.holds_memory:
            self._memory = MemoryWriter(*writing, self._item_ids, overwrite=self._to.overwrite)
        else:
            self._sessions = SessionWriter(*writing)

    def _add_session(self, session: Session) -> None:
        if not (session.from_store or self._to.session_store):
            raise TransferError(f"{session.where} names no store; give one with --session-store")
        if not (actor_id := session.actor_id or self._to.actor_id):
            raise TransferError(f"{session.where} does not say whose conversation it is; give an actor with --actor")
        if self._sessions is None:
            self._open(Store(f"session-stores/{self._to.session_store.removeprefix('session-stores/')}"))
        assert self._sessions is not None
        self._sessions.add_session(replace(session, actor_id=actor_id))

    def _add_item(self, item: Item, sessions: SessionWriter) -> None:
        if sessions.add_item(item) and item.item_id:
            source, session = self._sources[sessions.store], f"/sessions/{item.session_id}"
            self._item_ids.add(source + session, sessions.store + session, item.item_id, item.dedupe_key)
