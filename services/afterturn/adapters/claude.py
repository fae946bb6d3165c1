"""A transcript store and memory tools for the Claude Agent SDK."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any

from afterturn.adapters import needs_extra
from afterturn.adapters.session_log import AnyClient, SessionLog, async_client, mark_of, unparsed
from afterturn.adapters.tools import TOOLS, ClientMemory, Tool
from afterturn.client.session_ids import session_id_for
from afterturn.client.types import NewItem, Session
from afterturn.errors import InvalidArgument, NotFound, PermissionDenied

with needs_extra("claude"):
    import claude_agent_sdk as sdk

# Keys of a session's metadata.
_PROJECT, _SESSION, _SUBPATH, _SUMMARY = "claude_project", "claude_session", "claude_subpath", "claude_summary"
_SUMMARIES_AT_ONCE = 8


class SessionStore(sdk.SessionStore):
    """One actor's transcripts. Each is a session, and its subagents' transcripts are that session's children."""

    def __init__(self, client: AnyClient, store: str, actor_id: str) -> None:
        self._log = SessionLog(client, store, unparsed)
        self._actor_id = actor_id

    async def append(self, key: sdk.SessionKey, entries: list[sdk.SessionStoreEntry]) -> None:
        items = [NewItem(entry, entry.get("uuid"), _time_of(entry)) for entry in entries]
        await self._log.append(self._id(key), items, partial(self._create, key))

    async def load(self, key: sdk.SessionKey) -> list[sdk.SessionStoreEntry] | None:
        return [item.data for item in await self._log.read(self._id(key))] or None

    async def delete(self, key: sdk.SessionKey) -> None:
        await self._log.delete(self._id(key))

    async def list_subkeys(self, key: sdk.SessionListSubkeysKey) -> list[str]:
        children = self._log.client.list_sessions(
            self._log.store, parent_session_id=self._main_id(key), order_by="create_time asc"
        )
        return [child.metadata[_SUBPATH] async for child in children if _SUBPATH in child.metadata]

    async def list_sessions(self, project_key: str) -> list[sdk.SessionStoreListEntry]:
        sessions = self._main_sessions(project_key)
        return [{"session_id": session.metadata[_SESSION], "mtime": _mtime(session)} async for session in sessions]

    async def list_session_summaries(self, project_key: str) -> list[sdk.SessionSummaryEntry]:
        allowance = asyncio.Semaphore(_SUMMARIES_AT_ONCE)

        async def summarise(session: Session) -> sdk.SessionSummaryEntry | None:
            async with allowance:
                with suppress(NotFound):
                    return await self._summary(session)
                return None

        sessions = [session async for session in self._main_sessions(project_key)]
        return [summary for summary in await asyncio.gather(*map(summarise, sessions)) if summary]

    async def _summary(self, session: Session) -> sdk.SessionSummaryEntry:
        """Folded when asked for, and saved with the last item it covers, so that writers need no lock."""
        client, store = self._log.client, self._log.store
        key = sdk.SessionKey(project_key=session.metadata[_PROJECT], session_id=session.metadata[_SESSION])
        as_of, last_mark, data = json.loads(session.metadata.get(_SUMMARY, "[null, null, {}]"))
        summary = sdk.SessionSummaryEntry(session_id=key["session_id"], mtime=_mtime(session), data=data)
        now = [session.revision, _mtime(session)]
        if as_of == now:
            return summary
        if (pages := await self._log.pages_after(session.session_id, last_mark)) is None:
            summary["data"], last_mark, pages = {}, None, await self._log.pages_after(session.session_id, None)
        items = [item for page in pages or () for item in page]
        summary = sdk.fold_session_summary(summary, key, [item.data for item in items])
        saved = json.dumps([now, mark_of(items[-1]) if items else last_mark, summary["data"]])
        # Saving only spares work. A reader may not, and a long title may not fit.
        with suppress(PermissionDenied, InvalidArgument):
            await client.update_session(store, session.session_id, metadata={**session.metadata, _SUMMARY: saved})
        return summary

    async def _main_sessions(self, project_key: str) -> AsyncIterator[Session]:
        labels = {_PROJECT: project_key}
        async for session in self._log.client.list_sessions(self._log.store, actor_id=self._actor_id, metadata=labels):
            if session.item_count:
                yield session

    async def _create(self, key: sdk.SessionKey) -> None:
        main_id = self._main_id(key)
        await self._log.create(main_id, self._actor_id, {_PROJECT: key["project_key"], _SESSION: key["session_id"]})
        if subpath := key.get("subpath"):
            await self._log.create(self._id(key), self._actor_id, {_SUBPATH: subpath}, main_id)

    def _main_id(self, key: sdk.SessionListSubkeysKey) -> str:
        return session_id_for(key["session_id"], "claude", self._actor_id, key["project_key"])

    def _id(self, key: sdk.SessionKey) -> str:
        subpath = key.get("subpath")
        return session_id_for(subpath, self._main_id(key)) if subpath else self._main_id(key)


def _time_of(entry: sdk.SessionStoreEntry) -> datetime | None:
    try:
        time = datetime.fromisoformat(entry["timestamp"])
    except (KeyError, TypeError, ValueError):
        return None
    return time if time.tzinfo else None


def _mtime(session: Session) -> int:
    return int(session.last_activity_time.timestamp() * 1000)


def memory_tools(client: AnyClient, store: str, actor_id: str) -> list[sdk.SdkMcpTool[Any]]:
    """`recall`, `remember` and `forget` on one actor's memory, for `create_sdk_mcp_server`."""
    memory = ClientMemory(async_client(client), store, actor_id)

    async def handle(tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
        return {"content": [{"type": "text", "text": await tool.answer(memory, arguments)}]}

    return [sdk.SdkMcpTool(tool.name, tool.description, tool.schema, partial(handle, tool)) for tool in TOOLS]
