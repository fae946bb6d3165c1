"""The Principals service."""

from datetime import timedelta

from google.protobuf.empty_pb2 import Empty

from afterturn.access import queries, tokens
from afterturn.access.call import Call
from afterturn.db.database import Database, Row
from afterturn.errors import (
    AlreadyExists,
    FailedPrecondition,
    InvalidArgument,
    NotFound,
    PermissionDenied,
    Unauthenticated,
)
from afterturn.rpc import names
from afterturn.rpc.paging import Page
from afterturn.rpc.times import to_timestamp
from afterturn.v1 import access_pb2 as pb

_MAX_TTL = timedelta(days=36_525)
_EXCHANGED_TTL = _ACTOR_TTL = timedelta(hours=1)


class PrincipalHandlers:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def CreatePrincipal(self, request: pb.CreatePrincipalRequest, call: Call) -> pb.Principal:
        _require_admin(call)
        wanted = request.principal
        principal_type = wanted.principal_type or pb.SERVICE_PRINCIPAL
        if row := await queries.create_principal(self._db, wanted.name, principal_type, wanted.admin):
            return _principal(row)
        raise AlreadyExists(f"principals/{wanted.name} already exists. Choose another name.")

    async def GetPrincipal(self, request: pb.GetPrincipalRequest, call: Call) -> pb.Principal:
        _require_admin(call)
        return _principal(await self._find(request.name))

    async def GetCaller(self, request: pb.GetCallerRequest, call: Call) -> pb.Principal:
        return _principal(await self._find(f"principals/{call.principal.name}"))

    async def ListPrincipals(self, request: pb.ListPrincipalsRequest, call: Call) -> pb.ListPrincipalsResponse:
        _require_admin(call)
        page = Page(request, "principals", ("",))
        rows = await queries.list_principals(self._db, page.after[0], page.limit)
        principals = page.fill(rows, _principal, lambda row: (row["name"],))
        return pb.ListPrincipalsResponse(principals=principals, next_page_token=page.next_token)

    async def DeletePrincipal(self, request: pb.DeletePrincipalRequest, call: Call) -> Empty:
        _require_admin(call)
        (name,) = names.parse(request.name, "principals")
        if name == queries.ADMIN:
            raise FailedPrecondition("principals/admin cannot be deleted. Change AFTERTURN_ADMIN_TOKEN instead.")
        if not await queries.delete_principal(self._db, name):
            raise _missing(request.name)
        return Empty()

    async def CreateToken(self, request: pb.CreateTokenRequest, call: Call) -> pb.Token:
        _require_admin(call)
        (name,) = names.parse(request.parent, "principals")
        secret = tokens.new_secret()
        if row := await queries.create_token(self._db, name, secret, _ttl(request)):
            return _token(f"{request.parent}/tokens", row, secret)
        raise _missing(request.parent)

    async def ExchangeToken(self, request: pb.ExchangeTokenRequest, call: Call) -> pb.Token:
        if request.principal_name not in ("", call.principal.name):
            raise Unauthenticated("The token belongs to another principal than the one named.")
        shown, secret = tokens.bearer(call.credentials.authorization), tokens.new_secret()
        if row := await queries.exchange_token(self._db, shown, secret, _EXCHANGED_TTL):
            return _token(f"principals/{call.principal.name}/tokens", row, secret)
        raise Unauthenticated("Only a token that an admin created can be exchanged.")

    async def ListTokens(self, request: pb.ListTokensRequest, call: Call) -> pb.ListTokensResponse:
        _require_admin(call)
        uid = (await self._find(request.parent))["uid"]
        page = Page(request, ("tokens", uid), (0,))
        rows = await queries.list_tokens(self._db, uid, page.after[0], page.limit)
        found = page.fill(rows, lambda row: _token(f"{request.parent}/tokens", row), lambda row: (row["uid"],))
        return pb.ListTokensResponse(tokens=found, next_page_token=page.next_token)

    async def DeleteToken(self, request: pb.DeleteTokenRequest, call: Call) -> Empty:
        _require_admin(call)
        name, token_id = names.parse(request.name, "principals", "tokens")
        if not await queries.delete_token(self._db, name, token_id):
            raise _missing(request.name)
        return Empty()

    async def CreateActorToken(self, request: pb.CreateActorTokenRequest, call: Call) -> pb.Token:
        for store in request.stores:
            holds_memory = store.startswith(names.MEMORY_STORES)
            names.parse(store, names.MEMORY_STORES if holds_memory else names.SESSION_STORES)
        maker, secret, ttl = call.principal, tokens.new_secret(tokens.ACTOR_PREFIX), _ttl(request)
        ttl = _ACTOR_TTL if ttl is None else ttl
        made_with = maker.jwt_expire_time or tokens.bearer(call.credentials.authorization)
        if row := await queries.create_actor_token(self._db, maker.uid, made_with, secret, ttl, request):
            return _token(names.ACTOR_TOKENS, row, secret)
        raise Unauthenticated(f"principals/{maker.name} has just been deleted.")

    async def DeleteActorToken(self, request: pb.DeleteActorTokenRequest, call: Call) -> Empty:
        (token_id,) = names.parse(request.name, names.ACTOR_TOKENS)
        if not await queries.delete_actor_token(
            self._db, token_id, None if call.principal.admin else call.principal.uid
        ):
            raise _missing(request.name)
        return Empty()

    async def _find(self, resource_name: str) -> Row:
        (name,) = names.parse(resource_name, "principals")
        if row := await queries.principal_by_name(self._db, name):
            return row
        raise _missing(resource_name)


def _require_admin(call: Call) -> None:
    if not call.principal.admin:
        raise PermissionDenied("Only an admin may manage principals and tokens.")


def _missing(name: str) -> NotFound:
    return NotFound(f"{name} does not exist.")


def _ttl(request: pb.CreateTokenRequest | pb.CreateActorTokenRequest) -> timedelta | None:
    if not request.HasField("ttl"):
        return None
    seconds = request.ttl.seconds + request.ttl.nanos / 1e9
    if not 0 < seconds <= _MAX_TTL.total_seconds():
        raise InvalidArgument("ttl must be positive and at most 100 years, or left out.")
    return timedelta(seconds=seconds)


def _principal(row: Row) -> pb.Principal:
    return pb.Principal(
        name=row["name"], principal_type=row["type"], admin=row["admin"], create_time=to_timestamp(row["create_time"])
    )


def _token(collection: str, row: Row, secret: str = "") -> pb.Token:
    return pb.Token(
        name=f"{collection}/{row['token_id']}",
        token=secret,
        create_time=to_timestamp(row["create_time"]),
        expire_time=to_timestamp(row["expire_time"]),
    )
