"""The actors in a store, what runs hold about one, and erasing one."""

from functools import partial

import msgspec
from google.protobuf.empty_pb2 import Empty

from afterturn.access.call import Call
from afterturn.access.stores import Store, StoreCatalog
from afterturn.db.database import Database, Row
from afterturn.memory import writes
from afterturn.memory.change import Change
from afterturn.memory.messages import change_message
from afterturn.memory.queries import actors
from afterturn.memory.search.engine import Search
from afterturn.rpc.paging import Page
from afterturn.rpc.times import to_timestamp
from afterturn.v1 import memory_pb2 as pb
from afterturn.v1.access_pb2 import READ, WRITE
from afterturn.v1.actors_pb2 import EraseActorResponse
from afterturn.v1.memory_ledger_pb2 import EraseFromMemoryStoresRequest


class ActorHandlers:
    def __init__(self, db: Database, stores: StoreCatalog, search: Search) -> None:
        self._db = db
        self._stores = stores
        self._search = search

    async def ListMemoryActors(self, request: pb.ListMemoryActorsRequest, call: Call) -> pb.ListMemoryActorsResponse:
        store = await self._stores.open(request.parent, call.principal, READ)
        page = Page(request, ("memory actors", store.uid), ("",))
        rows = await actors.page(
            self._db, store, request.id_contains, page.after[0], page.limit, show_past=request.show_past
        )
        listed = page.fill(rows, _actor_message, lambda row: (row["actor_id"],))
        return pb.ListMemoryActorsResponse(actors=listed, next_page_token=page.next_token)

    async def ListProposals(self, request: pb.ListProposalsRequest, call: Call) -> pb.ListProposalsResponse:
        store = await self._stores.open(request.parent, call.principal, READ)
        page = Page(request, ("proposals", store.uid, request.actor_id), ("", 0))
        rows = await actors.proposals(self._db, store, request.actor_id, page.after, page.limit)
        listed = page.fill(rows, partial(_proposal_message, store), lambda row: (row["run"], row["window_number"]))
        return pb.ListProposalsResponse(proposals=listed, next_page_token=page.next_token)

    async def EraseMemoryActor(self, request: pb.EraseMemoryActorRequest, call: Call) -> Empty:
        await self._erase(request.actor_id, await self._stores.open(request.parent, call.principal, WRITE))
        return Empty()

    async def EraseFromMemoryStores(self, request: EraseFromMemoryStoresRequest, call: Call) -> EraseActorResponse:
        return await self._stores.erase_everywhere(call.principal, partial(self._erase, request.actor_id))

    async def _erase(self, actor_id: str, store: Store) -> bool:
        """Also where nothing is held yet, since a run may be about to write what it has read."""
        async with writes.locked(self._db, store, actor_id) as actor:
            found = await actors.holds_anything(actor)
            await actors.erase(actor)
        self._search.forget(store.uid, actor_id)
        return found


def _proposal_message(store: Store, row: Row) -> pb.ListProposalsResponse.Proposal:
    return pb.ListProposalsResponse.Proposal(
        run=row["run"],
        changes=[change_message(store, change) for change in msgspec.convert(row["preview"], list[Change])],
        rejected_facts=map(pb.RejectedFact.FromString, row["facts"]),
    )


def _actor_message(row: Row) -> pb.MemoryActor:
    return pb.MemoryActor(
        actor_id=row["actor_id"], entry_count=row["entry_count"], update_time=to_timestamp(row["update_time"])
    )
