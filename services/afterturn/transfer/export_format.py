"""Afterturn's own JSON Lines: a header, one record a line, and an end mark that shows the file to be whole."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import chain
from typing import Annotated, Any

import msgspec

from afterturn.client import types
from afterturn.transfer.json_values import Value, one_line
from afterturn.transfer.records import Entry, Item, Note, Problem, Record, Session, Store

FORMAT = "afterturn-export"
VERSION = 1

_Time = Annotated[datetime, msgspec.Meta(tz=True)]


class _Line(msgspec.Struct, tag_field="record", omit_defaults=True):
    pass


class HeaderLine(_Line, tag="header"):
    format: str
    version: int
    export_time: _Time | None = None


class StoreLine(_Line, tag="store"):
    name: Annotated[str, msgspec.Meta(pattern="^(session|memory)-stores/")]
    description: str = ""
    metadata: dict[str, str] = {}


class SessionLine(_Line, tag="session"):
    session_id: str
    actor_id: str
    parent_session_id: str = ""
    metadata: dict[str, str] = {}


class ItemLine(_Line, tag="item"):
    session_id: str
    dedupe_key: str
    event_time: _Time | None
    data: Any


class EntryLine(_Line, tag="entry"):
    entry: types.Entry


class FactsLine(_Line, tag="facts"):
    entry: str
    facts: list[types.Fact]


class ChangeLine(_Line, tag="change"):
    change: types.Change


class EndLine(_Line, tag="end"):
    pass


Line = HeaderLine | StoreLine | SessionLine | ItemLine | EntryLine | FactsLine | ChangeLine | EndLine


def header() -> HeaderLine:
    return HeaderLine(FORMAT, VERSION, datetime.now(UTC))


def line_of(record: Store | Session | Item | Entry) -> Line:
    match record:
        case Store():
            return StoreLine(record.name, record.description, record.metadata)
        case Session():
            return SessionLine(record.session_id, record.actor_id, record.parent_session_id, record.metadata)
        case Item():
            return ItemLine(record.session_id, record.dedupe_key, record.event_time, msgspec.Raw(one_line(record.data)))
        case Entry():
            return EntryLine(record.entry)


def is_line(value: Value | Problem) -> bool:
    """Whether it shows its file to be an export."""
    fields = _fields(value)
    return fields.get("format") == FORMAT or (fields.get("record") == "item" and "dedupe_key" in fields)


def _fields(value: Value | Problem) -> dict[str, Any]:
    return value.data if isinstance(value, Value) and isinstance(value.data, dict) else {}


def read(file: str, values: Iterator[Value | Problem]) -> Iterator[Record]:
    for value in values:
        if _fields(value).get("format") == FORMAT:
            yield from _records(file, chain([value], values))
            return
        if "record" in _fields(value):
            yield Problem(value.where, "is a record of an export, but the export's header line does not come before it")
            return
        yield Note(value.where, "left out, because it stands above the export's header")


def _records(file: str, values: Iterable[Value | Problem]) -> Iterator[Record]:
    """Facts and changes are there for people to read: the API cannot write them back."""
    line: Line | None = None
    for value in values:
        if isinstance(value, Problem):
            yield value
            continue
        try:
            line = msgspec.convert(value.data, Line, strict=False)
        except (msgspec.ValidationError, UnicodeEncodeError) as error:
            yield Problem(value.where, f"not a record of an export ({error})")
            if _fields(value).get("format") == FORMAT:
                return
            continue
        match line:
            case HeaderLine() if not 1 <= line.version <= VERSION:
                yield Problem(value.where, f"its version is {line.version}, and this Afterturn reads 1 to {VERSION}")
                return
            case StoreLine():
                yield Store(line.name, line.description, line.metadata)
            case SessionLine():
                yield Session(value.where, line.session_id, line.actor_id, line.parent_session_id, line.metadata, True)
            case ItemLine():
                yield Item(value.where, line.session_id, value.member("data").text, line.dedupe_key, line.event_time)
            case EntryLine():
                yield Entry(value.where, line.entry)
    if not isinstance(line, EndLine):
        yield Problem(file, "has no end mark, so the export is incomplete")
