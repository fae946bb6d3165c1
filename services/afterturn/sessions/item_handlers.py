"""SessionStore: a session's items."""

from collections.abc import Awaitable, Callable

from google.protobuf.empty_pb2 import Empty

from afterturn.access.stores import Store, StoreCatalog
from afterturn.db.database import Database, Row
from afterturn.errors import Aborted, InvalidArgument
from afterturn.limits import PAGE_BYTES
from afterturn.rpc.call import Call
from afterturn.rpc.paging import LAST_UID, Page
from afterturn.sessions import item_forms as forms
from afterturn.sessions import item_queries as queries
from afterturn.sessions import locating, ordering
from afterturn.sessions.turns import Turns
from afterturn.v1 import sessions_pb2 as pb
from afterturn.v1.access_pb2 import READ, WRITE

Write = pb.AppendSessionItemsRequest | pb.PopSessionItemRequest | pb.ClearSessionItemsRequest


class ItemHandlers:
    def __init__(self, db: Database, stores: StoreCatalog, turns: Turns) -> None:
        self._db = db
        self._stores = stores
        self._turns = turns

    async def AppendSessionItems(
        self, request: pb.AppendSessionItemsRequest, call: Call
    ) -> pb.AppendSessionItemsResponse:
        sent = [forms.from_request(index, item) for index, item in enumerate(request.items)]
        receipt = await self._write(
            request,
            call,
            lambda store, id_, expected: queries.append(self._db, store, id_, sent, request.request_id, expected),
        )
        uid, stored = receipt["uid"], await self._stored(sent, receipt)
        form = request.item_format
        if form == pb.ITEM_FORMAT_JSON_PAGE:
            page = forms.to_json_page(uid, stored).decode()
            return pb.AppendSessionItemsResponse(session_items_json=page, revision=receipt["revision"])
        if sum(len(item.data) for item in sent) > PAGE_BYTES:
            form = pb.ITEM_FORMAT_IDS_ONLY
        echo = [forms.to_message(uid, item, form) for item in stored]
        if sum(item.ByteSize() for item in echo) > PAGE_BYTES:
            echo = [forms.to_message(uid, item, pb.ITEM_FORMAT_IDS_ONLY) for item in stored]
        return pb.AppendSessionItemsResponse(session_items=echo, revision=receipt["revision"])

    async def ListSessionItems(self, request: pb.ListSessionItemsRequest, call: Call) -> pb.ListSessionItemsResponse:
        store_name, session_id = locating.split(request.parent)
        _, descending = ordering.parse(request.order_by, "create_time")
        page = Page(request, (request.parent, descending), _start(request, descending), maximum=1000)
        wanted_uid, after_seq = page.after

        async def read(store: Store) -> list[Row]:
            if rows := await queries.list_items(self._db, store.uid, session_id, after_seq, descending, page.limit):
                return rows
            raise locating.missing(request.parent)

        rows = await self._stores.within(store_name, call.principal, READ, read)
        uid = rows[0]["uid"]
        if (request.page_token or request.start_item_id) and wanted_uid != uid:
            given = "page_token" if request.page_token else "start_item_id"
            raise InvalidArgument(f"{given} does not belong to {request.parent}. List again without it.")
        items = [row[:5] for row in rows[: page.size] if row[1] is not None]
        if not items:
            return pb.ListSessionItemsResponse()
        response = pb.ListSessionItemsResponse()
        if request.item_format == pb.ITEM_FORMAT_JSON_PAGE:
            response.session_items_json = forms.to_json_page(uid, items).decode()
        else:
            form = request.item_format
            messages = page.fill(items, lambda item: forms.to_message(uid, item, form), lambda item: (uid, item[0]))
            response.session_items.extend(messages)
        if page.next_token or len(items) < len(rows):
            response.next_page_token = page.next_token or page.token((uid, items[-1][0]))
        return response

    async def PopSessionItem(self, request: pb.PopSessionItemRequest, call: Call) -> pb.PopSessionItemResponse:
        popped = await self._write(
            request, call, lambda store, id_, expected: queries.pop(self._db, store, id_, request.request_id, expected)
        )
        if popped["seq"] is None:
            return pb.PopSessionItemResponse()
        return pb.PopSessionItemResponse(item=forms.to_message(popped["uid"], popped[3:], request.item_format))

    async def ClearSessionItems(self, request: pb.ClearSessionItemsRequest, call: Call) -> Empty:
        async def clear(store_uid: int, session_id: str, expected: int | None) -> Row | None:
            async with self._turns.bulk:
                return await queries.clear(self._db, store_uid, session_id, expected)

        await self._write(request, call, clear)
        return Empty()

    async def _write(
        self, request: Write, call: Call, statement: Callable[[int, str, int | None], Awaitable[Row | None]]
    ) -> Row:
        store_name, session_id = locating.split(request.parent)
        expected = request.expected_revision if request.HasField("expected_revision") else None

        async def write(store: Store) -> Row:
            async with self._turns.writing(request.parent):
                result = await statement(store.uid, session_id, expected)
            if result is None:
                raise locating.missing(request.parent)
            return result

        result = await self._stores.within(store_name, call.principal, WRITE, write)
        if result["outcome"] == "stale":
            raise Aborted(
                f"{request.parent} is at revision {result['revision']}, not expected_revision {expected}. "
                "Read it again, then retry."
            )
        return result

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


def _start(request: pb.ListSessionItemsRequest, descending: bool) -> tuple[int, int]:
    """The session's uid, if the request names one, and the seq that the first page comes after."""
    if not request.start_item_id:
        return 0, LAST_UID if descending else 0
    uid, seq = forms.parse_item_id(request.start_item_id)
    return uid, seq + 1 if descending else seq - 1
