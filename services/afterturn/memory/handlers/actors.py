"""The actors in a store, and erasing one."""

from google.protobuf.empty_pb2 import Empty

from afterturn.access.call import Call
from afterturn.access.stores import StoreCatalog
from afterturn.db.database import Database, Row
from afterturn.memory import writes
from afterturn.memory.queries import actors
from afterturn.memory.search.engine import Search
from afterturn.rpc.paging import Page
from afterturn.rpc.times import to_timestamp
from afterturn.v1 import memory_pb2 as pb
from afterturn.v1.access_pb2 import READ, WRITE


class ActorHandlers:
    def __init__(self, db: Database, stores: StoreCatalog, search: Search) -> None:
        self._db = db
        self._stores = stores
        self._search = search

    async def ListMemoryActors(self, request: pb.ListMemoryActorsRequest, call: Call) -> pb.ListMemoryActorsResponse:
        store = await self._stores.open(request.parent, call.principal, READ)
        page = Page(request, ("memory actors", store.uid), ("",))
        rows = await actors.page(self._db, store, page.after[0], page.limit, show_past=request.show_past)
        listed = page.fill(rows, _actor_message, lambda row: (row["actor_id"],))
        return pb.ListMemoryActorsResponse(actors=listed, next_page_token=page.next_token)

    async def EraseMemoryActor(self, request: pb.EraseMemoryActorRequest, call: Call) -> Empty:
        store = await self._stores.open(request.parent, call.principal, WRITE)
        async with writes.locked(self._db, store, request.actor_id) as actor:
            await actors.erase(actor)
        self._search.forget(store.uid, request.actor_id)
        return Empty()


def _actor_message(row: Row) -> pb.MemoryActor:
    return pb.MemoryActor(
        actor_id=row["actor_id"], entry_count=row["entry_count"], update_time=to_timestamp(row["update_time"])
    )
