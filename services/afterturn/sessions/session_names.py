"""From a session's resource name to its store."""

from afterturn.errors import InvalidArgument
from afterturn.rpc import names


def split(session_name: str) -> tuple[str, str]:
    """The store's resource name, and the session's id."""
    store_id, session_id = names.parse(session_name, names.SESSION_STORES, "sessions")
    return f"{names.SESSION_STORES}/{store_id}", session_id


def id_within(store_name: str, session_name: str) -> str:
    store, session_id = split(session_name)
    if store != store_name:
        raise InvalidArgument(f"{session_name} is not a session of {store_name}.")
    return session_id


def session_name(store_name: str, session_id: str) -> str:
    return f"{store_name}/sessions/{session_id}"
