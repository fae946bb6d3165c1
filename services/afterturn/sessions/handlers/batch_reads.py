"""SessionStore: what is new in several sessions."""

from functools import partial
from itertools import chain, repeat

from afterturn.access.call import Call
from afterturn.access.stores import Store, StoreCatalog
from afterturn.db.batching import Batcher
from afterturn.db.database import Database, Row
from afterturn.errors import InvalidArgument
from afterturn.rpc import names
from afterturn.rpc.times import to_timestamp
from afterturn.sessions import item_forms as forms
from afterturn.sessions import session_names
from afterturn.sessions.queries import batch_reads as queries
from afterturn.sessions.queries.batch_reads import Wanted
from afterturn.v1 import sessions_pb2 as pb
from afterturn.v1.access_pb2 import READ


class BatchReadHandlers:
    def __init__(self, db: Database, stores: StoreCatalog) -> None:
        self._stores = stores
        self._reads: Batcher[list[Wanted], list[list[Row]]] = Batcher(partial(queries.read, db))

    async def BatchReadSessions(self, request: pb.BatchReadSessionsRequest, call: Call) -> pb.BatchReadSessionsResponse:
        session_ids = [session_names.id_within(request.parent, name) for name in request.names]
        if len(request.start_item_ids) > len(session_ids):
            raise InvalidArgument("start_item_ids has more elements than names.")

        async def read(store: Store) -> list[list[Row]]:
            starts = zip(session_ids, chain(request.start_item_ids, repeat("")), strict=False)
            wanted = [Wanted(store.uid, session_id, *forms.parse_item_id(start)) for session_id, start in starts]
            found = await self._reads.submit(wanted)
            if not found or not all(found):
                raise names.missing(request.parent)
            return found

        response = pb.BatchReadSessionsResponse()
        found = await self._stores.within(request.parent, call.principal, READ, read)
        for session_id, rows in zip(session_ids, found, strict=True):
            if (actor_id := rows[0]["actor_id"]) is None:
                continue
            if call.only_actor in (None, actor_id):
                response.session_reads.append(_session_read(session_id, rows, request.item_format))
            else:
                call.owner = actor_id  # The audit line takes the others from the answer.
        return response


def _session_read(session_id: str, rows: list[Row], form: "pb.ItemFormat.V") -> pb.SessionRead:
    session = rows[0]
    pieces = [forms.render(session["uid"], row[:5], form) for row in rows if row["seq"] is not None]
    items = forms.to_list_response(pieces, form)
    return pb.SessionRead(
        session_id=session_id,
        actor_id=session["actor_id"],
        revision=session["revision"],
        last_activity_time=to_timestamp(session["last_activity_time"]),
        session_items=items.session_items,
        session_items_json=items.session_items_json,
        items_omitted=not session["fits"],
    )
