"""Memory stores and their grants."""

from google.protobuf.empty_pb2 import Empty

from afterturn.access.call import Call
from afterturn.access.stores import StoreCatalog
from afterturn.db.database import Row
from afterturn.errors import InvalidArgument
from afterturn.memory.search.engine import Search
from afterturn.rpc import masks
from afterturn.rpc.formats import FORMATS
from afterturn.rpc.names import MEMORY_STORES
from afterturn.rpc.times import to_timestamp
from afterturn.v1 import memory_pb2 as pb
from afterturn.v1.access_pb2 import StorePermission
from afterturn.v1.options_pb2 import STORE_ID


class StoreHandlers:
    def __init__(self, stores: StoreCatalog, search: Search) -> None:
        self._stores = stores
        self._search = search

    async def CreateMemoryStore(self, request: pb.CreateMemoryStoreRequest, call: Call) -> pb.ManagedMemoryStore:
        given = request.managed_memory_store
        store_id = request.managed_memory_store_id or given.display_name
        if problem := FORMATS[STORE_ID](store_id):
            raise InvalidArgument(f"Give managed_memory_store_id. Without it display_name is the id, and {problem}.")
        row = await self._stores.create(store_id, call.principal, given.description, given.metadata, given.display_name)
        return _store_message(row)

    async def GetMemoryStore(self, request: pb.GetMemoryStoreRequest, call: Call) -> pb.ManagedMemoryStore:
        return _store_message(await self._stores.get(request.name, call.principal))

    async def ListMemoryStores(self, request: pb.ListMemoryStoresRequest, call: Call) -> pb.ListMemoryStoresResponse:
        stores, token = await self._stores.page(request, _store_message)
        return pb.ListMemoryStoresResponse(managed_memory_stores=stores, next_page_token=token)

    async def UpdateMemoryStore(self, request: pb.UpdateMemoryStoreRequest, call: Call) -> pb.ManagedMemoryStore:
        given = request.managed_memory_store
        leaves = masks.resolve(request.update_mask, given)
        return _store_message(await self._stores.update(given.name, call.principal, given, leaves))

    async def DeleteMemoryStore(self, request: pb.DeleteMemoryStoreRequest, call: Call) -> Empty:
        row = await self._stores.get(request.name, call.principal)
        await self._stores.delete(request.name, call.principal)
        self._search.forget(row["uid"])
        return Empty()

    async def GrantMemoryStorePermission(self, request: pb.GrantMemoryStorePermissionRequest, call: Call) -> Empty:
        await self._stores.grant(request.name, call.principal, request.principal, request.permission)
        return Empty()

    async def RevokeMemoryStorePermission(self, request: pb.RevokeMemoryStorePermissionRequest, call: Call) -> Empty:
        await self._stores.revoke(request.name, call.principal, request.principal)
        return Empty()

    async def ListMemoryStorePermissions(
        self, request: pb.ListMemoryStorePermissionsRequest, call: Call
    ) -> pb.ListMemoryStorePermissionsResponse:
        grants, token = await self._stores.grants(request.parent, call.principal, request)
        return pb.ListMemoryStorePermissionsResponse(memory_store_permissions=grants, next_page_token=token)

    async def GetMemoryStorePermission(
        self, request: pb.GetMemoryStorePermissionRequest, call: Call
    ) -> StorePermission:
        return await self._stores.own_permission(request.name, call.principal)


def _store_message(row: Row) -> pb.ManagedMemoryStore:
    return pb.ManagedMemoryStore(
        name=f"{MEMORY_STORES}/{row['store_id']}",
        display_name=row["display_name"] or row["store_id"],
        description=row["description"],
        metadata=row["metadata"],
        creator_user_id=row["creator_name"],
        owner_user_id=row["creator_name"],
        create_time=to_timestamp(row["create_time"]),
        update_time=to_timestamp(row["update_time"]),
    )
