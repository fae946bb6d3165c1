"""Who is calling."""

from dataclasses import dataclass
from datetime import datetime

from afterturn.errors import PermissionDenied
from afterturn.v1.access_pb2 import PRINCIPAL_TYPE_UNSPECIFIED, READ, PermissionLevel, PrincipalType


@dataclass(frozen=True, slots=True)
class ActorScope:
    """The part of a principal's access that an actor token, or an end user's JWT, has."""

    actor_id: str
    permission: "PermissionLevel.ValueType"
    shared_actor_ids: frozenset[str]
    # Resource names. None: all that the principal may use.
    stores: frozenset[str] | None = None
    # Its resource name. A JWT has none.
    token: str = ""

    def require(self, actor_id: str, *, or_shared: bool = False) -> None:
        if actor_id != self.actor_id and not (or_shared and actor_id in self.shared_actor_ids):
            raise PermissionDenied(f"This token is for the actor {self.actor_id!r}, and cannot do that for another.")


@dataclass(frozen=True, slots=True)
class Principal:
    uid: int
    name: str
    type: "PrincipalType.ValueType"
    admin: bool
    # The last deletion of a principal with its name, and with its name and type. Grants from before are void.
    name_deleted: int = 0
    name_and_type_deleted: int = 0
    scope: ActorScope | None = None
    # When its JWT expires, if it has shown one.
    jwt_expire_time: datetime | None = None

    @property
    def caller(self) -> int | tuple[str, str]:
        """Tells callers apart, for their shares of the server. An actor token or end user is one of its own."""
        return (self.scope.token, self.scope.actor_id) if self.scope else self.uid


@dataclass(slots=True)
class Credentials:
    """What a caller shows: a client's `authorization` header, or the principal that a role acts for."""

    authorization: str = ""
    acting_for: int | None = None


@dataclass(slots=True)
class Call:
    principal: Principal
    credentials: Credentials
    audited: bool = False
    # The actor whose resource the handler has looked up, for the audit line.
    owner: str = ""

    @property
    def only_actor(self) -> str | None:
        """The one actor that the caller is limited to."""
        return self.principal.scope.actor_id if self.principal.scope else None

    def sees_memory_of(self, actor_id: str, permission: "PermissionLevel.V" = READ) -> bool:
        """If not, the resource must seem not to exist. Refuses a change to what the caller may only read."""
        self.owner, scope = actor_id, self.principal.scope
        if scope is None or actor_id == scope.actor_id:
            return True
        if actor_id not in scope.shared_actor_ids:
            return False
        scope.require(actor_id, or_shared=permission == READ)
        return True


# A role on its own business, such as cleaning up. It holds no grant.
SYSTEM = Principal(uid=0, name="", type=PRINCIPAL_TYPE_UNSPECIFIED, admin=False)


def acting_for(principal_uid: int) -> Credentials:
    return Credentials(acting_for=principal_uid)
