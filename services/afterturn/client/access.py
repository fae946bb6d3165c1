"""Calls on principals, tokens and grants. A store may be of either kind here, so it needs its resource name."""

from collections.abc import AsyncIterator, Sequence
from datetime import timedelta

from afterturn.client import paths
from afterturn.client.calls import Calls, Empty, given
from afterturn.client.types import Erasure, Grant, Permission, Principal, PrincipalType, Token


class AccessCalls(Calls):
    async def create_principal(
        self, name: str, *, principal_type: PrincipalType = "SERVICE_PRINCIPAL", admin: bool = False
    ) -> Principal:
        body = {"name": name, "principal_type": principal_type, "admin": admin}
        return await self._call("POST", "principals", Principal, body)

    async def get_principal(self, name: str) -> Principal:
        return await self._call("GET", paths.top_level(name, "principals"), Principal)

    async def get_caller(self) -> Principal:
        """The principal that this client's token belongs to."""
        return await self._call("GET", "caller", Principal)

    def list_principals(self, *, limit: int | None = None) -> AsyncIterator[Principal]:
        return self._list("principals", "principals", Principal, limit)

    async def delete_principal(self, name: str) -> None:
        await self._call("DELETE", paths.top_level(name, "principals"), Empty)

    async def create_token(self, principal: str, *, ttl: timedelta | None = None) -> Token:
        """The only time that the token itself is shown."""
        body = {"ttl": _seconds(ttl)}
        return await self._call("POST", f"{paths.top_level(principal, 'principals')}/tokens", Token, body)

    async def exchange_token(self) -> Token:
        """A token that stands for this client's own, for an hour at most."""
        return await self._call("POST", "caller/tokens:exchange", Token, {}, repeatable=True)

    def list_tokens(self, principal: str) -> AsyncIterator[Token]:
        return self._list(f"{paths.top_level(principal, 'principals')}/tokens", "tokens", Token, None)

    async def delete_token(self, name: str) -> None:
        await self._call("DELETE", paths.resource(name, "principals", "tokens"), Empty)

    async def create_actor_token(
        self,
        actor_id: str,
        stores: Sequence[str],
        *,
        permission: Permission = "READ",
        shared_actor_ids: Sequence[str] = (),
        ttl: timedelta | None = None,
    ) -> Token:
        """A token that reaches only this actor's data in these stores, for an hour unless `ttl` says otherwise."""
        body = {"actor_id": actor_id, "stores": stores, "permission": permission, "ttl": _seconds(ttl)}
        return await self._call(
            "POST", "actor-tokens", Token, {**body, "shared_actor_ids": shared_actor_ids}, repeatable=True
        )

    async def delete_actor_token(self, name: str) -> None:
        await self._call("DELETE", paths.top_level(name, "actor-tokens"), Empty)

    async def erase_actor(self, actor_id: str) -> Erasure:
        """Removes the actor for good from every store that the caller may write."""
        return await self._call("POST", "actors:erase", Erasure, {"actor_id": actor_id})

    async def grant(
        self, store: str, principal: str, permission: Permission, *, principal_type: PrincipalType | None = None
    ) -> None:
        body = {"principal": given({"name": principal, "principal_type": principal_type}), "permission": permission}
        await self._call("POST", f"{paths.any_store(store)}/permissions:grant", Empty, body, repeatable=True)

    async def revoke(self, store: str, principal: str, *, principal_type: PrincipalType | None = None) -> None:
        body = {"principal": given({"name": principal, "principal_type": principal_type})}
        await self._call("POST", f"{paths.any_store(store)}/permissions:revoke", Empty, body, repeatable=True)

    def list_grants(self, store: str) -> AsyncIterator[Grant]:
        key = "session_store_permissions" if store.startswith("session-stores/") else "memory_store_permissions"
        return self._list(f"{paths.any_store(store)}/permissions", key, Grant, None)

    async def get_own_grant(self, store: str) -> Grant:
        return await self._call("GET", f"{paths.any_store(store)}/permissions/self", Grant)


def _seconds(ttl: timedelta | None) -> str | None:
    return None if ttl is None else f"{ttl.total_seconds():f}s"
