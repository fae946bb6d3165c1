"""Calls on session stores, sessions and items."""

import secrets
from collections.abc import AsyncIterator, Iterable, Mapping
from typing import Any
from urllib.parse import unquote

import msgspec

from afterturn.client import paths
from afterturn.client.calls import Calls, Empty, flatten
from afterturn.client.exact_json import encode_value
from afterturn.client.filters import session_filter
from afterturn.client.types import (
    Actor,
    Appended,
    Extraction,
    Item,
    NewItem,
    Session,
    SessionOrder,
    SessionRead,
    SessionStore,
    TranscriptItem,
)
from afterturn.errors import InvalidArgument

_ITEMS_IN_A_PAGE = 1000


class _Forked(msgspec.Struct):
    session: Session


class _Popped(msgspec.Struct):
    item: Item | None = None


class _Reads(msgspec.Struct):
    session_reads: list[SessionRead] = []


class SessionCalls(Calls):
    async def create_session_store(
        self,
        store_id: str,
        *,
        description: str | None = None,
        metadata: dict[str, str] | None = None,
        searchable: bool = False,
    ) -> SessionStore:
        """A `searchable` store's messages are indexed, for `context` and `search_conversations`."""
        body = {"description": description, "metadata": metadata, "searchable": searchable or None}
        store_id = store_id.removeprefix("session-stores/")
        return await self._call("POST", "session-stores", SessionStore, body, query={"session_store_id": store_id})

    async def get_session_store(self, store: str) -> SessionStore:
        return await self._call("GET", paths.session_store(store), SessionStore)

    def list_session_stores(self, *, limit: int | None = None) -> AsyncIterator[SessionStore]:
        return self._list("session-stores", "session_stores", SessionStore, limit)

    async def update_session_store(
        self,
        store: str,
        *,
        description: str | None = None,
        metadata: dict[str, str] | None = None,
        searchable: bool | None = None,
    ) -> SessionStore:
        path = paths.session_store(store)
        return await self._update(path, SessionStore, description=description, metadata=metadata, searchable=searchable)

    async def delete_session_store(self, store: str) -> None:
        await self._call("DELETE", paths.session_store(store), Empty)

    def list_session_actors(
        self, store: str, *, id_contains: str | None = None, limit: int | None = None
    ) -> AsyncIterator[Actor]:
        return self._list(f"{paths.session_store(store)}/actors", "actors", Actor, limit, {"id_contains": id_contains})

    async def erase_sessions(self, store: str, actor_id: str) -> None:
        """Deletes all the actor's sessions."""
        await self._call("POST", f"{paths.session_store(store)}/actors:erase", Empty, {"actor_id": actor_id})

    async def create_session(
        self,
        store: str,
        session_id: str | None = None,
        *,
        actor_id: str,
        parent_session_id: str | None = None,
        metadata: dict[str, str] | None = None,
        time_zone: str | None = None,
    ) -> Session:
        """`time_zone` is the speaker's, as an IANA name. It decides which day "yesterday" was."""
        body = {
            "actor_id": actor_id,
            "parent_session_id": parent_session_id,
            "metadata": metadata,
            "time_zone": time_zone,
        }
        return await self._call(
            "POST", f"{paths.session_store(store)}/sessions", Session, body, query={"session_id": session_id}
        )

    async def get_session(self, store: str, session_id: str) -> Session:
        return await self._call("GET", paths.session(store, session_id), Session)

    def list_sessions(
        self,
        store: str,
        *,
        actor_id: str | None = None,
        parent_session_id: str | None = None,
        metadata: dict[str, str] | None = None,
        filter: str | None = None,
        id_contains: str | None = None,
        show_opening: bool = False,
        order_by: SessionOrder = "create_time desc",
        limit: int | None = None,
    ) -> AsyncIterator[Session]:
        """Sessions that match every argument. Ordered by activity, one that is written to meanwhile may be missed."""
        terms = (filter, session_filter(actor_id=actor_id, parent_session_id=parent_session_id, metadata=metadata))
        wanted = " AND ".join(term for term in terms if term) or None
        path = f"{paths.session_store(store)}/sessions"
        query = {"filter": wanted, "id_contains": id_contains, "show_opening": "true" if show_opening else None}
        return self._list(path, "sessions", Session, limit, {**query, "order_by": order_by})

    async def update_session(
        self, store: str, session_id: str, *, metadata: dict[str, str] | None = None, time_zone: str | None = None
    ) -> Session:
        return await self._update(paths.session(store, session_id), Session, metadata=metadata, time_zone=time_zone)

    async def delete_session(self, store: str, session_id: str, *, force: bool = False) -> None:
        """With `force`, the session's descendants go too."""
        await self._call("DELETE", paths.session(store, session_id), Empty, query={"force": "true" if force else None})

    async def fork_session(
        self,
        store: str,
        source_session_id: str,
        session_id: str | None = None,
        *,
        actor_id: str,
        up_to_item_id: str | None = None,
        metadata: dict[str, str] | None = None,
    ) -> Session:
        body = {
            "source_session_id": source_session_id,
            "session_id": session_id,
            "actor_id": actor_id,
            "up_to_item_id": up_to_item_id,
            "metadata": metadata,
        }
        return (await self._call("POST", f"{paths.session_store(store)}/sessions:fork", _Forked, body)).session

    async def append(
        self,
        store: str,
        session_id: str,
        items: Iterable[Any],
        *,
        expected_revision: int | None = None,
        request_id: str | None = None,
    ) -> Appended:
        """Stores all the items or none, once. Each is a JSON value, a `msgspec.Raw` of its text, or a `NewItem`."""
        if isinstance(items, str | dict):
            raise InvalidArgument("`items` is a list: write [item] to append one")
        body = {
            "items": [_on_the_wire(item) for item in items],
            "expected_revision": expected_revision,
            "request_id": request_id or secrets.token_hex(16),
            "item_format": "ITEM_FORMAT_IDS_ONLY",
        }
        path = f"{paths.session(store, session_id)}/items:append"
        return await self._call("POST", path, Appended, body, repeatable=True)

    def list_items(
        self,
        store: str,
        session_id: str,
        *,
        newest_first: bool = False,
        start_item_id: str | None = None,
        limit: int | None = None,
    ) -> AsyncIterator[Item]:
        """With `start_item_id`, begins at that item, or where it stood."""
        return flatten(
            self.list_item_pages(store, session_id, newest_first=newest_first, start_item_id=start_item_id, limit=limit)
        )

    def list_item_pages(
        self,
        store: str,
        session_id: str,
        *,
        newest_first: bool = False,
        start_item_id: str | None = None,
        limit: int | None = None,
        page_size: int = _ITEMS_IN_A_PAGE,
    ) -> AsyncIterator[list[Item]]:
        """`list_items`, a request at a time. Each page shows the session at one moment."""
        query = {"order_by": None if newest_first else "create_time asc", "start_item_id": start_item_id}
        path = f"{paths.session(store, session_id)}/items"
        return self._pages(path, "session_items", Item, limit, query, page_size)

    async def last_items(self, store: str, session_id: str, count: int) -> list[Item]:
        """The newest `count` items, oldest first."""
        items: list[Item] = []
        async for page in self.list_item_pages(store, session_id, newest_first=True, limit=count):
            items += page
        return items[::-1]

    async def read_sessions(self, store: str, start_item_ids: Mapping[str, str | None]) -> dict[str, SessionRead]:
        """Up to 4 sessions by id, each from the given item on, or from its first. Missing ones are left out."""
        path = paths.session_store(store)
        body = {
            "names": [f"{unquote(path)}/sessions/{session_id}" for session_id in start_item_ids],
            "start_item_ids": [item_id or "" for item_id in start_item_ids.values()],
        }
        answer = await self._call("POST", f"{path}/sessions:batchRead", _Reads, body, repeatable=True)
        return {read.session_id: read for read in answer.session_reads}

    def list_transcript(
        self, store: str, session_id: str, *, limit: int | None = None
    ) -> AsyncIterator[TranscriptItem]:
        """The items as a pipeline reads them, oldest first: who said what, whichever framework wrote it."""
        path = f"{paths.session(store, session_id)}/transcript"
        return self._list(path, "transcript_items", TranscriptItem, limit, {"order_by": "create_time asc"})

    async def pop(
        self, store: str, session_id: str, *, expected_revision: int | None = None, request_id: str | None = None
    ) -> Item | None:
        """Removes and returns the newest item, if there is one."""
        body = {"expected_revision": expected_revision, "request_id": request_id or secrets.token_hex(16)}
        path = f"{paths.session(store, session_id)}/items:pop"
        return (await self._call("POST", path, _Popped, body, repeatable=True)).item

    async def clear(self, store: str, session_id: str, *, expected_revision: int | None = None) -> None:
        body = {"expected_revision": expected_revision}
        await self._call("POST", f"{paths.session(store, session_id)}/items:clear", Empty, body)

    async def extract(
        self, store: str, session_id: str, memory_store: str, *, instructions: str | None = None, dry_run: bool = False
    ) -> Extraction:
        """Distils one whole session into a memory store, now."""
        body = {"memory_store": memory_store, "instructions": instructions, "dry_run": dry_run}
        return await self._call("POST", f"{paths.session(store, session_id)}/extractions", Extraction, body)


def _on_the_wire(item: Any) -> object:
    if not isinstance(item, NewItem):
        return {"data": encode_value(item)}
    if item.event_time is not None and item.event_time.tzinfo is None:
        raise InvalidArgument("event_time needs a time zone")
    return msgspec.structs.replace(item, data=encode_value(item.data))
