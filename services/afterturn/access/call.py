"""Who is calling."""

from dataclasses import dataclass

from afterturn.v1.access_pb2 import PRINCIPAL_TYPE_UNSPECIFIED, PrincipalType


@dataclass(frozen=True, slots=True)
class Principal:
    uid: int
    name: str
    type: "PrincipalType.ValueType"
    admin: bool
    # The last deletion of a principal with its name, and with its name and type. Grants from before are void.
    name_deleted: int = 0
    name_and_type_deleted: int = 0


@dataclass(slots=True)
class Credentials:
    """What a caller shows: a client's `authorization` header, or the principal that a role acts for."""

    authorization: str = ""
    acting_for: int | None = None


@dataclass(slots=True)
class Call:
    principal: Principal
    credentials: Credentials


# A role on its own business, such as cleaning up. It holds no grant.
SYSTEM = Principal(uid=0, name="", type=PRINCIPAL_TYPE_UNSPECIFIED, admin=False)


def acting_for(principal_uid: int) -> Credentials:
    return Credentials(acting_for=principal_uid)
