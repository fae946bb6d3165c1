"""The context in every request to an ADK agent's model."""

from collections.abc import Awaitable, Callable
from typing import Unpack

from google.adk.agents.callback_context import CallbackContext
from google.adk.events import Event
from google.adk.models.llm_request import LlmRequest
from google.genai import types

from afterturn.adapters.adk.items import conversation_id
from afterturn.adapters.session_log import AnyClient
from afterturn.adapters.turn_context import ContextOptions, TurnContext


def context_callback(
    client: AnyClient,
    memory_store: str | None,
    session_store: str | None = None,
    *,
    actor_id: str | None = None,
    **options: Unpack[ContextOptions],
) -> Callable[[CallbackContext, LlmRequest], Awaitable[None]]:
    """A `before_model_callback` that puts the context before the user's latest message, for the model alone.

    Without `actor_id`, each run's `user_id` is the actor.
    """
    context = TurnContext(client, memory_store, session_store, **options)

    async def add_context(callback_context: CallbackContext, llm_request: LlmRequest) -> None:
        session, contents = callback_context.session, llm_request.contents
        stored_id = conversation_id(session.app_name, session.user_id, session.id)
        query, actor = _text_of(callback_context.user_content), session.user_id if actor_id is None else actor_id
        if text := await context.text(actor, query, stored_id, visible_items=_visible(session.events)):
            said = (index for index, content in enumerate(contents) if content.role == "user" and _text_of(content))
            contents.insert(max(said, default=0), types.Content(role="user", parts=[types.Part(text=text)]))

    return add_context


def _text_of(content: types.Content | None) -> str:
    return " ".join(part.text for part in (content and content.parts) or () if part.text)


def _visible(events: list[Event]) -> int:
    """Each event is one item. The model sees only a summary of those that were compacted."""
    ends = [event.actions.compaction.end_timestamp for event in events if event.actions.compaction]
    compacted_until = max(ends, default=0)
    return sum(event.timestamp > compacted_until for event in events)
