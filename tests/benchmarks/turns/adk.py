"""`Runner.run_async` of an agent."""

import itertools
import uuid
from contextlib import AsyncExitStack, asynccontextmanager

from google.adk import Agent, Event, Runner
from google.adk.models import BaseLlm, LlmResponse
from google.adk.sessions import DatabaseSessionService, InMemorySessionService
from google.adk.sessions.schemas.v1 import StorageEvent
from google.genai.types import Content, GenerateContentResponseUsageMetadata, Part

from afterturn.adapters import adk
from tests.benchmarks.turns.bare import STORE, sqlalchemy_engine
from tests.benchmarks.turns.conversation import answer_to, checked_turn, history_of


class AdkModel(BaseLlm):
    model: str = "instant"

    async def generate_content_async(self, llm_request, stream=False):
        content = Content(role="model", parts=[Part(text=answer_to(llm_request.contents))])
        yield LlmResponse(
            content=content,
            usage_metadata=GenerateContentResponseUsageMetadata(prompt_token_count=1, candidates_token_count=1),
        )


def _event(role, text):
    author, role = ("user", "user") if role == "user" else ("bench", "model")
    return Event(author=author, invocation_id=uuid.uuid4().hex, content=Content(role=role, parts=[Part(text=text)]))


@asynccontextmanager
async def store(place):
    async def open_session(messages):
        async def ask(text):
            question = Content(role="user", parts=[Part(text=text)])
            events = [event async for event in runner.run_async(user_id=name, session_id=name, new_message=question)]
            return events[-1].content.parts[0].text

        name, events = uuid.uuid4().hex, list(itertools.starmap(_event, history_of(messages)))
        session = await service.create_session(app_name="bench", user_id=name, session_id=name)
        if isinstance(place, str):
            # The service would commit each event, which takes longer than all that is measured.
            async with service.database_session_factory.begin() as rows:
                rows.add_all(StorageEvent.from_event(session, event) for event in events)
        else:
            await service.append_events(session, events)
        return checked_turn(ask, messages)

    async with AsyncExitStack() as stack:
        if place is None:
            service = InMemorySessionService()
        elif isinstance(place, str):
            service = DatabaseSessionService(db_engine=await stack.enter_async_context(sqlalchemy_engine(place)))
        else:
            service = adk.SessionService(await stack.enter_async_context(place.client()), STORE)
        runner = Runner(app_name="bench", agent=Agent(name="bench", model=AdkModel()), session_service=service)
        yield open_session
