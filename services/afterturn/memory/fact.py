"""A fact as the service holds it, and what history records of a change to one."""

from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum
from typing import Any, Self

from msgspec import Struct, structs


class State(StrEnum):
    CURRENT = "CURRENT"
    SUPERSEDED = "SUPERSEDED"
    EXPIRED = "EXPIRED"
    # Callers cannot see a fact in these. It is kept so that its change can be reverted.
    MERGED = "MERGED"
    RETRACTED = "RETRACTED"
    DELETED = "DELETED"


PAST = (State.SUPERSEDED, State.EXPIRED)


class Source(Struct, frozen=True, omit_defaults=True):
    session: str
    item_id: str
    quote: str
    event_time: datetime
    fingerprint: bytes
    role: str = ""


class FactVersion(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The part of a fact that a revert puts back, and that must not have changed since."""

    text: str
    entry_id: str
    path: str
    state: State
    expire_time: datetime | None = None
    end_time: datetime | None = None
    # The fact that superseded it, or that it was merged into.
    successor_id: str | None = None
    standing: bool | None = None
    # When a caller last gave it another text.
    edit_time: datetime | None = None


class Fact(FactVersion, frozen=True, kw_only=True, omit_defaults=False):
    id: str
    sources: tuple[Source, ...] = ()
    write_time: datetime
    etag: str = ""
    # Those of its line, or of its last one.
    position: int = 0
    heading: str = ""
    searched: bool = True
    # The last change that made another version of it.
    change_uid: int = 0

    @property
    def version(self) -> FactVersion:
        return FactVersion(**{name: getattr(self, name) for name in FactVersion.__struct_fields__})

    @property
    def stated_time(self) -> datetime:
        return self.sources[0].event_time if self.sources else self.write_time

    @property
    def last_stated_time(self) -> datetime:
        times = [source.event_time for source in self.sources] or [self.write_time]
        return max([*times, self.edit_time] if self.edit_time else times)

    @property
    def searched_text(self) -> str | None:
        return self.text if self.searched and self.state is State.CURRENT else None

    def but(self, **fields: Any) -> Self:
        return structs.replace(self, **fields)

    def with_sources(self, more: Iterable[Source]) -> Self:
        known = {source.fingerprint: source for source in self.sources}
        for source in more:
            known.setdefault(source.fingerprint, source)
        return self.but(sources=tuple(known.values()))

    def superseded_by(self, successor: "Fact") -> Self:
        """It ended when the successor was first said after it. The successor may also have held before it."""
        later = [source.event_time for source in successor.sources if source.event_time >= self.last_stated_time]
        end_time = successor.stated_time if successor.stated_time >= self.stated_time else min(later, default=None)
        return self.but(
            state=State.SUPERSEDED, successor_id=successor.id, end_time=end_time or successor.last_stated_time
        )


class FactEvent(Struct, frozen=True, omit_defaults=True):
    """What a change did to one fact. The two versions are equal if it only gained or lost sources."""

    fact_id: str
    after: FactVersion
    # None if the change created it.
    before: FactVersion | None = None
    gained: tuple[Source, ...] = ()
    lost: tuple[Source, ...] = ()

    @classmethod
    def between(cls, old: Fact | None, new: Fact) -> Self:
        """A new fact's sources are not repeated here: they stay with it even if its creation is reverted."""
        if old is None:
            return cls(new.id, new.version)
        had, has = set(old.sources), set(new.sources)
        gained = tuple(source for source in new.sources if source not in had)
        return cls(new.id, new.version, old.version, gained, tuple(each for each in old.sources if each not in has))
