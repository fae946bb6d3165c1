"""Writes sessions and their items to one store, in batches."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Lock

import msgspec

from afterturn.client import BlockingClient, NewItem
from afterturn.errors import AlreadyExists, InvalidArgument, NotFound
from afterturn.transfer.records import Item, Problem, Session, Summary
from afterturn.transfer.stores import origin_key

_BATCH_RECORDS = 1000
_BATCH_CHARS = 2 << 20
_CALLS_AT_ONCE = 8


@dataclass
class _Target:
    session: Session
    opened: bool = False
    refused: bool = False
    originals: set[str] = field(default_factory=set)
    """The keys that copies of its own items would have."""


class SessionWriter:
    """Different sessions are written at the same time, and each one's items in order."""

    def __init__(self, client: BlockingClient, store: str, summary: Summary, report: Callable[[Problem], None]) -> None:
        self._client = client
        self._store = store
        self._summary = summary
        self._report = report
        self._targets: dict[str, _Target] = {}
        self._batch: defaultdict[str, list[Item]] = defaultdict(list)
        self._records = self._chars = 0
        self._counting = Lock()

    def add_session(self, session: Session) -> None:
        known = self._targets.get(session.session_id)
        if known and known.session.actor_id == session.actor_id:
            return
        if known or session.parent_session_id in self._batch:
            self.flush()
        self._targets[session.session_id] = _Target(session)
        self._batch[session.session_id] = []
        self._grow(0)

    def add_item(self, item: Item) -> None:
        if item.session_id not in self._targets:
            self._report(Problem(item.where, "comes before its session"))
            return
        self._batch[item.session_id].append(item)
        self._grow(len(item.data))

    def flush(self) -> None:
        pool = ThreadPoolExecutor(_CALLS_AT_ONCE)
        try:
            for problems in pool.map(self._write, self._batch, self._batch.values()):
                for problem in problems:
                    self._report(problem)
        finally:
            pool.shutdown(cancel_futures=True)
        self._batch.clear()
        self._records = self._chars = 0

    def _grow(self, chars: int) -> None:
        self._records += 1
        self._chars += chars
        if self._records >= _BATCH_RECORDS or self._chars >= _BATCH_CHARS:
            self.flush()

    def _write(self, session_id: str, items: list[Item]) -> list[Problem]:
        target = self._targets[session_id]
        if not target.opened:
            target.opened = True
            if refusal := self._open(target):
                target.refused = True
                return [Problem(target.session.where, f"session {session_id} was left out: {refusal}")]
        if target.refused:
            return []
        copies = [item for item in items if item.dedupe_key not in target.originals]
        self._count(items_present=len(items) - len(copies))
        return self._append(session_id, copies) if copies else []

    def _open(self, target: _Target) -> str:
        """Creates the session unless it is there. Returns why it cannot be written, if so."""
        session = target.session
        try:
            self._client.create_session(
                self._store,
                session.session_id,
                actor_id=session.actor_id,
                parent_session_id=session.parent_session_id,
                metadata=session.metadata,
            )
            self._count(sessions_created=1)
        except AlreadyExists:
            owner = self._client.get_session(self._store, session.session_id).actor_id
            if owner != session.actor_id:
                return f"its id is taken by a session of the actor {owner}"
            if session.from_store:
                items = self._client.list_items(self._store, session.session_id)
                target.originals = {origin_key(item) for item in items if not item.dedupe_key}
            self._count(sessions_present=1)
        except (InvalidArgument, NotFound) as error:
            return str(error)
        return ""

    def _append(self, session_id: str, items: list[Item]) -> list[Problem]:
        """An append is all or nothing, so a refused one is halved until the item at fault stands alone."""
        new_items = [NewItem(msgspec.Raw(item.data), item.dedupe_key, item.event_time) for item in items]
        try:
            added = len(self._client.append(self._store, session_id, new_items).items)
        except InvalidArgument as error:
            if not (half := len(items) // 2):
                return [Problem(items[0].where, str(error))]
            return self._append(session_id, items[:half]) + self._append(session_id, items[half:])
        self._count(items_added=added, items_present=len(items) - added)
        return []

    def _count(self, **amounts: int) -> None:
        with self._counting:
            for name, amount in amounts.items():
                setattr(self._summary, name, getattr(self._summary, name) + amount)
