"""Writes sessions and their items to one store, in batches."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain

import msgspec

from afterturn.client import BlockingClient, NewItem
from afterturn.errors import AlreadyExists, InvalidArgument, NotFound
from afterturn.transcripts import read_item
from afterturn.transfer.records import Item, Problem, Session, Summary, Unreadable
from afterturn.transfer.speakers import composed
from afterturn.transfer.stores import origin_key

_BATCH_ITEMS = 1000
_BATCH_CHARS = 2 << 20
_CALLS_AT_ONCE = 8


@dataclass(frozen=True)
class _Target:
    """`originals` has the keys that copies of its own items would have. It is None if the session was refused."""

    actor_id: str
    originals: frozenset[str] | None


class SessionWriter:
    """Creates sessions in order. Appends to several at the same time, and to each in order."""

    def __init__(self, client: BlockingClient, store: str, summary: Summary, report: Callable[[Problem], None]) -> None:
        self._client = client
        self.store = store
        self._summary = summary
        self._report = report
        self._targets: dict[str, _Target] = {}
        self._batch: defaultdict[str, list[Item]] = defaultdict(list)
        self._items = self._chars = 0

    def add_session(self, session: Session) -> None:
        known = self._targets.get(session.session_id)
        if known and known.actor_id == session.actor_id:
            return
        try:
            originals = self._open(session)
        except (InvalidArgument, NotFound, Unreadable) as error:
            originals = None
            self._report(Problem(session.where, f"session {session.session_id} was left out: {error}"))
        self._targets[session.session_id] = _Target(session.actor_id, originals)

    def add_item(self, item: Item) -> bool:
        """Whether its session takes it."""
        target = self._targets.get(item.session_id)
        if target is None:
            self._report(Problem(item.where, "comes before its session"))
        if target is None or target.originals is None:
            return False
        if item.dedupe_key in target.originals:
            self._summary.items_present += 1
            return True
        self._batch[item.session_id].append(item)
        self._summary.items_unreadable += read_item(item.data) is None
        self._items += 1
        self._chars += len(item.data)
        if self._items >= _BATCH_ITEMS or self._chars >= _BATCH_CHARS:
            self.flush()
        return True

    def flush(self) -> None:
        with ThreadPoolExecutor(_CALLS_AT_ONCE) as pool:
            outcomes = list(pool.map(self._append, self._batch.values()))
        added = sum(count for count, _ in outcomes)
        problems = [problem for _, problems in outcomes for problem in problems]
        self._summary.items_added += added
        self._summary.items_present += self._items - added - len(problems)
        for problem in problems:
            self._report(problem)
        self._batch.clear()
        self._items = self._chars = 0

    def _open(self, session: Session) -> frozenset[str]:
        """Creates the session unless it is there, and returns its `originals`."""
        try:
            self._client.create_session(
                self.store,
                session.session_id,
                actor_id=session.actor_id,
                parent_session_id=session.parent_session_id,
                metadata=session.metadata,
                time_zone=session.time_zone or None,
            )
        except AlreadyExists:
            owner = self._client.get_session(self.store, session.session_id).actor_id
        else:
            self._summary.sessions_created += 1
            return frozenset()
        if owner != session.actor_id:
            alike = ", written in another Unicode form (NFC or NFD)" * (composed(owner) == composed(session.actor_id))
            raise Unreadable(f"its id is taken by a session of the actor {owner}{alike}")
        self._summary.sessions_present += 1
        pages = self._client.list_item_pages(self.store, session.session_id) if session.from_store else ()
        return frozenset(origin_key(item) for item in chain.from_iterable(pages) if not item.dedupe_key)

    def _append(self, items: list[Item]) -> tuple[int, list[Problem]]:
        """How many were added. An append is all or nothing, so a refused one is halved until the fault stands alone."""
        new_items = [NewItem(msgspec.Raw(item.data), item.dedupe_key, item.event_time) for item in items]
        try:
            return len(self._client.append(self.store, items[0].session_id, new_items).items), []
        except InvalidArgument as error:
            if not (half := len(items) // 2):
                return 0, [Problem(items[0].where, str(error))]
        (first, first_problems), (second, second_problems) = self._append(items[:half]), self._append(items[half:])
        return first + second, first_problems + second_problems
