"""ADK's memory service, and the memory tools as ADK tools. The user is the actor, whatever the app."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from google.adk.events import Event
from google.adk.memory import BaseMemoryService
from google.adk.memory.base_memory_service import SearchMemoryResponse
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.sessions import Session
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.tool_context import ToolContext
from google.genai import types

from afterturn.adapters.adk.items import Stored, conversation_id, event_item
from afterturn.adapters.session_log import AnyClient, SessionLog, async_client, unparsed
from afterturn.adapters.tools import LONGEST_QUERY, TOOLS, ClientMemory, Tool, excerpt, remember
from afterturn.client import paths
from afterturn.client.session_ids import session_id_for
from afterturn.client.types import SearchResult
from afterturn.errors import InvalidArgument, NotFound, SetupError


class MemoryService(BaseMemoryService):
    """`session_store` is needed only to add sessions or events, which are distilled from there."""

    def __init__(self, client: AnyClient, store: str, session_store: str | None = None, *, limit: int = 5) -> None:
        self._client = async_client(client)
        self._store = paths.memory_store(store)
        self._session_store = session_store
        self._limit = limit

    async def search_memory(self, *, app_name: str, user_id: str, query: str) -> SearchMemoryResponse:
        # ADK's preload_memory searches with the user's whole message, however long or short.
        if not (query := query.replace("\0", " ").strip()[:LONGEST_QUERY]):
            return SearchMemoryResponse()
        results = await self._client.search(self._store, query, actor_id=user_id, limit=self._limit)
        return SearchMemoryResponse(memories=[_memory_entry(result) for result in results])

    async def add_session_to_memory(self, session: Session) -> None:
        """Distils the session now. A pipeline does the same in the background, without this call."""
        log, stored_id = self._log(), conversation_id(session.app_name, session.user_id, session.id)
        held = {Stored.of(item).id for item in await log.read(stored_id)}
        if held and held.issuperset(event.id for event in session.events):
            await self._client.extract(log.store, stored_id, self._store)
        else:
            await self.add_events_to_memory(
                app_name=session.app_name, user_id=session.user_id, events=session.events, session_id=session.id
            )

    async def add_events_to_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        events: Sequence[Event],
        session_id: str | None = None,
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        """Keeps the events in a session of their own, which the facts then cite, and distils that."""
        if items := [event_item(event, event.id) for event in events if event.content and not event.partial]:
            log, copy_id = self._log(), session_id_for(session_id or events[0].id, "adk-memory", app_name, user_id)
            await log.append(copy_id, items, partial(log.create, copy_id, user_id))
            await self._client.extract(log.store, copy_id, self._store)

    async def add_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        memories: Sequence[MemoryEntry],
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        facts = [" ".join(part.text or "" for part in memory.content.parts or ()) for memory in memories]
        if not all(fact.strip() for fact in facts):
            raise InvalidArgument("every memory needs text")
        for fact in facts:
            await remember(ClientMemory(self._client, self._store, user_id), fact)

    async def delete_memory(self, *, app_name: str, user_id: str, memory_id: str | None = None) -> None:
        """Deletes the whole entry, if it is this user's."""
        if not memory_id:
            raise InvalidArgument("memory_id is required: take it from a result of search_memory")
        with suppress(NotFound):
            entry = await self._client.get_entry(f"{self._store}/entries/{memory_id}")
            if entry.actor_id == user_id:
                await self._client.delete_entry(entry.name)

    def _log(self) -> SessionLog[Any]:
        if self._session_store is None:
            raise SetupError("to add conversations to memory, give MemoryService a session_store")
        return SessionLog(self._client, self._session_store, unparsed)


def _memory_entry(result: SearchResult) -> MemoryEntry:
    entry = result.entry
    return MemoryEntry(
        id=entry.name.rpartition("/")[2],
        content=types.Content(role="user", parts=[types.Part(text=excerpt(result))]),
        timestamp=entry.update_time.isoformat() if entry.update_time else None,
        custom_metadata={"path": entry.path, "score": result.score},
    )


class _MemoryTool(BaseTool):
    def __init__(
        self, tool: Tool, client: AnyClient, store: str, actor_id: str | None, session_store: str | None
    ) -> None:
        super().__init__(name=tool.name, description=tool.description)
        self._tool = tool
        self._memory_of = partial(ClientMemory, async_client(client), store, session_store=session_store)
        self._actor_id = actor_id

    def _get_declaration(self) -> types.FunctionDeclaration:
        schema = self._tool.schema
        return types.FunctionDeclaration(name=self.name, description=self.description, parameters_json_schema=schema)

    async def run_async(self, *, args: dict[str, Any], tool_context: ToolContext) -> dict[str, str]:
        memory = self._memory_of(tool_context.user_id if self._actor_id is None else self._actor_id)
        return {"result": await self._tool.answer(memory, args)}


def memory_tools(
    client: AnyClient, store: str, actor_id: str | None = None, *, session_store: str | None = None
) -> list[BaseTool]:
    """`recall`, `remember` and `forget`. Without `actor_id`, each run's `user_id` is the actor.

    With `session_store`, `recall` reads that too.
    """
    return [_MemoryTool(tool, client, store, actor_id, session_store) for tool in TOOLS]
