"""Each real framework's context hook. A turn returns the texts that its scripted model was given."""

import asyncio
import json
from dataclasses import dataclass, replace
from functools import partial

import agents
import pytest
from agents.memory import SessionSettings
from agents.testing import ScriptedModel, assistant_message
from aiohttp import web
from google import adk as google_adk
from google.adk.agents import RunConfig
from google.adk.models import BaseLlm, LlmResponse
from google.adk.sessions.base_session_service import GetSessionConfig
from google.genai import types
from langchain.agents import create_agent
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.graph import START, MessagesState, StateGraph
from pydantic_ai import Agent, Conversation, ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel

from afterturn import Client, errors
from afterturn.adapters import adk, claude, langgraph, openai_agents, pydantic_ai
from tests.adapters.claude_code import claude_code
from tests.adapters.scripted import LangChainModel
from tests.support.api import unique
from tests.support.client_fixtures import indexed, listed

FACT = "The locker's colour is turquoise."
OLD, RECENT, QUESTION = "My locker number is 4417.", "My locker is next to the pool.", "Which locker is mine?"
# How many messages the model sees, the question included: RECENT and not OLD.
WINDOW = 3


@dataclass
class Setup:
    client: Client
    hook_client: Client
    sessions: str
    memory: str
    timeout: float = 60

    def hook(self, make, **options):
        return make(self.hook_client, self.memory, self.sessions, timeout=self.timeout, **options)

    async def stored(self):
        (session,) = await listed(self.client.list_sessions(self.sessions))
        return b"".join([bytes(item.raw) async for item in self.client.list_items(self.sessions, session.session_id)])


@pytest.fixture
async def setup(client, searchable, memory):
    await client.create_fact(memory, FACT, actor_id="a")
    return Setup(client, client, searchable, memory)


async def openai_turn(setup, text, window=None, streamed=False):
    seen = []

    def respond(call):
        seen[:] = [item["content"] for item in call.input if item["role"] == "user"]
        return [assistant_message("Noted.", item_id=unique("id"))]

    agent = agents.Agent("assistant", model=ScriptedModel([{"responder": respond}]))
    settings = SessionSettings(limit=window and window - 1)
    session = openai_agents.Session(setup.client, setup.sessions, "a/b", "a", session_settings=settings)
    hook = setup.hook(openai_agents.context_filter, actor_id="a", session_id="a/b")
    options = {"session": session, "run_config": agents.RunConfig(call_model_input_filter=hook)}
    if streamed:
        await listed(agents.Runner.run_streamed(agent, text, **options).stream_events())
    else:
        await agents.Runner.run(agent, text, **options)
    return seen


async def langgraph_turn(setup, text, window=None, prebuilt=False, blocking=False):
    seen, saver = [], langgraph.Checkpointer(setup.client, setup.sessions)

    class Model(LangChainModel):
        def _generate(self, messages, *unused, **options):
            seen[:] = [message.content for message in messages if message.type == "human"]
            return ChatResult(generations=[ChatGeneration(message=AIMessage("Noted."))])

    if prebuilt:
        middleware = setup.hook(langgraph.context_middleware, limit=window)
        graph = create_agent(Model(), system_prompt="Be brief.", middleware=[middleware], checkpointer=saver)
    else:
        node = setup.hook(langgraph.with_context, limit=window) | Model() | (lambda reply: {"messages": reply})
        graph = StateGraph(MessagesState).add_node("agent", node).add_edge(START, "agent").compile(saver)
    invoke = partial(asyncio.to_thread, graph.invoke) if blocking else graph.ainvoke
    await invoke({"messages": text}, {"configurable": {"thread_id": "a/b", "actor_id": "a"}})
    return seen


async def adk_turn(setup, text, window=None):
    seen = []

    class Model(BaseLlm):
        async def generate_content_async(self, llm_request, stream=False):
            seen[:] = [content.parts[0].text for content in llm_request.contents if content.role == "user"]
            yield LlmResponse(content=types.Content(role="model", parts=[types.Part(text="Noted.")]))

    hook, service = setup.hook(adk.context_callback), adk.SessionService(setup.client, setup.sessions)
    agent = google_adk.Agent(name="assistant", model=Model(model="scripted"), before_model_callback=hook)
    runner = google_adk.Runner(app_name="app", agent=agent, session_service=service, auto_create_session=True)
    config = RunConfig(get_session_config=GetSessionConfig(num_recent_events=window and window - 1))
    message = types.Content(role="user", parts=[types.Part(text=text)])
    await listed(runner.run_async(user_id="a", session_id="a/b", new_message=message, run_config=config))
    return seen


async def pydantic_turn(setup, text, window=None, streamed=False):
    seen = []

    async def respond(messages, info):
        seen[:] = [part.content for message in messages for part in message.parts if part.part_kind == "user-prompt"]
        return ModelResponse([TextPart("Noted.")])

    async def stream(messages, info):
        yield (await respond(messages, info)).text

    hook = setup.hook(pydantic_ai.context_capability, actor_id="a")
    agent = Agent(FunctionModel(respond, stream_function=stream), system_prompt="Be brief.", capabilities=[hook])
    store = pydantic_ai.ConversationStore(setup.client, setup.sessions, "a")
    conversation = await store.load("a/b", limit=window and window - 1) or Conversation(conversation_id="a/b")
    if streamed:
        async with agent.run_stream(text, conversation=conversation) as result:
            await result.get_output()
        conversation.messages += result.new_messages()
        await store.save(conversation)
    else:
        await store.save(await agent.run(text, conversation=conversation))
    return seen


TURNS = {
    "openai": openai_turn,
    "openai streamed": partial(openai_turn, streamed=True),
    "graph": langgraph_turn,
    "create_agent": partial(langgraph_turn, prebuilt=True),
    "blocking create_agent": partial(langgraph_turn, prebuilt=True, blocking=True),
    "adk": adk_turn,
    "pydantic": pydantic_turn,
    "pydantic streamed": partial(pydantic_turn, streamed=True),
}


@pytest.mark.parametrize("turn", TURNS.values(), ids=TURNS)
async def test_what_left_the_window_comes_back_and_is_not_stored(setup, turn):
    await turn(setup, OLD)
    await indexed(setup.client, setup.sessions, "a")
    first, context, latest = await turn(setup, RECENT)
    assert (first, latest) == (OLD, RECENT)
    assert FACT in context and OLD not in context

    await indexed(setup.client, setup.sessions, "a")
    first, context, latest = await turn(setup, QUESTION, WINDOW)
    assert (first, latest) == (RECENT, QUESTION)
    assert FACT in context and OLD in context and RECENT not in context and QUESTION not in context
    assert b"turquoise" not in await setup.stored()


@pytest.mark.parametrize("turn", [openai_turn, langgraph_turn, adk_turn, pydantic_turn])
async def test_a_turn_goes_on_when_afterturn_is_down(setup, relay, relayed_client, caplog, turn):
    relay.faults.extend(web.Response(status=503) for _ in range(10))
    assert await turn(replace(setup, hook_client=relayed_client), OLD) == [OLD]
    assert "without its context" in caplog.text and "4417" not in caplog.text
    assert relay.requests <= 3


async def test_a_turn_does_not_wait_for_a_server_that_hangs(setup, relay, relayed_client, caplog):
    relay.faults.append((thaw := asyncio.Event()).wait())
    assert await openai_turn(replace(setup, hook_client=relayed_client, timeout=0.5), OLD) == [OLD]
    assert "no answer within 0.5 s" in caplog.text
    thaw.set()


async def test_any_message_gets_its_context(setup):
    hook = setup.hook(langgraph.with_context, actor_id="a")
    parts = [{"type": "image_url", "image_url": {"url": "data:,"}}, {"type": "text", "text": f"{QUESTION}\0\ud83d"}]
    system, context, _ = await hook.ainvoke([("system", "Be brief."), ("user", parts)])
    assert system.type == "system" and FACT in context.content
    with pytest.raises(errors.SetupError, match="actor"):
        await setup.hook(langgraph.with_context).ainvoke([QUESTION])


async def test_claude_code_gets_back_what_it_compacted(setup, relay, relayed_client, tmp_path, caplog):
    session_id = None

    async def turn(text, hooked=setup):
        nonlocal session_id
        store = claude.SessionStore(setup.client, setup.sessions, "a")
        hooks = {"UserPromptSubmit": [hooked.hook(claude.context_hook, actor_id="a")]}
        session_id, prompt = await say(text, resume=session_id, session_store=store, hooks=hooks)
        await indexed(setup.client, setup.sessions, "a")
        return json.dumps(prompt).count(FACT), json.dumps(prompt).count(OLD)

    async with claude_code(tmp_path) as say:
        assert await turn(OLD) == (1, 1)
        assert await turn(RECENT) == (1, 1)
        await turn("/compact")
        assert await turn(QUESTION) == (1, 1)
        relay.faults.extend(web.Response(status=503) for _ in range(10))
        assert await turn(QUESTION, replace(setup, hook_client=relayed_client)) == (0, 0)
    assert "without its context" in caplog.text
    assert b"turquoise" not in await setup.stored()
