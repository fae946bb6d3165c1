"""The context in every request to an agent's model, and the memory tools."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Unpack

import pydantic_ai
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.messages import ModelMessage, ModelRequest, TextContent, UserPromptPart, post_compaction_window
from pydantic_ai.models import ModelRequestContext

from afterturn.adapters.pydantic_ai.items import Stored, parse, session_of, times_of
from afterturn.adapters.session_log import AnyClient, SessionLog, async_client
from afterturn.adapters.tools import TOOLS, ClientMemory, Tool
from afterturn.adapters.turn_context import ContextOptions, TurnContext

RunContext = pydantic_ai.RunContext[Any]
Actor = str | Callable[[RunContext], str]


class _Prompt(NamedTuple):
    request_index: int
    request: ModelRequest
    part_index: int
    part: UserPromptPart


def context_capability(
    client: AnyClient,
    memory_store: str | None,
    session_store: str | None = None,
    *,
    actor_id: Actor,
    **options: Unpack[ContextOptions],
) -> AbstractCapability[Any]:
    """Puts the context before the user's latest prompt, for the model alone. `actor_id` may be a function of a run."""
    context = TurnContext(client, memory_store, session_store, **options)

    async def hidden_items(session_id: str, messages: list[ModelMessage]) -> int:
        """Those before the first message that the model gets."""
        log = await SessionLog(client, session_store or "", parse).read(session_id)
        seen = {time for message in post_compaction_window(messages) for time in times_of(message)}
        found = (index for index, item in enumerate(log) if isinstance(item, Stored) and item.times & seen)
        return next(found, len(log))

    @dataclass
    class AfterturnContext(AbstractCapability[Any]):
        async def before_model_request(
            self, ctx: RunContext, request_context: ModelRequestContext
        ) -> ModelRequestContext:
            actor, messages = _actor_of(actor_id, ctx), list(request_context.messages)
            if (asked := _latest_prompt(messages, ctx.prompt)) is None:
                return request_context
            index, request, at, prompt = asked
            session_id = session_of(actor, ctx.conversation_id or "")
            hidden = partial(hidden_items, session_id, messages)
            if not (text := await context.text(actor, _text_of(prompt), session_id, count_hidden=hidden)):
                return request_context
            messages[index] = replace(request, parts=[*request.parts[:at], UserPromptPart(text), *request.parts[at:]])
            return replace(request_context, messages=messages)

    return AfterturnContext()


def _latest_prompt(messages: Sequence[ModelMessage], given: object) -> _Prompt | None:
    """The one that the run was given, if it is there: tools can add prompts after it."""
    prompts = [
        _Prompt(index, message, at, part)
        for index, message in enumerate(messages)
        if isinstance(message, ModelRequest)
        for at, part in enumerate(message.parts)
        if isinstance(part, UserPromptPart)
    ]
    candidates = [prompt for prompt in prompts if prompt.part.content == given] or prompts
    return candidates[-1] if candidates else None


def _text_of(prompt: UserPromptPart) -> str:
    pieces = [prompt.content] if isinstance(prompt.content, str) else prompt.content
    texts = (piece.content if isinstance(piece, TextContent) else piece for piece in pieces)
    return " ".join(text for text in texts if isinstance(text, str))


def _actor_of(actor_id: Actor, run: RunContext) -> str:
    return actor_id(run) if callable(actor_id) else actor_id


def memory_tools(
    client: AnyClient, store: str, actor_id: Actor, *, session_store: str | None = None
) -> list[pydantic_ai.Tool[Any]]:
    """`recall`, `remember` and `forget` on one actor's memory. With `session_store`, `recall` reads that too."""

    def bound(tool: Tool) -> pydantic_ai.Tool[Any]:
        async def call(run: RunContext, /, **arguments: Any) -> str:
            memory = ClientMemory(async_client(client), store, _actor_of(actor_id, run), session_store)
            return await tool.answer(memory, arguments)

        return pydantic_ai.Tool.from_schema(call, tool.name, tool.description, tool.schema, takes_ctx=True)

    return [bound(tool) for tool in TOOLS]
