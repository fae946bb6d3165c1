"""Brings the index of a session up to what the session holds now."""

import asyncio
import time
from collections.abc import Callable
from datetime import timedelta

from cachetools import TTLCache

from afterturn.access.call import SYSTEM, acting_for
from afterturn.db.database import Database, Row
from afterturn.errors import FailedPrecondition, NotFound
from afterturn.recall.indexing.duty import report
from afterturn.recall.messages import IndexedMessage, SessionReader
from afterturn.recall.queries import messages, sessions
from afterturn.recall.queries.sessions import Progress
from afterturn.rpc.times import to_datetime
from afterturn.server.router import Router
from afterturn.v1.session_feed_pb2 import FeedItem, ReadItemsRequest, ReadItemsResponse

_SESSIONS_A_ROUND = 4
# A page is read on the event loop that serves appends, so it is kept small.
_ITEMS_A_PAGE = 100
# A page of long messages is left unfinished after this long, so that other sessions get their turn.
_SECONDS_A_PAGE = 0.5
_CONTEXT_ITEMS = 20
# Work that outlasts its lease may be done twice, and is then saved once.
_LEASE = timedelta(seconds=5)
_NOTHING_READ = Progress(0, None, 0)


class Copier:
    def __init__(self, db: Database, router: Router, on_work: Callable[[], None]) -> None:
        self._db = db
        self._router = router
        self._on_work = on_work
        # By session and progress. A reader that is still here need not be shown the earlier items again.
        self._readers: TTLCache[tuple[int, int, Progress], SessionReader] = TTLCache(2000, ttl=600)

    async def do_round(self) -> bool:
        due = await sessions.claim(self._db, _SESSIONS_A_ROUND, _LEASE)
        for session in due:
            try:
                await self.step(session)
            except Exception as error:  # It keeps its lease, so it holds up no other.
                report(error)
        return bool(due)

    async def step(self, indexed: Row, *, only_removals: bool = False) -> None:
        """Takes out what was removed, and adds a page of what is new."""
        key = store_uid, session_uid = indexed["store_uid"], indexed["session_uid"]
        before = Progress(*(indexed[column] for column in Progress._fields))
        reader = None if only_removals else self._readers.pop((*key, before), None)
        page = await self._read(indexed, 1 if only_removals else _ITEMS_A_PAGE, with_context=reader is None)
        if not page.HasField("session"):
            await sessions.delete(self._db, store_uid, [session_uid])
            return

        progress = kept = _progress(page.last_kept) if page.HasField("last_kept") else _NOTHING_READ
        new: list[IndexedMessage] = []
        finished, kept_seq = not page.items, kept.read_seq
        if _is_other_history(before, kept):
            progress, finished, kept_seq = _NOTHING_READ, False, 0
        elif page.items and not only_removals:
            reader = reader or SessionReader()
            new, last = await asyncio.to_thread(_read_page, reader, page)
            progress, finished = _progress(last), last.seq == page.items[-1].seq and not page.more
            kept_seq = min([kept_seq, *(item.withdraws_from_seq - 1 for item in page.items if item.withdraws_from_seq)])
            self._readers[(*key, progress)] = reader

        async with self._db.transaction() as connection:
            if await sessions.advance(connection, indexed, page.session, progress, finished=finished):
                if kept_seq < before.read_seq:
                    await messages.delete_after(connection, store_uid, session_uid, kept_seq)
                await messages.add(connection, store_uid, new)
        self._on_work()

    async def _read(self, indexed: Row, count: int, *, with_context: bool) -> ReadItemsResponse:
        request = ReadItemsRequest(
            store=indexed["store"],
            store_uid=indexed["store_uid"],
            session_uid=indexed["session_uid"],
            after_seq=indexed["read_seq"],
            page_size=count,
            context_size=_CONTEXT_ITEMS if with_context and count > 1 else 0,
            with_last_kept=True,
        )
        try:
            return await self._router.call(request, ReadItemsResponse, acting_for(SYSTEM.uid))
        except (NotFound, FailedPrecondition):  # The store is gone, or no longer searchable.
            return ReadItemsResponse()


def _progress(item: FeedItem) -> Progress:
    return Progress(item.seq, to_datetime(item.create_time), item.position + 1)


def _is_other_history(before: Progress, kept: Progress) -> bool:
    """Whether the sessions went back in time and gave the same numbers to other items."""
    if kept.read_create_time is None or before.read_create_time is None:
        return False
    if kept.read_seq == before.read_seq:
        return kept.read_create_time != before.read_create_time
    return kept.read_create_time > before.read_create_time


def _read_page(reader: SessionReader, page: ReadItemsResponse) -> tuple[list[IndexedMessage], FeedItem]:
    """Also returns the last item that it had time for."""
    for item in page.context:
        list(reader.read(page.session, item))
    found: list[IndexedMessage] = []
    deadline = time.monotonic() + _SECONDS_A_PAGE
    for item in page.items:
        found += reader.read(page.session, item)
        if time.monotonic() > deadline:
            break
    return found, item
