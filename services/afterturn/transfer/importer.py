"""Writes records to a server, so that writing them again changes nothing."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from afterturn.client import BlockingClient, types
from afterturn.errors import AlreadyExists, InvalidArgument
from afterturn.transfer.records import Entry, Item, Note, Problem, Record, Session, Store, Summary, TransferError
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
        self._memory_store = ""

    def write(self, records: Iterable[Record]) -> Summary:
        for record in records:
            match record:
                case Store():
                    self._open(record)
                case Session():
                    self._add_session(record)
                case Item() if self._sessions:
                    self._sessions.add_item(record)
                case Entry() if self._memory_store:
                    self._write_entry(record)
                case Item() | Entry():
                    self._tell(Problem(record.where, "comes before its store"))
                case _:
                    self._tell(record)
        if self._sessions:
            self._sessions.flush()
        return self.summary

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
        create = self._client.create_memory_store if source.holds_memory else self._client.create_session_store
        try:
            create(store_id, description=source.description, metadata=source.metadata)
            self._tell(Note(name, "created"))
        except AlreadyExists:
            pass
        if name not in self.summary.stores:
            self.summary.stores.append(name)
        if source.holds_memory:
            self._memory_store = name
            return
        if self._sessions:
            self._sessions.flush()
        self._sessions = SessionWriter(self._client, name, self.summary, self._tell)

    def _add_session(self, session: Session) -> None:
        if not (session.from_store or self._to.session_store):
            raise TransferError(f"{session.where} names no store; give one with --session-store")
        if not (actor_id := session.actor_id or self._to.actor_id):
            raise TransferError(f"{session.where} does not say whose conversation it is; give an actor with --actor")
        if self._sessions is None:
            self._open(Store(f"session-stores/{self._to.session_store.removeprefix('session-stores/')}"))
        assert self._sessions is not None
        self._sessions.add_session(replace(session, actor_id=actor_id))

    def _write_entry(self, record: Entry) -> None:
        entry = record.entry
        try:
            present = self._create_entry(entry)
            if present is None:
                self.summary.entries_written += 1
            elif _contents(present) == _contents(entry):
                self.summary.entries_present += 1
            elif self._to.overwrite:
                self._client.update_entry(
                    present.name, content=entry.content, description=entry.description, pinned=entry.pinned
                )
                self.summary.entries_written += 1
            else:
                self._tell(Problem(record.where, f"differs from {present.name}, which stays; --overwrite replaces it"))
        except (InvalidArgument, AlreadyExists) as error:
            self._tell(Problem(record.where, str(error)))

    def _create_entry(self, entry: types.Entry) -> types.Entry | None:
        """Returns the entry that is in its place already, if there is one. Keeps its id where that is free."""
        at_path = self._client.list_entries(self._memory_store, actor_id=entry.actor_id, path=entry.path)
        if present := next((other for other in at_path if other.session_id == entry.session_id), None):
            return present
        create = partial(
            self._client.create_entry,
            self._memory_store,
            entry.path,
            entry.content,
            actor_id=entry.actor_id,
            description=entry.description,
            session_id=entry.session_id,
            pinned=entry.pinned,
            source_type=entry.source_type or None,
        )
        try:
            create(entry_id=entry.name.rpartition("/")[2] or None)
        except AlreadyExists:
            create()
        return None


def _contents(entry: types.Entry) -> tuple[str, str, bool]:
    return entry.content, entry.description, entry.pinned
