"""Changes, and undoing them."""

import re

from afterturn.access.call import Call
from afterturn.access.stores import Store, StoreCatalog
from afterturn.db.database import Database
from afterturn.errors import NotFound
from afterturn.memory import paths, reverts, writes
from afterturn.memory.change import Change
from afterturn.memory.handlers.entries import open_child
from afterturn.memory.messages import change_message
from afterturn.memory.queries import changes
from afterturn.rpc.paging import LAST_UID, Page
from afterturn.v1 import memory_pb2 as pb
from afterturn.v1.access_pb2 import READ, WRITE, PermissionLevel

_CHANGE_ID = re.compile(r"[1-9][0-9]{0,17}")


class HistoryHandlers:
    def __init__(self, db: Database, stores: StoreCatalog) -> None:
        self._db = db
        self._stores = stores

    async def ListChanges(self, request: pb.ListChangesRequest, call: Call) -> pb.ListChangesResponse:
        paths.check_filter(request.path_prefix, request.path)
        store = await self._stores.open(request.parent, call.principal, READ)
        filters = changes.filters(request)
        page = Page(request, ("changes", store.uid, filters), (LAST_UID,))
        listed = await changes.page(self._db, store, filters, page)
        shown = page.fill(listed, lambda change: change_message(store, change), lambda change: (change.uid,))
        return pb.ListChangesResponse(memory_changes=shown, next_page_token=page.next_token)

    async def GetChange(self, request: pb.GetChangeRequest, call: Call) -> pb.MemoryChange:
        return change_message(*await self._find(request.name, call, READ))

    async def RevertChange(self, request: pb.RevertChangeRequest, call: Call) -> pb.MemoryChange:
        store, change = await self._find(request.name, call, WRITE)
        assert change.uid
        async with writes.locked(self._db, store, change.actor_id) as actor:
            reversal = await reverts.revert(actor, change.uid)
        if not reversal:
            raise _missing(request.name)
        return change_message(store, reversal)

    async def _find(self, name: str, call: Call, permission: "PermissionLevel.V") -> tuple[Store, Change]:
        store, change_id = await open_child(self._stores, name, "changes", call, permission)
        change = await changes.get(self._db, store, int(change_id)) if _CHANGE_ID.fullmatch(change_id) else None
        if change and call.sees_memory_of(change.actor_id, permission):
            return store, change
        raise _missing(name)


def _missing(name: str) -> NotFound:
    return NotFound(f"{name} does not exist. List the store's changes to see those that do.")
