"""One JSON line for each call from outside: who, as which actor, what, on whose data, and the result."""

import logging
from collections.abc import Iterator
from logging.handlers import WatchedFileHandler
from pathlib import Path

from google.protobuf.message import Message

from afterturn.access.call import Call
from afterturn.errors import SetupError
from afterturn.rpc import fields
from afterturn.rpc.methods import Method
from afterturn.telemetry.logs import JsonFormatter

# Only these fields are ever read, so no text, query or secret can reach a line.
_RESOURCE_FIELDS = {"name", "names", "parent", "session_store", "memory_store", "stores"}
_ACTOR_FIELDS = {"actor_id", "shared_actor_ids"}
# A refused request can hold anything.
_MAX_VALUES, _MAX_CHARS = 100, 600


class Audit:
    def __init__(self, path: Path) -> None:
        try:
            # It opens the file anew once that has been rotated.
            self._file = WatchedFileHandler(path, encoding="utf-8")
        except OSError as error:
            raise SetupError(f"AFTERTURN_AUDIT_FILE: cannot write {path}: {error.strerror}.") from None
        self._file.setFormatter(JsonFormatter())

    def record(
        self, method: Method, request: Message, response: Message | None, call: Call | None, status: str
    ) -> None:
        """`call` is None if the caller is unknown."""
        scope = call.principal.scope if call else None
        owners = [call.owner if call else "", *(_actors_in(response) if response else ())]
        line = {
            "principal": call.principal.name if call else None,
            "as_actor": scope.actor_id if scope else None,
            "actor_token": scope.token or None if scope else None,
            "method": method.name,
            "resources": _bounded([*_values(request, _RESOURCE_FIELDS), getattr(response, "name", "")]),
            "actors": _bounded([*_values(request, _ACTOR_FIELDS), *owners]),
            "status": status,
        }
        self._file.handle(
            logging.makeLogRecord({"name": "afterturn.audit", "levelname": "INFO", "msg": "call", **line})
        )

    def close(self) -> None:
        self._file.close()


def _values(message: Message, wanted: set[str]) -> Iterator[str]:
    for field, value in message.ListFields():
        if fields.is_our_message(field):
            if not field.is_repeated:
                yield from _values(value, wanted)
        elif field.name in wanted:
            yield from value[:_MAX_VALUES] if field.is_repeated else [value]


def _actors_in(response: Message) -> Iterator[str]:
    """Whose resources an answer holds, as a list that names no actor may hold many."""
    for field, value in response.ListFields():
        if field.name == "actor_id":
            yield value
        elif field.message_type and "actor_id" in field.message_type.fields_by_name:
            yield from (each.actor_id for each in (value if field.is_repeated else [value]))


def _bounded(values: list[str]) -> list[str]:
    return sorted({value[:_MAX_CHARS] for value in values if value})
