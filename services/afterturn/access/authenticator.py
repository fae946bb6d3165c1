"""From credentials to a principal."""

from afterturn.access import queries
from afterturn.access.recent import Recent
from afterturn.db.database import Database, Row
from afterturn.errors import PermissionDenied, Unauthenticated
from afterturn.rpc.call import SYSTEM, Credentials, Principal


class Authenticator:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._recent: Recent[str | int, Principal] = Recent()

    async def authenticate(self, credentials: Credentials) -> Principal:
        shown = credentials.authorization if credentials.acting_for is None else credentials.acting_for
        recent = self._recent.current()
        if shown not in recent:
            recent[shown] = await (self._by_header(shown) if isinstance(shown, str) else self._by_uid(shown))
        return recent[shown]

    async def _by_header(self, header: str) -> Principal:
        scheme, _, secret = header.strip().partition(" ")
        if scheme.lower() != "bearer" or not secret:
            raise Unauthenticated("Send a token in the header `Authorization: Bearer TOKEN`.")
        if row := await queries.principal_by_token(self._db, secret.strip()):
            return _principal(row)
        raise Unauthenticated("The token is unknown, expired or revoked. Ask an admin for a new one.")

    async def _by_uid(self, uid: int) -> Principal:
        if uid == SYSTEM.uid:
            return SYSTEM
        if row := await queries.principal_by_uid(self._db, uid):
            return _principal(row)
        raise PermissionDenied("The principal that this work runs as has been deleted.")


def _principal(row: Row) -> Principal:
    return Principal(row["uid"], row["name"], row["type"], row["admin"])
