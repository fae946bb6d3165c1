"""Afterturn's own JSON Lines: a header, one record a line, and an end mark that shows the file to be whole."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain
from typing import Annotated, Any

import msgspec

from afterturn.client import types
from afterturn.transfer.json_values import Value, one_line
from afterturn.transfer.records import Entry, Item, Note, PastFacts, Problem, Record, Session, Store

FORMAT = "afterturn-export"
VERSION = 2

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
    searchable: bool = False


class SessionLine(_Line, tag="session"):
    session_id: str
    actor_id: str
    parent_session_id: str = ""
    metadata: dict[str, str] = {}
    time_zone: str = ""


class ItemLine(_Line, tag="item"):
    session_id: str
    dedupe_key: str
    event_time: _Time | None
    data: Any
    item_id: str = ""


class EntryLine(_Line, tag="entry"):
    entry: types.Entry


class FactsLine(_Line, tag="facts"):
    entry: str
    facts: list[types.Fact]


class PastFactsLine(_Line, tag="past_facts"):
    facts: list[types.Fact]


class ChangeLine(_Line, tag="change"):
    change: types.Change


class ProposalLine(_Line, tag="proposal"):
    proposal: types.Proposal


class EndLine(_Line, tag="end"):
    pass


Line = (
    HeaderLine
    | StoreLine
    | SessionLine
    | ItemLine
    | EntryLine
    | FactsLine
    | PastFactsLine
    | ChangeLine
    | ProposalLine
    | EndLine
)


def header() -> HeaderLine:
    return HeaderLine(FORMAT, VERSION, datetime.now(UTC))


def lines_of(record: Record) -> Iterator[Line]:
    match record:
        case Store():
            yield StoreLine(record.name, record.description, record.metadata, record.searchable)
        case Session():
            yield SessionLine(
                record.session_id, record.actor_id, record.parent_session_id, record.metadata, record.time_zone
            )
        case Item():
            data = msgspec.Raw(one_line(record.data))
            yield ItemLine(record.session_id, record.dedupe_key, record.event_time, data, record.item_id)
        case Entry():
            yield EntryLine(record.entry)
            yield FactsLine(record.entry.name, list(record.facts))
        case PastFacts():
            yield PastFactsLine(list(record.facts))


def is_line(value: Value | Problem) -> bool:
    """Whether it shows its file to be an export."""
    fields = _fields(value)
    return fields.get("format") == FORMAT or (fields.get("record") == "item" and "dedupe_key" in fields)


def _fields(value: Value | Problem) -> dict[str, Any]:
    return value.data if isinstance(value, Value) and isinstance(value.data, dict) else {}


def read(file: str, values: Iterator[Value | Problem]) -> Iterator[Record]:
    for value in values:
        if _fields(value).get("format") == FORMAT:
            yield from _with_their_facts(_records(file, chain([value], values)))
            return
        if "record" in _fields(value):
            yield Problem(value.where, "is a record of an export, but the export's header line does not come before it")
            return
        yield Note(value.where, "left out, because it stands above the export's header")


def _with_their_facts(records: Iterable[Record | FactsLine]) -> Iterator[Record]:
    """An entry waits for the next line, which may hold its facts."""
    entry: Entry | None = None
    for record in records:
        if entry and isinstance(record, FactsLine) and record.entry == entry.entry.name:
            yield replace(entry, facts=record.facts)
        elif entry:
            yield entry
        entry = record if isinstance(record, Entry) else None
        if not isinstance(record, Entry | FactsLine):
            yield record
    if entry:
        yield entry


def _records(file: str, values: Iterable[Value | Problem]) -> Iterator[Record | FactsLine]:
    """Changes and proposals are there for people to read: the API cannot write them back."""
    line: Line | None = None
    for value in values:
        if isinstance(value, Problem):
            yield value
            continue
        try:
            line = msgspec.convert(value.data, Line, strict=False)
        except (msgspec.ValidationError, UnicodeEncodeError) as error:
            # What follows a store would otherwise go into the store before it.
            decisive = _fields(value).get("record") in ("header", "store")
            rest = "; the rest of the file was not read" if decisive else ""
            yield Problem(value.where, f"not a record of an export ({error}){rest}")
            if decisive:
                return
            continue
        match line:
            case HeaderLine() if not 1 <= line.version <= VERSION:
                yield Problem(value.where, f"its version is {line.version}, and this Afterturn reads 1 to {VERSION}")
                return
            case StoreLine():
                yield Store(line.name, line.description, line.metadata, line.searchable)
            case SessionLine():
                fields = line.session_id, line.actor_id, line.parent_session_id, line.metadata
                yield Session(value.where, *fields, from_store=True, time_zone=line.time_zone)
            case ItemLine():
                # Version 1 has no ids, but the keys that it made begin with them.
                data, item_id = value.member("data").text, line.item_id or line.dedupe_key.partition("@")[0]
                yield Item(value.where, line.session_id, data, line.dedupe_key, line.event_time, item_id)
            case EntryLine():
                yield Entry(value.where, line.entry)
            case FactsLine():
                yield line
            case PastFactsLine() if line.facts:
                yield PastFacts(value.where, line.facts)
    if not isinstance(line, EndLine):
        yield Problem(file, "has no end mark, so the export is incomplete")
