"""`Runner.run` of an agent with a session."""

import uuid
from contextlib import AsyncExitStack, asynccontextmanager

import agents
from agents.extensions.memory import SQLAlchemySession
from agents.testing import assistant_message

from afterturn.adapters import openai_agents
from tests.benchmarks.turns.bare import STORE, sqlalchemy_engine
from tests.benchmarks.turns.conversation import answer_to, checked_turn, history_of


class OpenAiModel(agents.Model):
    async def get_response(self, system_instructions, input, *arguments, **options):
        return agents.ModelResponse(
            [assistant_message(answer_to(input), item_id=uuid.uuid4().hex)], agents.Usage(), None
        )

    def stream_response(self, *arguments, **options):
        raise NotImplementedError


class ListSession(agents.memory.SessionABC):
    """The SDK's own store in memory is SQLite on a thread, which costs more than this."""

    def __init__(self, session_id):
        self.session_id, self.items = session_id, []

    async def get_items(self, limit=None):
        return list(self.items)

    async def add_items(self, items):
        self.items += items

    async def pop_item(self):
        return self.items.pop()

    async def clear_session(self):
        self.items.clear()


@asynccontextmanager
async def store(place):
    agents.set_tracing_disabled(True)
    agent = agents.Agent("bench", model=OpenAiModel())

    async def open_session(messages):
        async def ask(text):
            return (await agents.Runner.run(agent, text, session=session)).final_output

        name = uuid.uuid4().hex
        if place is None:
            session = ListSession(name)
        elif isinstance(place, str):
            session = SQLAlchemySession(name, engine=engine)
        else:
            session = openai_agents.Session(client, STORE, name, actor_id=name)
        await session.add_items(
            [
                {"role": role, "content": text}
                if role == "user"
                else assistant_message(text, item_id=uuid.uuid4().hex).model_dump(exclude_unset=True)
                for role, text in history_of(messages)
            ]
        )
        return checked_turn(ask, messages)

    async with AsyncExitStack() as stack:
        if isinstance(place, str):
            engine = await stack.enter_async_context(sqlalchemy_engine(place))
            await SQLAlchemySession("setup", engine=engine, create_tables=True).get_items()
        elif place:
            client = await stack.enter_async_context(place.client())
        yield open_session
