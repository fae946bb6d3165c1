"""From credentials to a principal."""

from dataclasses import replace
from datetime import datetime

from afterturn.access import queries, tokens
from afterturn.access.call import SYSTEM, ActorScope, Credentials, Principal
from afterturn.access.recent import Recent
from afterturn.access.settings import OidcSettings
from afterturn.db.database import Database, Row
from afterturn.errors import PermissionDenied, Unauthenticated
from afterturn.rpc import names
from afterturn.rpc.formats import FORMATS
from afterturn.v1.access_pb2 import WRITE
from afterturn.v1.options_pb2 import ACTOR_ID


class Authenticator:
    def __init__(self, db: Database, settings: OidcSettings) -> None:
        self._db = db
        self._settings = settings
        self._oidc = None
        if settings.oidc_issuer:
            from afterturn.access.oidc import OidcVerifier  # Its libraries are large, and most servers need none.

            self._oidc = OidcVerifier(settings.oidc_issuer, settings)
        self._recent: Recent[str | int, Principal] = Recent()
        db.on_new_server(self._recent.clear)

    async def authenticate(self, credentials: Credentials) -> Principal:
        shown = credentials.authorization if credentials.acting_for is None else credentials.acting_for
        recent = self._recent.current()
        if shown not in recent:
            recent[shown] = await (self._by_header(shown) if isinstance(shown, str) else self._by_uid(shown))
        return recent[shown]

    async def _by_header(self, header: str) -> Principal:
        secret = tokens.bearer(header)
        if secret.startswith(tokens.ACTOR_PREFIX) and (row := await queries.principal_by_actor_token(self._db, secret)):
            return replace(_principal(row), admin=False, scope=_scope(row))
        if row := await queries.principal_by_token(self._db, secret):
            return _principal(row)
        if self._oidc and secret.count(".") == 2:
            return await self._by_jwt(*await self._oidc.verify(secret))
        raise Unauthenticated("The token is unknown, expired or revoked. Ask an admin for a new one.")

    async def _by_jwt(self, name: str, expire_time: datetime) -> Principal:
        if not (acts_as := self._settings.oidc_actor_principal):
            return replace(await self._by_jwt_name(name), jwt_expire_time=expire_time)
        if not name or FORMATS[ACTOR_ID](name):
            raise Unauthenticated(f"The JWT's `{self._settings.oidc_actor_claim}` claim is not an actor's id.")
        scope = ActorScope(name, WRITE, frozenset(self._settings.oidc_shared_actor_ids))
        return replace(await self._by_jwt_name(acts_as), admin=False, scope=scope)

    async def _by_jwt_name(self, name: str) -> Principal:
        # `admin` exists without anyone having chosen to trust the issuer's user of that name.
        if name != queries.ADMIN and (row := await queries.principal_by_name(self._db, name)):
            return _principal(row)
        raise Unauthenticated(f"The JWT stands for {name!r}, which is not a principal that an admin has created.")

    async def _by_uid(self, uid: int) -> Principal:
        if uid == SYSTEM.uid:
            return SYSTEM
        if row := await queries.principal_by_uid(self._db, uid):
            return _principal(row)
        raise PermissionDenied("The principal that this work runs as has been deleted.")


def _principal(row: Row) -> Principal:
    return Principal(
        row["uid"], row["name"], row["type"], row["admin"], row["name_deleted"], row["name_and_type_deleted"]
    )


def _scope(row: Row) -> ActorScope:
    shared, name = frozenset(row["shared_actor_ids"]), f"{names.ACTOR_TOKENS}/{row['token_id']}"
    return ActorScope(row["actor_id"], row["permission"], shared, frozenset(row["stores"]), name)
