"""Sessions, context and memory tools for the OpenAI Agents SDK."""

import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Unpack

from afterturn.adapters import needs_extra
from afterturn.adapters.session_log import AnyClient, SessionLog, async_client, unparsed
from afterturn.adapters.tools import TOOLS, ClientMemory, Tool
from afterturn.adapters.turn_context import ContextOptions, TurnContext
from afterturn.client.session_ids import session_id_for
from afterturn.errors import FailedPrecondition, NotFound

with needs_extra("openai-agents"):
    import agents
    from agents.memory import SessionABC, SessionSettings
    from agents.run import CallModelData, ModelInputData


class Session(SessionABC):
    """One conversation, created by its first item. Without `actor_id`, the session id is the actor."""

    def __init__(
        self,
        client: AnyClient,
        store: str,
        session_id: str,
        actor_id: str | None = None,
        *,
        metadata: dict[str, str] | None = None,
        session_settings: SessionSettings | None = None,
    ) -> None:
        self.session_id = session_id
        self.session_settings = session_settings
        self._log = SessionLog(client, store, unparsed)
        self._id = session_id_for(session_id)
        self._actor_id = actor_id
        self._actor_checked = actor_id is None
        self._metadata = metadata

    async def get_items(self, limit: int | None = None) -> list[agents.TResponseInputItem]:
        """With a limit, may return fewer: a tool's output is left out when its call is."""
        if limit is None and self.session_settings:
            limit = self.session_settings.limit
        if limit is None:
            copy = await self._log.copy(self._id)
            if copy.session:
                self._require_actor(copy.session.actor_id)
            return [item.data for item in copy.records]
        await self._check_actor()
        try:
            items = [item.data for item in await self._log.client.last_items(self._log.store, self._id, limit)]
        except NotFound:
            return []
        return _without_orphaned_outputs(items)

    async def add_items(self, items: list[agents.TResponseInputItem]) -> None:
        await self._check_actor()
        await self._log.append(self._id, items, self._create)

    async def pop_item(self) -> agents.TResponseInputItem | None:
        await self._check_actor()
        try:
            item = await self._log.client.pop(self._log.store, self._id)
        except NotFound:
            return None
        return item.data if item else None

    async def clear_session(self) -> None:
        await self._check_actor()
        with suppress(NotFound):
            await self._log.client.clear(self._log.store, self._id)

    async def _create(self) -> None:
        await self._log.create(self._id, self._id if self._actor_id is None else self._actor_id, self._metadata)
        # The session that was checked is gone, and someone else may have taken its id.
        self._actor_checked = self._actor_id is None
        await self._check_actor()

    async def _check_actor(self) -> None:
        if not self._actor_checked:
            with suppress(NotFound):
                self._require_actor((await self._log.client.get_session(self._log.store, self._id)).actor_id)

    def _require_actor(self, actor_id: str) -> None:
        """A reused session id would otherwise put one person's words into another's memory."""
        self._actor_checked = self._actor_id in (None, actor_id)
        if not self._actor_checked:
            name = f"{self._log.store}/sessions/{self._id}"
            raise FailedPrecondition(f"{name} belongs to another actor; use another session id")


def _without_orphaned_outputs(items: list[Any]) -> list[Any]:
    calls: set[str | None] = set()
    kept = []
    for item in items:
        fields = item if isinstance(item, dict) else {}
        kind = str(fields.get("type"))
        if kind == "mcp_approval_response":
            answered = fields.get("approval_request_id")
        elif kind.endswith("_output"):
            answered = fields.get("call_id") or fields.get("id")
        elif fields.get("role") == "tool":
            answered = fields.get("tool_call_id")
        else:
            answered = None
            calls |= {fields.get("call_id"), fields.get("id")}
            calls |= {call.get("id") for call in fields.get("tool_calls") or ()}
        if answered is None or answered in calls:
            kept.append(item)
    return kept


def context_filter(
    client: AnyClient,
    memory_store: str | None,
    session_store: str | None = None,
    *,
    actor_id: str,
    session_id: str | None = None,
    **options: Unpack[ContextOptions],
) -> Callable[[CallModelData[Any]], Awaitable[ModelInputData]]:
    """A `call_model_input_filter` that puts the context before the user's latest message, for the model alone."""
    context = TurnContext(client, memory_store, session_store, **options)
    stored_id = session_id_for(session_id) if session_id else None

    async def add_context(data: CallModelData[Any]) -> ModelInputData:
        items: list[Any] = data.model_data.input
        asked = max((index for index, item in enumerate(items) if item.get("role") == "user"), default=None)
        query = "" if asked is None else _text_of(items[asked].get("content"))
        # Each item of the input is one item of the session.
        if text := await context.text(actor_id, query, stored_id, visible_items=len(items)):
            items = [*items[: asked or 0], {"role": "user", "content": text}, *items[asked or 0 :]]
        return ModelInputData(items, data.model_data.instructions)

    return add_context


def _text_of(content: Any) -> str:
    return content if isinstance(content, str) else " ".join(part.get("text") or "" for part in content or ())


def memory_tools(
    client: AnyClient, store: str, actor_id: str, *, session_store: str | None = None
) -> list[agents.Tool]:
    """`recall`, `remember` and `forget` on one actor's memory. With `session_store`, `recall` reads that too."""
    memory = ClientMemory(async_client(client), store, actor_id, session_store)
    return [_function_tool(tool, memory) for tool in TOOLS]


def _function_tool(tool: Tool, memory: ClientMemory) -> agents.FunctionTool:
    async def invoke(context: object, text: str) -> str:
        try:
            arguments = json.loads(text)
        except ValueError:
            arguments = None
        if not isinstance(arguments, dict):
            return "Error: the arguments must be a JSON object"
        return await tool.answer(memory, arguments)

    return agents.FunctionTool(tool.name, tool.description, tool.schema, invoke, strict_json_schema=False)
