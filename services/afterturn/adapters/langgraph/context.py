"""The context in every call of a graph's model."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from langchain_core.messages import BaseMessage, HumanMessage, convert_to_messages
from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda

from afterturn.adapters.langgraph.readable import message_key
from afterturn.adapters.langgraph.records import parse
from afterturn.adapters.session_log import AnyClient, SessionLog
from afterturn.adapters.turn_context import ContextOptions, TurnContext
from afterturn.client.background import wait_for
from afterturn.client.session_ids import session_id_for
from afterturn.errors import SetupError

if TYPE_CHECKING:
    from langchain.agents.middleware import AgentMiddleware

Messages = Sequence[Any] | Mapping[str, Any]


def with_context(
    client: AnyClient,
    memory_store: str | None,
    session_store: str | None = None,
    *,
    actor_id: str | None = None,
    limit: int | None = None,
    **options: Unpack[ContextOptions],
) -> Runnable[Messages, list[BaseMessage]]:
    """A step to pipe into a model: takes messages or a state, and puts the context before the user's latest message.

    With `limit`, keeps only the turns within that many last messages. Without `actor_id`, each run's
    `configurable.actor_id` is the actor.
    """
    context = TurnContext(client, memory_store, session_store, **options)

    async def hidden_items(session_id: str, messages: list[BaseMessage]) -> int:
        """Those before the first message that the model gets. Checkpoints are still being appended meanwhile."""
        records = await SessionLog(client, session_store or "", parse).read(session_id)
        keys = {message_key(message, index) for index, message in enumerate(messages) if message.type != "system"}
        found = (index for index, record in enumerate(records) if isinstance(record, str) and record in keys)
        return next(found, len(records))

    async def add_context(given: Messages, config: RunnableConfig) -> list[BaseMessage]:
        settings = config.get("configurable", {})
        if (actor := settings.get("actor_id") if actor_id is None else actor_id) is None:
            raise SetupError("the context needs an actor: pass actor_id, or set configurable.actor_id")
        messages = _window(convert_to_messages(given["messages"] if isinstance(given, Mapping) else given), limit)
        asked = max((index for index, message in enumerate(messages) if message.type == "human"), default=None)
        query = "" if asked is None else str(messages[asked].text)
        session_id = session_id_for(str(settings["thread_id"])) if "thread_id" in settings else ""
        hidden = partial(hidden_items, session_id, messages)
        if text := await context.text(str(actor), query, session_id, count_hidden=hidden):
            messages.insert(len(messages) if asked is None else asked, HumanMessage(text))
        return messages

    def add_context_blocking(given: Messages, config: RunnableConfig) -> list[BaseMessage]:
        return wait_for(add_context(given, config))

    return RunnableLambda(add_context_blocking, add_context, name="with_context")


def _window(messages: list[BaseMessage], limit: int | None) -> list[BaseMessage]:
    """Whole turns, so that no tool's output lacks its call. System messages and the turn under way always stay."""
    turns = [index for index, message in enumerate(messages) if message.type == "human"]
    if limit is None or len(messages) <= limit or not turns:
        return messages
    start = next((index for index in turns if index >= len(messages) - limit), turns[-1])
    return [*(message for message in messages[:start] if message.type == "system"), *messages[start:]]


def context_middleware(
    client: AnyClient,
    memory_store: str | None,
    session_store: str | None = None,
    *,
    actor_id: str | None = None,
    limit: int | None = None,
    **options: Unpack[ContextOptions],
) -> "AgentMiddleware[Any, Any, Any]":
    """`with_context` for LangChain's `create_agent`."""
    # Here, because a graph of one's own does not need the package.
    from langchain.agents.middleware import AgentMiddleware

    step = with_context(client, memory_store, session_store, actor_id=actor_id, limit=limit, **options)

    class AfterturnContext(AgentMiddleware[Any, Any, Any]):
        def wrap_model_call(self, request: Any, handler: Any) -> Any:
            return handler(request.override(messages=step.invoke(request.messages)))

        async def awrap_model_call(self, request: Any, handler: Any) -> Any:
            return await handler(request.override(messages=await step.ainvoke(request.messages)))

    return AfterturnContext()
