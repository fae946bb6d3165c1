"""Resource names, such as `session-stores/support/sessions/case-1`."""

from afterturn.errors import InvalidArgument, NotFound

SESSION_STORES = "session-stores"
MEMORY_STORES = "memory-stores"
ACTOR_TOKENS = "actor-tokens"

_MAX_ID_CHARS = 255


def parse(name: str, *collections: str) -> list[str]:
    """The ids in a name that goes through these collections."""
    parts = name.split("/", 2 * len(collections))
    ids = parts[1::2]
    if len(ids) != len(collections) or tuple(parts[::2]) != collections or "" in ids:
        expected = "/".join(f"{collection}/ID" for collection in collections)
        raise InvalidArgument(f"{name[:300]!r} is not a resource name of the form {expected}.")
    if len(name) > _MAX_ID_CHARS and max(map(len, ids)) > _MAX_ID_CHARS:
        raise InvalidArgument(f"An id in a resource name is longer than the limit of {_MAX_ID_CHARS} characters.")
    return ids


def qualify(id_or_name: str, collection: str) -> str:
    """The resource name of a top-level resource given either way."""
    name = id_or_name if "/" in id_or_name else f"{collection}/{id_or_name}"
    parse(name, collection)
    return name


def missing(name: str) -> NotFound:
    return NotFound(f"{name} does not exist. Create it, or check the id.")
