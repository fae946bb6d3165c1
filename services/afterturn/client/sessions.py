"""Calls on session stores, sessions and items."""

import secrets
from collections.abc import AsyncIterator, Iterable, Mapping
from functools import cached_property
from typing import Any
from urllib.parse import unquote

import msgspec

from afterturn.client import paths
from afterturn.client.calls import Calls, Empty, Fields, flatten, given
from afterturn.client.exact_json import encode_value
from afterturn.client.filters import session_filter
from afterturn.client.joining import MOST_CALLS, Joiner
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
from afterturn.errors import DeadlineExceeded, InvalidArgument, ResourceExhausted, Unavailable

# By session id, the item to begin at.
Starts = Mapping[str, str | None]

_SESSIONS_IN_A_READ = 32
# A larger append has a request of its own.
_JOINED_ITEMS, _JOINED_BYTES = 100, 32 * 1024
_ITEMS_IN_A_PAGE = 1000


class _Forked(msgspec.Struct):
    session: Session


class _Popped(msgspec.Struct):
    item: Item | None = None


class _Reads(msgspec.Struct):
    session_reads: list[SessionRead] = []


class _AppendResult(Appended, frozen=True):
    error_code: str = ""


class _AppendResults(msgspec.Struct):
    results: list[_AppendResult]


class SessionCalls(Calls):
    @cached_property
    def _appends(self) -> Joiner[Fields, _AppendResult]:
        return Joiner()

    @cached_property
    def _reads(self) -> Joiner[Starts, dict[str, SessionRead]]:
        return Joiner()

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
        sent = [_on_the_wire(item) for item in items]
        body = {
            "items": sent,
            "expected_revision": expected_revision,
            "request_id": request_id or secrets.token_hex(16),
        }
        path, joined = paths.session(store, session_id), None
        if len(sent) <= _JOINED_ITEMS and sum(len(item.data) for item in sent) <= _JOINED_BYTES:
            append = {**given(body), "name": unquote(path, errors="surrogatepass")}
            joined = await self._appends.join(paths.session_store(store), append, self._append_together)
        if joined and not joined.error_code:
            return Appended(joined.revision, joined.items)
        try:
            body["item_format"] = "ITEM_FORMAT_IDS_ONLY"
            return await self._call("POST", f"{path}/items:append", Appended, body, repeatable=True)
        except (Unavailable, ResourceExhausted) as error:
            if joined and joined.error_code == DeadlineExceeded.error_code:
                raise DeadlineExceeded(str(error)) from None  # It may have been stored the first time.
            raise

    async def _append_together(self, store_path: str, appends: list[Fields]) -> list[_AppendResult]:
        path = f"{store_path}/sessions:batchAppend"
        return (await self._call("POST", path, _AppendResults, {"appends": appends}, repeatable=True)).results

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

    async def read_sessions(self, store: str, start_item_ids: Starts) -> dict[str, SessionRead]:
        """Up to 32 sessions by id, each from the given item on, or from its first. Missing ones are left out."""
        path, reads = paths.session_store(store), None
        if 0 < len(start_item_ids) <= _SESSIONS_IN_A_READ // MOST_CALLS:
            reads = await self._reads.join(path, start_item_ids, self._read_together)
        return await self._read(path, start_item_ids) if reads is None else reads

    async def _read_together(self, store_path: str, calls: list[Starts]) -> list[dict[str, SessionRead] | None]:
        starts = {session_id: start for call in calls for session_id, start in call.items()}
        reads = await self._read(store_path, starts)
        # An answer has each session once, so a call that wants one from another item on goes alone.
        return [
            {each: reads[each] for each in call if each in reads} if call.items() <= starts.items() else None
            for call in calls
        ]

    async def _read(self, path: str, start_item_ids: Starts) -> dict[str, SessionRead]:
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


def _on_the_wire(item: Any) -> NewItem:
    if not isinstance(item, NewItem):
        return NewItem(encode_value(item))
    if item.event_time is not None and item.event_time.tzinfo is None:
        raise InvalidArgument("event_time needs a time zone")
    return msgspec.structs.replace(item, data=encode_value(item.data))
