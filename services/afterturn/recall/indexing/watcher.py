"""Learns from the feed which stores are searchable and which of their sessions have changed."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta

from afterturn.access.call import SYSTEM, acting_for
from afterturn.db.database import Database, Row
from afterturn.errors import FailedPrecondition, InvalidArgument, NotFound
from afterturn.recall.queries import sessions, stores
from afterturn.rpc.times import to_datetime
from afterturn.server.router import Router
from afterturn.v1 import session_feed_pb2 as feed

_SESSIONS_A_PAGE = 500
# What was removed must leave the index within a minute, however much else is waiting.
_REMOVAL_LEAD = timedelta(days=1)
_SYSTEM = acting_for(SYSTEM.uid)


class Watcher:
    def __init__(self, db: Database, router: Router, on_work: Callable[[], None]) -> None:
        self._db = db
        self._router = router
        self._on_work = on_work
        self._handled_removals: Sequence[feed.Removal] = ()
        # With it, only stores that have changed are listed. Without it, each is listed once.
        self._cursor = ""
        self.found_a_store = asyncio.Event()

    async def do_round(self) -> bool:
        indexed = await stores.every(self._db)
        request = feed.ListSearchableStoresRequest(handled_removals=self._handled_removals)
        listing = await self._router.call(request, feed.ListSearchableStoresResponse, _SYSTEM)
        await self._note_removals(listing.removals)
        self._handled_removals = listing.removals
        if listing.stores:
            self.found_a_store.set()

        searchable = {(store.uid, to_datetime(store.enable_time)) for store in listing.stores}
        live: list[Row] = []
        ended: list[Row] = []
        for row in indexed:
            is_live = not row["dropped"] and (row["store_uid"], row["enable_time"]) in searchable
            (live if is_live else ended).append(row)
        if ended:
            await stores.drop(self._db, ended)
            for row in ended:
                await stores.delete_some(self._db, row["store_uid"])
        known = {row["store_uid"] for row in indexed}
        new = [store for store in listing.stores if store.uid not in known]
        for store in new:
            await stores.add(self._db, store.uid, store.name, to_datetime(store.enable_time))
        more = await self._list_changes(live) if live else False
        return bool(more or new or ended or listing.removals)

    async def _note_removals(self, removals: Sequence[feed.Removal]) -> None:
        groups: defaultdict[tuple[int, bool], list[int]] = defaultdict(list)
        for removal in removals:
            groups[removal.store_uid, removal.whole_session].append(removal.session_uid)
        for (store_uid, whole_session), session_uids in groups.items():
            if whole_session:
                await sessions.delete(self._db, store_uid, session_uids)
            else:
                await sessions.make_due(self._db, store_uid, session_uids, _REMOVAL_LEAD)
                self._on_work()

    async def _list_changes(self, live: Sequence[Row]) -> bool:
        """One page for each store, so that a large one holds up no other."""
        request = feed.ListChangedStoresRequest(store_uids=[row["store_uid"] for row in live], cursor=self._cursor)
        listing = await self._router.call(request, feed.ListChangedStoresResponse, _SYSTEM)
        changed, more = set(listing.changed_store_uids), False
        for store in live:
            if store["store_uid"] in changed or store["feed_page_token"] or not store["feed_cursor"]:
                # The next round drops a store that is gone or no longer searchable.
                with suppress(NotFound, FailedPrecondition):
                    more |= await self._list_page(store)
        if not any(store["feed_page_token"] for store in live):
            # A listing that began earlier does not cover what changed while it went on.
            self._cursor = listing.next_cursor
        return more

    async def _list_page(self, store: Row) -> bool:
        request = feed.ListChangedSessionsRequest(
            store=store["name"],
            store_uid=store["store_uid"],
            cursor=store["feed_cursor"],
            page_token=store["feed_page_token"],
            page_size=_SESSIONS_A_PAGE,
            with_copies=True,
        )
        try:
            page = await self._router.call(request, feed.ListChangedSessionsResponse, _SYSTEM)
        except InvalidArgument:  # The token is another release's.
            await stores.save_place(self._db, store, "", "")
            return True
        async with self._db.transaction() as connection:
            if not await stores.hold(connection, store):
                return False
            if page.restarted and store["feed_cursor"]:
                await sessions.doubt_all(connection, store["store_uid"])
            await sessions.note_changes(connection, store["store_uid"], page.sessions)
            await stores.save_place(connection, store, page.next_cursor or store["feed_cursor"], page.next_page_token)
        self._on_work()
        return bool(page.next_page_token or store["feed_page_token"])
