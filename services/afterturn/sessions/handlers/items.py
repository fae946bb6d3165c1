"""SessionStore: a session's items."""

from collections.abc import Awaitable, Callable
from functools import partial

from google.protobuf.empty_pb2 import Empty

from afterturn.access.call import Call
from afterturn.access.stores import Store, StoreCatalog
from afterturn.db.batching import Batcher
from afterturn.db.database import Database, Row
from afterturn.errors import Aborted, InvalidArgument
from afterturn.limits import PAGE_BYTES
from afterturn.rpc import names
from afterturn.rpc.paging import LAST_UID, Page
from afterturn.rpc.times import to_timestamp
from afterturn.sessions import item_forms as forms
from afterturn.sessions import ordering, session_names, trims
from afterturn.sessions.queries import items as queries
from afterturn.sessions.queries.items import Append, SessionKey
from afterturn.sessions.tails import ItemPage, Tails
from afterturn.sessions.write_locks import WriteLocks
from afterturn.v1 import sessions_pb2 as pb
from afterturn.v1.access_pb2 import READ, WRITE

Write = pb.AppendSessionItemsRequest | pb.PopSessionItemRequest | pb.ClearSessionItemsRequest

_SHARED_APPEND_BYTES = 32 * 1024


class ItemHandlers:
    def __init__(self, db: Database, stores: StoreCatalog, locks: WriteLocks) -> None:
        self._db = db
        self._stores = stores
        self._locks = locks
        self._tails = Tails(db)
        self._appends: Batcher[Append, Row] = Batcher(partial(queries.append, db, wait=False))

    async def AppendSessionItems(
        self, request: pb.AppendSessionItemsRequest, call: Call
    ) -> pb.AppendSessionItemsResponse:
        sent = [forms.from_request(index, item) for index, item in enumerate(request.items)]
        size = sum(len(item.data) for item in sent)

        async def append(session: SessionKey, expected: int | None) -> Row | None:
            work = Append(session, sent, request.request_id, expected, call.only_actor)
            # One that is large, or finds its session locked, goes alone and holds up nobody.
            shared = await self._appends.submit(work) if size + 100 * len(sent) <= _SHARED_APPEND_BYTES else None
            return shared or (await queries.append(self._db, [work], wait=True)).get(0)

        session, receipt = await self._write(request, call, append)
        stored = await self._stored(sent, receipt)
        if receipt["outcome"] == "done":
            self._tails.extend(session, receipt, stored)
        return _echo(receipt, stored, request.item_format, size)

    async def ListSessionItems(self, request: pb.ListSessionItemsRequest, call: Call) -> pb.ListSessionItemsResponse:
        store_name, session_id = session_names.split(request.parent)
        _, descending = ordering.parse(request.order_by, "create_time")
        page = Page(request, (request.parent, descending), _start(request, descending), maximum=1000)
        resumed_by = "page_token" if request.page_token else "start_item_id" if request.start_item_id else ""
        is_tail = descending and not resumed_by

        def require_own(actor_id: str) -> None:
            call.owner = actor_id
            if call.only_actor not in (None, actor_id):
                raise names.missing(request.parent)

        async def read(store: Store) -> ItemPage:
            session = (store.uid, session_id)
            if is_tail and (current := await self._tails.get(session, request.item_format, page.size)):
                require_own(current.actor_id)
                return current
            rows = await queries.list_items(self._db, session, page.after[1], descending, page.limit)
            if not rows:
                raise names.missing(request.parent)
            require_own(rows[0]["actor_id"])
            items = _render_page(rows, request.item_format, page.size)
            if is_tail:
                self._tails.put(session, items)
            return items

        items = await self._stores.within(store_name, call.principal, READ, read)
        if resumed_by and page.after[0] != items.uid:
            raise InvalidArgument(f"{resumed_by} does not belong to {request.parent}. List again without it.")
        response = forms.to_list_response(items.pieces, request.item_format)
        if items.more:
            response.next_page_token = page.token((items.uid, items.seqs[-1]))
        return response

    async def PopSessionItem(self, request: pb.PopSessionItemRequest, call: Call) -> pb.PopSessionItemResponse:
        _, popped = await self._write(
            request,
            call,
            lambda session, expected: trims.pop(self._db, session, request.request_id, expected, call.only_actor),
        )
        if popped["seq"] is None:
            return pb.PopSessionItemResponse()
        return pb.PopSessionItemResponse(item=forms.to_message(popped["uid"], popped[3:], request.item_format))

    async def ClearSessionItems(self, request: pb.ClearSessionItemsRequest, call: Call) -> Empty:
        async def clear(session: SessionKey, expected: int | None) -> Row | None:
            async with self._locks.bulk:
                return await trims.clear(self._db, session, expected, call.only_actor)

        await self._write(request, call, clear)
        return Empty()

    async def _write(
        self, request: Write, call: Call, statement: Callable[[SessionKey, int | None], Awaitable[Row | None]]
    ) -> tuple[SessionKey, Row]:
        store_name, session_id = session_names.split(request.parent)
        expected = request.expected_revision if request.HasField("expected_revision") else None

        async def write(store: Store) -> tuple[SessionKey, Row]:
            session = (store.uid, session_id)
            if call.audited:
                call.owner = await queries.actor_of(self._db, session)
            async with self._locks.writing(request.parent):
                result = await statement(session, expected)
            if result is None:
                raise names.missing(request.parent)
            return session, result

        session, result = await self._stores.within(store_name, call.principal, WRITE, write)
        if result["outcome"] == "stale":
            raise Aborted(
                f"{request.parent} is at revision {result['revision']}, not expected_revision {expected}. "
                "Read it again, then retry."
            )
        return session, result

    async def _stored(self, sent: list[forms.NewItem], receipt: Row) -> list[forms.StoredItem]:
        first_seq, count, kept = receipt["first_seq"], receipt["stored_count"], receipt["kept"]
        kept_items = sent[:count] if kept is None else [sent[number - 1] for number in kept if number <= len(sent)]
        stored: dict[int, forms.StoredItem] = {
            seq: (seq, item.data, receipt["create_time"], item.event_time, item.dedupe_key)
            for seq, item in enumerate(kept_items, first_seq)
        }
        if receipt["outcome"] == "repeated":
            # A repeat need not carry what the first call did. Only items popped since are taken on trust.
            rows = await queries.items_between(self._db, receipt["uid"], first_seq, first_seq + count - 1)
            stored.update((row["seq"], row) for row in rows)
            return [stored[seq] for seq in sorted(stored)]
        return list(stored.values())


def _echo(
    receipt: Row, stored: list[forms.StoredItem], form: "pb.ItemFormat.V", size: int
) -> pb.AppendSessionItemsResponse:
    """A committed append must not fail because a gRPC client cannot read its answer."""
    uid, response = receipt["uid"], pb.AppendSessionItemsResponse(revision=receipt["revision"])
    if form == pb.ITEM_FORMAT_JSON_PAGE:
        response.session_items_json = forms.json_array(forms.render(uid, item, form) for item in stored)
        return response
    if form != pb.ITEM_FORMAT_IDS_ONLY and size <= PAGE_BYTES:
        echo = [forms.to_message(uid, item, form) for item in stored]
        if sum(item.ByteSize() for item in echo) <= PAGE_BYTES:
            response.session_items.extend(echo)
            return response
    create_time = to_timestamp(receipt["create_time"])
    for item in stored:
        response.session_items.add(item_id=forms.item_id(uid, item[0]), create_time=create_time)
    return response


def _render_page(rows: list[Row], form: "pb.ItemFormat.V", size: int) -> ItemPage:
    """Postgres has cut the page by the items' text. As Values they may be larger."""
    first, room = rows[0], PAGE_BYTES
    page = ItemPage(
        first["uid"],
        first["actor_id"],
        (first["revision"], first["last_activity_time"]),
        form,
        size,
        [],
        [],
        more=False,
    )
    for row in rows[:size]:
        if row[1] is None:
            break
        piece = forms.render(page.uid, row[:5], form)
        room -= len(piece)
        if room < 0 and page.pieces:
            break
        page.seqs.append(row[0])
        page.pieces.append(piece)
    page.more = 0 < len(page.seqs) < len(rows)
    return page


def _start(request: pb.ListSessionItemsRequest, descending: bool) -> tuple[int, int]:
    """The session's uid, if the request names one, and the seq that the first page comes after."""
    if not request.start_item_id:
        return 0, LAST_UID if descending else 0
    uid, seq = forms.parse_item_id(request.start_item_id)
    return uid, seq + 1 if descending else seq - 1
