"""SessionFeed: what the index of searchable stores follows, and checks itself against."""

from afterturn.access.call import SYSTEM, Call
from afterturn.access.stores import Store, StoreCatalog
from afterturn.db.database import Database
from afterturn.errors import FailedPrecondition, PermissionDenied
from afterturn.rpc import names
from afterturn.rpc.times import to_timestamp
from afterturn.sessions.queries import searching as queries
from afterturn.v1 import session_feed_pb2 as pb
from afterturn.v1.access_pb2 import READ


class SearchFeedHandlers:
    def __init__(self, db: Database, stores: StoreCatalog) -> None:
        self._db = db
        self._stores = stores

    async def ListSearchableStores(
        self, request: pb.ListSearchableStoresRequest, call: Call
    ) -> pb.ListSearchableStoresResponse:
        require_system(call)
        if request.handled_removals:
            await queries.delete_removals(self._db, request.handled_removals)
        response = pb.ListSearchableStoresResponse()
        for uid, store_id, since in await queries.searchable_stores(self._db):
            response.stores.add(uid=uid, name=f"{names.SESSION_STORES}/{store_id}", enable_time=to_timestamp(since))
        if response.stores:
            response.removals.extend(pb.Removal(**row) for row in await queries.removals(self._db))
        return response

    async def DescribeActor(self, request: pb.DescribeActorRequest, call: Call) -> pb.DescribeActorResponse:
        async def describe(store: Store) -> pb.DescribeActorResponse:
            row = await queries.describe_actor(
                self._db, store, request.actor_id, request.session_id, request.known_stamp
            )
            if row is None:
                raise names.missing(store.name)
            fields = dict(row)
            if fields.pop("searchable_time") is None:
                raise not_searchable(store)
            return pb.DescribeActorResponse(store_uid=store.uid, **fields)

        return await self._stores.within(request.store, call.principal, READ, describe)


def require_system(call: Call) -> None:
    if call.principal is not SYSTEM:
        raise PermissionDenied("This method is only for a role on its own business.")


def not_searchable(store: Store) -> FailedPrecondition:
    return FailedPrecondition(f"{store.name} is not searchable. Its creator or an admin can set `searchable` on it.")
