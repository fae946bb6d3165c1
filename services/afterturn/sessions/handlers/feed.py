"""SessionFeed: how pipelines and Recall learn what is new, and read it."""

from bisect import bisect_right

from afterturn.access.call import SYSTEM, Call
from afterturn.access.stores import Store, StoreCatalog
from afterturn.db.database import Database, Row
from afterturn.formats import session_filter
from afterturn.rpc.paging import Page, page_size
from afterturn.rpc.times import to_timestamp
from afterturn.sessions import replays, session_names
from afterturn.sessions.cursors import Horizon
from afterturn.sessions.handlers.search_feed import not_searchable, require_system
from afterturn.sessions.item_forms import item_id
from afterturn.sessions.queries import feed as queries
from afterturn.sessions.queries import searching, sessions
from afterturn.sessions.rewinds import Rewinds
from afterturn.v1 import session_feed_pb2 as pb
from afterturn.v1.access_pb2 import READ

_MAX_CONTEXT = 20


class FeedHandlers:
    def __init__(self, db: Database, stores: StoreCatalog) -> None:
        self._db = db
        self._stores = stores
        self._rewinds = Rewinds(db)

    async def OpenFeed(self, request: pb.OpenFeedRequest, call: Call) -> pb.OpenFeedResponse:
        store = await self._stores.open(request.store, call.principal, READ, request.store_uid)
        if not request.session_id:
            return pb.OpenFeedResponse(store_uid=store.uid)
        session = await sessions.get(self._db, store, request.session_id, only_actor=None)
        return pb.OpenFeedResponse(store_uid=store.uid, session=_session(store, session))

    async def ListChangedSessions(
        self, request: pb.ListChangedSessionsRequest, call: Call
    ) -> pb.ListChangedSessionsResponse:
        store = await self._open(request.store, request.store_uid, call)
        # The key carries the next cursor along, since it must be taken before the first page is read.
        page = Page(request, (store, request.cursor, request.filter), ("", 0, 0), maximum=5000)
        next_cursor, after_xid, after_uid = page.after
        if not request.page_token:
            horizon = await Horizon.now(self._db)
            after_xid, next_cursor = horizon.first_xid(request.cursor), horizon.cursor
        if restarted := not (after_xid or request.page_token):
            await queries.forget_foreign_stamps(self._db, store.uid)
        terms = session_filter.parse(request.filter)
        rows = await queries.changed_sessions(
            self._db, store.uid, terms, (after_xid, after_uid), page.limit, with_copies=request.with_copies
        )
        sessions = page.fill(
            rows, lambda row: _session(store, row), lambda row: (next_cursor, row["change_xid"], row["uid"])
        )
        return pb.ListChangedSessionsResponse(
            sessions=sessions,
            next_page_token=page.next_token,
            next_cursor="" if page.next_token else next_cursor,
            restarted=restarted,
        )

    async def ListChangedStores(self, request: pb.ListChangedStoresRequest, call: Call) -> pb.ListChangedStoresResponse:
        require_system(call)
        horizon = await Horizon.now(self._db)
        found = await queries.changed_stores(self._db, request.store_uids, horizon.first_xid(request.cursor))
        return pb.ListChangedStoresResponse(
            changed_store_uids=[uid for uid, changed in found.items() if changed],
            gone_store_uids=[uid for uid in request.store_uids if uid not in found],
            next_cursor=horizon.cursor,
        )

    async def ReadItems(self, request: pb.ReadItemsRequest, call: Call) -> pb.ReadItemsResponse:
        store = await self._open(request.store, request.store_uid, call, again=True)
        uid, size = request.session_uid, page_size(request.page_size, maximum=1000)
        session = await queries.matching_session(self._db, store.uid, uid, session_filter.parse(request.filter))
        if session is None:
            # It may have gone with its store, which is an error.
            await self._open(request.store, request.store_uid, call)
            return pb.ReadItemsResponse()
        if session["has_uncompared_trim"]:
            await replays.catch_up(self._db, session)
        through_seq = min(request.through_seq or session["last_seq"], session["last_seq"])
        rows = await queries.items_after(self._db, uid, request.after_seq, through_seq, size + 1)
        withdrawn = await self._rewinds.withdrawn(session)
        items = [_item(session, row, withdrawn) for row in rows[:size] if row["data"] is not None]
        context = []
        if items and request.after_seq and request.context_size > 0:
            context = await queries.items_before(
                self._db, uid, request.after_seq, min(request.context_size, _MAX_CONTEXT)
            )
        # After the items, so that none of them can stand in the place of one that is said to be kept.
        kept = await queries.last_item(self._db, uid, request.after_seq) if request.with_last_kept else None
        return pb.ReadItemsResponse(
            session=_session(store, session),
            last_kept=_place(kept) if kept else None,
            context=[_item(session, row, withdrawn) for row in context],
            items=items,
            more=len(items) < len(rows),
        )

    async def _open(self, name: str, uid: int, call: Call, *, again: bool = False) -> Store:
        if call.principal is not SYSTEM:
            return await (self._stores.reopen if again else self._stores.open)(name, call.principal, READ, uid)
        store = Store(uid, name)
        if not await searching.is_searchable(self._db, store):
            raise not_searchable(store)
        return store


def _session(store: Store, row: Row) -> pb.FeedSession:
    return pb.FeedSession(
        uid=row["uid"],
        name=session_names.session_name(store.name, row["session_id"]),
        actor_id=row["actor_id"],
        last_seq=row["last_seq"],
        copied_seq=row["copied_seq"],
        last_activity_time=to_timestamp(row["last_activity_time"]),
        time_zone=row["time_zone"],
        item_count=row["item_count"],
        stamp=row["stamp"],
    )


def _place(row: Row) -> pb.FeedItem:
    return pb.FeedItem(seq=row["seq"], position=row["position"], create_time=to_timestamp(row["create_time"]))


def _item(session: Row, row: Row, withdrawn: list[range]) -> pb.FeedItem:
    nearest = bisect_right(withdrawn, row["seq"], key=lambda seqs: seqs.start)
    rewound = withdrawn[nearest - 1] if nearest else range(0)
    return pb.FeedItem(
        seq=row["seq"],
        position=row["position"],
        item_id=item_id(session["uid"], row["seq"]),
        data_json=row["data"],
        create_time=to_timestamp(row["create_time"]),
        event_time=to_timestamp(row["event_time"]),
        first_seen_time=to_timestamp(row["first_seen_time"]),
        first_position=row["first_position"],
        first_message_id=row["first_message_id"],
        copied=row["copied"],
        withdrawn=row["seq"] in rewound,
        withdraws_from_seq=rewound.start if row["seq"] == rewound.stop - 1 else 0,
    )
