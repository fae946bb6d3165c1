"""Writes the filter that session lists and pipelines take."""

import json
from collections.abc import Mapping


def session_filter(
    *, actor_id: str | None = None, parent_session_id: str | None = None, metadata: Mapping[str, str] | None = None
) -> str:
    """A filter for the sessions that match all the arguments. Values may hold any text."""
    terms = {"actor_id": actor_id, "parent_session_id": parent_session_id}
    terms |= {f"metadata.{_quoted(key)}": value for key, value in (metadata or {}).items()}
    return " AND ".join(f"{field} = {_quoted(value)}" for field, value in terms.items() if value is not None)


def _quoted(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)
