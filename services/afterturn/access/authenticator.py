"""From credentials to a principal."""

from afterturn.access import queries, tokens
from afterturn.access.call import SYSTEM, Credentials, Principal
from afterturn.access.recent import Recent
from afterturn.access.settings import OidcSettings
from afterturn.db.database import Database, Row
from afterturn.errors import PermissionDenied, Unauthenticated


class Authenticator:
    def __init__(self, db: Database, settings: OidcSettings) -> None:
        self._db = db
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
        if row := await queries.principal_by_token(self._db, secret):
            return _principal(row)
        if self._oidc and secret.count(".") == 2:
            return await self._by_jwt_name(await self._oidc.principal_name(secret))
        raise Unauthenticated("The token is unknown, expired or revoked. Ask an admin for a new one.")

    async def _by_jwt_name(self, name: str) -> Principal:
        # `admin` exists without anyone having chosen to trust the issuer's user of that name.
        if name != queries.ADMIN and (row := await queries.principal_by_name(self._db, name)):
            return _principal(row)
        raise Unauthenticated(f"The JWT names {name!r}, which is not a principal that an admin has created.")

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
