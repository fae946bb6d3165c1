"""Stores and who may use them. Session stores and memory stores follow the same rules."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from google.protobuf.message import Message

from afterturn.access.call import Principal
from afterturn.access.recent import Recent
from afterturn.access.store_queries import StoreQueries
from afterturn.db.database import Database, Row
from afterturn.errors import AlreadyExists, NotFound, PermissionDenied
from afterturn.rpc import names
from afterturn.rpc.paging import Page, PagedRequest
from afterturn.v1.access_pb2 import READ, WRITE, PermissionLevel, StorePermission, StorePrincipal
from afterturn.v1.actors_pb2 import EraseActorResponse

Result = TypeVar("Result")
Resource = TypeVar("Resource", bound=Message)


@dataclass(frozen=True, slots=True)
class Store:
    """A store that the caller has been let into."""

    uid: int
    name: str


class StoreCatalog:
    """Methods take the store's resource name, or return its row of `SCHEMA.stores`."""

    def __init__(self, db: Database, access_db: Database, schema: str, collection: str) -> None:
        self._queries = StoreQueries(db, access_db, schema)
        self._collection = collection
        self._recent: Recent[tuple[str, int, int], Store] = Recent()
        db.on_new_server(self._recent.clear)

    async def open(self, name: str, principal: Principal, permission: "PermissionLevel.V", uid: int = 0) -> Store:
        """With `uid`, a later store that took the same id is not found."""
        row = await self._find(name, principal)
        if uid and row["uid"] != uid:
            raise NotFound(f"{name} was deleted. The store that has its id now is another one.")
        if _level(row, principal) < permission:
            needed = PermissionLevel.Name(permission)
            raise PermissionDenied(f"{principal.name} needs {needed} on {name}. Its creator or an admin can grant it.")
        return Store(row["uid"], name)

    async def reopen(self, name: str, principal: Principal, permission: "PermissionLevel.V", uid: int) -> Store:
        """`open` without its query, for a read by uid that may find nothing once the store is gone."""
        recent, key = self._recent.current(), (name, principal.uid, permission)
        if recent.get(key) != Store(uid, name):
            recent[key] = await self.open(name, principal, permission, uid)
        return recent[key]

    async def within(
        self,
        name: str,
        principal: Principal,
        permission: "PermissionLevel.V",
        operation: Callable[[Store], Awaitable[Result]],
    ) -> Result:
        """`open` without its query, for a busy operation that raises NotFound when the store is gone."""
        recent, key = self._recent.current(), (name, principal.uid, permission)
        if remembered := recent.get(key):
            try:
                return await operation(remembered)
            except NotFound:
                # Another replica may have deleted the store and made a new one under its id.
                if await self.open(name, principal, permission) == remembered:
                    raise
        store = recent[key] = await self.open(name, principal, permission)
        return await operation(store)

    async def erase_everywhere(
        self, principal: Principal, erase: Callable[[Store], Awaitable[bool]]
    ) -> EraseActorResponse:
        """Calls `erase`, which says whether it found something, for each store that the principal may write."""
        response = EraseActorResponse()
        for row in await self._queries.every(principal):
            store = Store(row["uid"], f"{self._collection}/{row['store_id']}")
            if _level(row, principal) < WRITE:
                response.unreached_stores.append(store.name)
                continue
            with suppress(NotFound):  # The store has just been deleted.
                if await erase(store):
                    response.erased_stores.append(store.name)
        return response

    async def create(
        self, store_id: str, principal: Principal, description: str, metadata: Mapping[str, str], display_name: str = ""
    ) -> Row:
        if row := await self._queries.create(store_id, principal, display_name, description, dict(metadata)):
            return row
        raise AlreadyExists(f"{self._collection}/{store_id} already exists. Use it, or choose another id.")

    async def get(self, name: str, principal: Principal) -> Row:
        """Any principal may see what stores there are, but an actor only those that it can read."""
        if principal.scope:
            await self.open(name, principal, READ)
        return await self._find(name, principal)

    async def page(self, request: PagedRequest, convert: Callable[[Row], Resource]) -> tuple[list[Resource], str]:
        page = Page(request, self._collection, ("",))
        rows = await self._queries.page(page.after[0], page.limit)
        return page.fill(rows, convert, lambda row: (row["store_id"],)), page.next_token

    async def update(self, name: str, principal: Principal, source: Message, leaves: set[str]) -> Row:
        """Takes `display_name`, `description` and `metadata` from the source, where `leaves` names them."""
        uid = await self._manage(name, principal)
        changes = {leaf: getattr(source, leaf) for leaf in leaves}
        metadata = dict(changes["metadata"]) if "metadata" in changes else None
        if row := await self._queries.update(uid, changes.get("display_name"), changes.get("description"), metadata):
            return row
        raise names.missing(name)

    async def delete(self, name: str, principal: Principal) -> None:
        await self._queries.delete(await self._manage(name, principal))
        self._recent.clear()

    async def grant(self, name: str, principal: Principal, holder: StorePrincipal, level: "PermissionLevel.V") -> None:
        await self._queries.grant(await self._manage(name, principal), holder, level)

    async def revoke(self, name: str, principal: Principal, holder: StorePrincipal) -> None:
        await self._queries.revoke(await self._manage(name, principal), holder)
        self._recent.clear()

    async def grants(self, name: str, principal: Principal, request: PagedRequest) -> tuple[list[StorePermission], str]:
        uid = await self._manage(name, principal)
        page = Page(request, (self._collection, uid, "grants"), ("", 0), default=100, maximum=1000)
        rows = await self._queries.grants(uid, page.after, page.limit)
        return page.fill(rows, _grant, lambda row: (row["principal_name"], row["principal_type"])), page.next_token

    async def own_permission(self, name: str, principal: Principal) -> StorePermission:
        level = _level(await self._find(name, principal), principal)
        holder = StorePrincipal(name=principal.name, principal_type=principal.type)
        return StorePermission(principal=holder, permission=level)

    async def _find(self, name: str, principal: Principal) -> Row:
        (store_id,) = names.parse(name, self._collection)
        if row := await self._queries.find(store_id, principal):
            return row
        raise names.missing(name)

    async def _manage(self, name: str, principal: Principal) -> int:
        row = await self._find(name, principal)
        if not principal.admin and row["creator_uid"] != principal.uid:
            raise PermissionDenied(f"Only the creator of {name} or an admin may manage it.")
        return int(row["uid"])


def _level(store: Row, principal: Principal) -> "PermissionLevel.V":
    return WRITE if store["creator_uid"] == principal.uid else PermissionLevel.ValueType(store["granted"])


def _grant(row: Row) -> StorePermission:
    holder = StorePrincipal(name=row["principal_name"], principal_type=row["principal_type"])
    return StorePermission(principal=holder, permission=row["permission"])
