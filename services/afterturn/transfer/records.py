"""What every source is turned into, and what the importer writes. `where` names a record's place in its source."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from pydantic import ValidationError

from afterturn.client import types
from afterturn.errors import AfterturnError


class TransferError(AfterturnError):
    """An import or export cannot go on."""


class Unreadable(ValueError):
    """One value of a source cannot be used. The text says why, and does not quote the conversation."""


def describe(error: Unreadable | ValidationError) -> str:
    if isinstance(error, Unreadable):
        return str(error)
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc']))}: {first['msg']}"


@dataclass(frozen=True)
class Store:
    """The store that the next records came from."""

    name: str
    description: str = ""
    metadata: dict[str, str] = field(default_factory=dict)
    searchable: bool = False

    @property
    def holds_memory(self) -> bool:
        return self.name.startswith("memory-stores/")


@dataclass(frozen=True)
class Session:
    """Comes before the session's items, and may come again. `actor_id` is empty if the source names none."""

    where: str = field(compare=False)
    session_id: str
    actor_id: str
    parent_session_id: str = ""
    metadata: dict[str, str] = field(default_factory=dict)
    from_store: bool = False
    """It was read from a store, which may be the very one that it now goes to."""
    named: bool = True
    """Its source gave it an id."""
    time_zone: str = ""


@dataclass(frozen=True)
class Item:
    """An item of a session that was announced before it. `data` is JSON text, and `item_id` its id in a store."""

    where: str
    session_id: str
    data: str
    dedupe_key: str
    event_time: datetime | None
    item_id: str = ""


@dataclass(frozen=True)
class Entry:
    where: str
    entry: types.Entry
    facts: Sequence[types.Fact] = ()
    """What its source knows of its lines, if anything."""


@dataclass(frozen=True)
class PastFacts:
    """Superseded and expired facts of one actor. They come after the actor's entries, and after their successors."""

    where: str
    facts: Sequence[types.Fact]


@dataclass(frozen=True)
class Problem:
    """Something that was not imported. It is `foreign` if it is good JSON of another kind."""

    where: str
    reason: str
    foreign: bool = False


@dataclass(frozen=True)
class Note:
    """Something left out that the user should know of, but that is no failure."""

    where: str
    reason: str


Record = Store | Session | Item | Entry | PastFacts | Problem | Note


@dataclass
class Summary:
    """What an import wrote, and what it found `present` already."""

    stores: list[str] = field(default_factory=list)
    sessions_created: int = 0
    sessions_present: int = 0
    items_added: int = 0
    items_present: int = 0
    items_unreadable: int = 0
    entries_written: int = 0
    entries_present: int = 0
    past_facts_added: int = 0
    problems: int = 0
