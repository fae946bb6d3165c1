"""A transcript store, context and memory tools for the Claude Agent SDK."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from afterturn.adapters import needs_extra
from afterturn.adapters.session_log import AnyClient, SessionLog, async_client, mark_of, unparsed
from afterturn.adapters.tools import TOOLS, ClientMemory, Tool
from afterturn.adapters.turn_context import ContextOptions, TurnContext
from afterturn.client.session_ids import session_id_for
from afterturn.client.types import NewItem, Session
from afterturn.errors import InvalidArgument, NotFound, PermissionDenied, SetupError

with needs_extra("claude"):
    import claude_agent_sdk as sdk

# Keys of a session's metadata.
_PROJECT, _SESSION, _SUBPATH, _SUMMARY = "claude_project", "claude_session", "claude_subpath", "claude_summary"
_SUMMARIES_AT_ONCE = 8
_CONTEXT_LABEL = "From Afterturn:\n"
# Claude Code passes on 10,000 characters of a hook's text.
_MOST_CONTEXT_TOKENS = 2400
_BOUNDARY = b'"subtype":"compact_boundary"'


class SessionStore(sdk.SessionStore):
    """One actor's transcripts. Each is a session, and its subagents' transcripts are that session's children."""

    def __init__(self, client: AnyClient, store: str, actor_id: str) -> None:
        self._log = SessionLog(client, store, unparsed)
        self._actor_id = actor_id

    async def append(self, key: sdk.SessionKey, entries: list[sdk.SessionStoreEntry]) -> None:
        items = [NewItem(_without_context(entry), entry.get("uuid"), _time_of(entry)) for entry in entries]
        await self._log.append(self._id(key), items, partial(self._create, key))

    async def load(self, key: sdk.SessionKey) -> list[sdk.SessionStoreEntry] | None:
        return [item.data for item in await self._log.read(self._id(key))] or None

    async def delete(self, key: sdk.SessionKey) -> None:
        await self._log.delete(self._id(key))

    async def list_subkeys(self, key: sdk.SessionListSubkeysKey) -> list[str]:
        children = self._log.client.list_sessions(
            self._log.store, parent_session_id=_main_id(self._actor_id, key), order_by="create_time asc"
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
        main_id = _main_id(self._actor_id, key)
        await self._log.create(main_id, self._actor_id, {_PROJECT: key["project_key"], _SESSION: key["session_id"]})
        if subpath := key.get("subpath"):
            await self._log.create(self._id(key), self._actor_id, {_SUBPATH: subpath}, main_id)

    def _id(self, key: sdk.SessionKey) -> str:
        subpath = key.get("subpath")
        return session_id_for(subpath, _main_id(self._actor_id, key)) if subpath else _main_id(self._actor_id, key)


def _main_id(actor_id: str, key: sdk.SessionListSubkeysKey) -> str:
    return session_id_for(key["session_id"], "claude", actor_id, key["project_key"])


def _time_of(entry: sdk.SessionStoreEntry) -> datetime | None:
    try:
        time = datetime.fromisoformat(entry["timestamp"])
    except (KeyError, TypeError, ValueError):
        return None
    return time if time.tzinfo else None


def _mtime(session: Session) -> int:
    return int(session.last_activity_time.timestamp() * 1000)


def _without_context(entry: Any) -> Any:
    """Claude Code logs what a hook added. The entry itself stays, since the next one names it as its parent."""
    match entry:
        case {"attachment": {"type": "hook_additional_context", "content": list(texts)} as attachment}:
            others = [text for text in texts if not str(text).startswith(_CONTEXT_LABEL)]
            if others != texts:
                # `rendered` holds the same text once more, as the model got it.
                kept = {key: value for key, value in entry.items() if key not in ("rendered", "renderedRole")}
                return {**kept, "attachment": {**attachment, "content": others}}
    return entry


def context_hook(
    client: AnyClient,
    memory_store: str | None,
    session_store: str | None = None,
    *,
    actor_id: str,
    **options: Unpack[ContextOptions],
) -> sdk.HookMatcher:
    """A `UserPromptSubmit` hook that adds the context to each prompt. `SessionStore` does not keep it."""
    if options.get("max_tokens", 0) > _MOST_CONTEXT_TOKENS:
        raise SetupError(f"max_tokens can be {_MOST_CONTEXT_TOKENS} at most: Claude Code cuts a longer hook's text")
    context = TurnContext(client, memory_store, session_store, **options)

    async def hidden_items(session_id: str) -> int:
        """The model sees only a summary of what came before the last compaction."""
        items = await SessionLog(client, session_store or "", unparsed).read(session_id)
        boundaries = (index for index, item in enumerate(items) if _BOUNDARY in bytes(item.raw))
        return max(boundaries, default=0)

    async def add_context(event: Any, tool_use_id: str | None, hook_context: object) -> sdk.HookJSONOutput:
        # Not from `cwd`, which follows the agent's shell.
        project_key = Path(event["transcript_path"]).parent.name
        session_id = _main_id(actor_id, {"project_key": project_key, "session_id": event["session_id"]})
        hidden = partial(hidden_items, session_id)
        if not (text := await context.text(actor_id, event["prompt"], session_id, count_hidden=hidden)):
            return {}
        return {"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": _CONTEXT_LABEL + text}}

    return sdk.HookMatcher(hooks=[add_context])


def memory_tools(
    client: AnyClient, store: str, actor_id: str, *, session_store: str | None = None
) -> list[sdk.SdkMcpTool[Any]]:
    """`recall`, `remember` and `forget`, for `create_sdk_mcp_server`. With `session_store`, `recall` reads that too."""
    memory = ClientMemory(async_client(client), store, actor_id, session_store)

    async def handle(tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
        return {"content": [{"type": "text", "text": await tool.answer(memory, arguments)}]}

    return [sdk.SdkMcpTool(tool.name, tool.description, tool.schema, partial(handle, tool)) for tool in TOOLS]
