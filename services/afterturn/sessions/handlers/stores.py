"""SessionStore: the stores and their grants."""

from google.protobuf.empty_pb2 import Empty

from afterturn.access.call import Call
from afterturn.access.stores import StoreCatalog
from afterturn.db.database import Database, Row
from afterturn.errors import InvalidArgument
from afterturn.rpc import masks, names
from afterturn.rpc.times import to_timestamp
from afterturn.sessions.queries import searching
from afterturn.v1 import sessions_pb2 as pb
from afterturn.v1.access_pb2 import StorePermission


class StoreHandlers:
    def __init__(self, db: Database, stores: StoreCatalog) -> None:
        self._db = db
        self._stores = stores

    async def CreateSessionStore(self, request: pb.CreateSessionStoreRequest, call: Call) -> pb.ManagedSessionStore:
        ids = {request.session_store_id, request.session_store_name} - {""}
        if len(ids) != 1:
            raise InvalidArgument("Give session_store_id or its alias session_store_name. Given both, they must agree.")
        wanted = request.session_store
        row = await self._stores.create(ids.pop(), call.principal, wanted.description, wanted.metadata)
        return _store(await self._with_searchable(row, searchable=True) if wanted.searchable else row)

    async def GetSessionStore(self, request: pb.GetSessionStoreRequest, call: Call) -> pb.ManagedSessionStore:
        return _store(await self._stores.get(request.name, call.principal))

    async def ListSessionStores(self, request: pb.ListSessionStoresRequest, call: Call) -> pb.ListSessionStoresResponse:
        stores, token = await self._stores.page(request, _store)
        return pb.ListSessionStoresResponse(session_stores=stores, next_page_token=token)

    async def UpdateSessionStore(self, request: pb.UpdateSessionStoreRequest, call: Call) -> pb.ManagedSessionStore:
        wanted = request.session_store
        leaves = masks.resolve(request.update_mask, wanted)
        row = await self._stores.update(wanted.name, call.principal, wanted, leaves)
        return _store(await self._with_searchable(row, wanted.searchable) if "searchable" in leaves else row)

    async def DeleteSessionStore(self, request: pb.DeleteSessionStoreRequest, call: Call) -> Empty:
        await self._stores.delete(request.name, call.principal)
        return Empty()

    async def GrantSessionStorePermission(self, request: pb.GrantSessionStorePermissionRequest, call: Call) -> Empty:
        await self._stores.grant(request.name, call.principal, request.principal, request.permission)
        return Empty()

    async def RevokeSessionStorePermission(self, request: pb.RevokeSessionStorePermissionRequest, call: Call) -> Empty:
        await self._stores.revoke(request.name, call.principal, request.principal)
        return Empty()

    async def ListSessionStorePermissions(
        self, request: pb.ListSessionStorePermissionsRequest, call: Call
    ) -> pb.ListSessionStorePermissionsResponse:
        grants, token = await self._stores.grants(request.parent, call.principal, request)
        return pb.ListSessionStorePermissionsResponse(session_store_permissions=grants, next_page_token=token)

    async def GetSessionStorePermission(
        self, request: pb.GetSessionStorePermissionRequest, call: Call
    ) -> StorePermission:
        return await self._stores.own_permission(request.name, call.principal)

    async def _with_searchable(self, store: Row, searchable: bool) -> Row:
        return await searching.set_searchable(self._db, store["uid"], searchable) or store


def _store(row: Row) -> pb.ManagedSessionStore:
    return pb.ManagedSessionStore(
        name=f"{names.SESSION_STORES}/{row['store_id']}",
        session_store_id=row["store_id"],
        session_store_name=row["store_id"],
        description=row["description"],
        metadata=row["metadata"],
        searchable=row["searchable_time"] is not None,
        creator_user_id=row["creator_name"],
        create_time=to_timestamp(row["create_time"]),
        update_time=to_timestamp(row["update_time"]),
    )
