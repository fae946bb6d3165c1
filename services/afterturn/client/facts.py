"""Calls on facts."""

from collections.abc import AsyncIterator, Iterable
from datetime import datetime
from typing import Any

import msgspec

from afterturn.client import paths
from afterturn.client.calls import Calls, Empty, given, timestamp
from afterturn.client.types import Entry, Fact, ImportedFacts
from afterturn.errors import InvalidArgument


class FactCalls(Calls):
    def list_facts(self, entry: str) -> AsyncIterator[Fact]:
        """The named entry's current facts, in the order of its lines."""
        return self._list(f"{paths.entry(entry)}/facts", "facts", Fact, None)

    def list_actor_facts(
        self,
        store: str,
        *,
        actor_id: str,
        show_past: bool = False,
        as_of: datetime | None = None,
        limit: int | None = None,
    ) -> AsyncIterator[Fact]:
        """Oldest first. `show_past` adds the superseded and the expired, and `as_of` gives those that held then."""
        query = {"actor_id": actor_id, "show_past": "true" if show_past else None, "as_of": timestamp(as_of, "as_of")}
        return self._list(f"{paths.memory_store(store)}/facts", "facts", Fact, limit, query)

    async def create_fact(
        self,
        store: str,
        text: str,
        *,
        actor_id: str,
        path: str | None = None,
        expire_time: datetime | None = None,
        standing: bool | None = None,
        refuse_secrets: bool = False,
    ) -> Fact:
        """Adds a line to the entry at `path`, by default /notes.md."""
        body = {"actor_id": actor_id, "text": text, "path": path, "standing": standing}
        body["expire_time"] = timestamp(expire_time, "expire_time")
        query = {"refuse_secrets": "true" if refuse_secrets else None}
        return await self._call("POST", f"{paths.memory_store(store)}/facts", Fact, body, query=query)

    async def get_fact(self, name: str) -> Fact:
        return await self._call("GET", _fact(name), Fact)

    async def update_fact(
        self,
        name: str,
        *,
        text: str | None = None,
        expire_time: datetime | None = None,
        never_expire: bool = False,
        standing: bool | None = None,
        etag: str | None = None,
    ) -> Fact:
        """With `etag`, raises Aborted if the fact has changed since it was read."""
        if never_expire and expire_time:
            raise InvalidArgument("give expire_time or never_expire, not both")
        changes = given({"text": text, "expire_time": timestamp(expire_time, "expire_time"), "standing": standing})
        if not (mask := ",".join([*changes, "expire_time"] if never_expire else changes)):
            raise InvalidArgument("nothing to update: give one of text, expire_time, never_expire, standing")
        return await self._call("PATCH", _fact(name), Fact, {**changes, "etag": etag}, query={"update_mask": mask})

    async def delete_fact(self, name: str, *, etag: str | None = None) -> None:
        await self._call("DELETE", _fact(name), Empty, query={"etag": etag})

    async def import_facts(
        self,
        store: str,
        facts: Iterable[Fact],
        *,
        actor_id: str,
        entry: Entry | None = None,
        entry_id: str | None = None,
        overwrite: bool = False,
    ) -> ImportedFacts:
        """Stores listed facts with their ids, sources and times. Current ones must be lines of `entry`.

        That is a new entry, unless `overwrite` lets it replace the one in its place.
        """
        body: dict[str, Any] = {
            "actor_id": actor_id,
            "facts": [_set_fields(fact) for fact in facts],
            "entry_id": entry_id,
        }
        body |= {"entry": entry and _set_fields(entry), "overwrite": overwrite}
        return await self._call("POST", f"{paths.memory_store(store)}/facts:import", ImportedFacts, body)


def _set_fields(record: Fact | Entry) -> dict[str, Any]:
    return {name: value for name, value in msgspec.structs.asdict(record).items() if value not in (None, "")}


def _fact(name: str) -> str:
    return paths.resource(name, "memory-stores", "facts")
