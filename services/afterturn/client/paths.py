"""Turns ids and resource names into URL paths, so that no argument can address anything but what it stands for."""

from functools import lru_cache
from urllib.parse import quote

from afterturn.errors import InvalidArgument


def resource(name: str, *collections: str) -> str:
    """The path of a resource name that must run through exactly these collections."""
    parts = name.split("/")
    if len(parts) != 2 * len(collections) or tuple(parts[::2]) != collections:
        shape = "/".join(f"{collection}/ID" for collection in collections)
        raise InvalidArgument(f"{name!r} is not a name of the form {shape}")
    return "/".join(map(segment, parts))


def top_level(id_or_name: str, collection: str) -> str:
    return resource(id_or_name if "/" in id_or_name else f"{collection}/{id_or_name}", collection)


@lru_cache(maxsize=64)
def session_store(store: str) -> str:
    return top_level(store, "session-stores")


def memory_store(store: str) -> str:
    return top_level(store, "memory-stores")


def entry(name: str) -> str:
    return resource(name, "memory-stores", "entries")


def any_store(name: str) -> str:
    if not name.startswith(("session-stores/", "memory-stores/")):
        raise InvalidArgument(f"{name!r} could be either kind of store: write session-stores/ID or memory-stores/ID")
    return resource(name, name.partition("/")[0])


@lru_cache(maxsize=1024)
def session(store: str, session_id: str) -> str:
    return f"{session_store(store)}/sessions/{segment(session_id)}"


def segment(identifier: str) -> str:
    # A proxy would resolve these away, and the request would reach the parent.
    if identifier in ("", ".", ".."):
        raise InvalidArgument(f"{identifier!r} is not an id")
    return quote(identifier, safe="", errors="surrogatepass")
