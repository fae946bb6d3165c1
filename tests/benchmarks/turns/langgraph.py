"""A graph of one node that calls the model, with the default durability."""

import uuid
from contextlib import AsyncExitStack, asynccontextmanager

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.graph import START, MessagesState, StateGraph
from psycopg.rows import dict_row
from psycopg_pool import AsyncConnectionPool

from afterturn.adapters.langgraph import Checkpointer
from tests.benchmarks.turns.bare import POOL_SIZE, STORE
from tests.benchmarks.turns.conversation import answer_to, checked_turn, history_of


class LangChainModel(BaseChatModel):
    _llm_type: str = "instant"

    def _generate(self, messages, **options):
        return ChatResult(generations=[ChatGeneration(message=AIMessage(answer_to(messages)))])

    async def _agenerate(self, messages, **options):
        return self._generate(messages)


@asynccontextmanager
async def store(place):
    model = LangChainModel()

    async def call_model(state):
        return {"messages": [await model.ainvoke(state["messages"])]}

    builder = StateGraph(MessagesState).add_node(call_model).add_edge(START, "call_model")

    async def open_session(messages):
        async def ask(text):
            return (await graph.ainvoke({"messages": [("user", text)]}, config))["messages"][-1].content

        # A saver each, since one of LangGraph's runs one statement at a time.
        graph, config = builder.compile(new_saver(*arguments)), {"configurable": {"thread_id": uuid.uuid4().hex}}
        await graph.aupdate_state(config, {"messages": list(history_of(messages))}, "call_model")
        return checked_turn(ask, messages)

    async with AsyncExitStack() as stack:
        if place is None:
            new_saver, arguments = InMemorySaver, []
        elif isinstance(place, str):
            options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
            pool = AsyncConnectionPool(place, min_size=POOL_SIZE, kwargs=options, open=False)
            new_saver, arguments = AsyncPostgresSaver, [await stack.enter_async_context(pool)]
            await AsyncPostgresSaver(pool).setup()
        else:
            new_saver, arguments = Checkpointer, [await stack.enter_async_context(place.client()), STORE]
        yield open_session
