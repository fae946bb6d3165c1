"""Each real framework: a conversation, a restart, its continuation, a pipeline run, and recall in a new one."""

import asyncio

import agents
import pytest
from google import adk as google_adk
from google.genai import types
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from pydantic_ai import Agent, Conversation

from afterturn import Client
from afterturn.adapters import adk, langgraph, openai_agents, pydantic_ai
from tests.adapters.scripted import AdkModel, LangChainModel, openai_model, pydantic_model
from tests.support.client_fixtures import distil

EMAIL, PEANUTS = "I always prefer email over phone calls.", "I am allergic to peanuts."


async def openai_turn(client, sessions, memory, actor, conversation, text):
    agent = agents.Agent("assistant", model=openai_model(), tools=openai_agents.memory_tools(client, memory, actor))
    session = openai_agents.Session(client, sessions, conversation, actor_id=actor)
    return (await agents.Runner.run(agent, text, session=session)).final_output


def graph_of(client, sessions, memory):
    builder = StateGraph(MessagesState)
    builder.add_node("agent", lambda state: {"messages": LangChainModel().invoke(state["messages"])})
    builder.add_node("tools", ToolNode(langgraph.memory_tools(client, memory)))
    builder.add_edge(START, "agent").add_conditional_edges("agent", tools_condition).add_edge("tools", "agent")
    return builder.compile(checkpointer=langgraph.Checkpointer(client, sessions))


async def langgraph_turn(client, sessions, memory, actor, conversation, text):
    config = {"configurable": {"thread_id": conversation, "actor_id": actor}}
    return (await graph_of(client, sessions, memory).ainvoke({"messages": text}, config))["messages"][-1].content


async def sync_langgraph_turn(client, sessions, memory, actor, conversation, text):
    config = {"configurable": {"thread_id": conversation, "actor_id": actor}}
    state = await asyncio.to_thread(graph_of(client, sessions, memory).invoke, {"messages": text}, config)
    return state["messages"][-1].content


async def adk_turn(client, sessions, memory, actor, conversation, text):
    agent = google_adk.Agent(name="assistant", model=AdkModel(), tools=adk.memory_tools(client, memory))
    service = adk.SessionService(client, sessions)
    runner = google_adk.Runner(app_name="app", agent=agent, session_service=service, auto_create_session=True)
    message = types.Content(role="user", parts=[types.Part(text=text)])
    events = [event async for event in runner.run_async(user_id=actor, session_id=conversation, new_message=message)]
    return events[-1].content.parts[0].text


async def pydantic_turn(client, sessions, memory, actor, conversation, text):
    agent = Agent(pydantic_model(), tools=pydantic_ai.memory_tools(client, memory, lambda run: run.deps))
    store = pydantic_ai.ConversationStore(client, sessions, actor)
    loaded = await store.load(conversation) or Conversation(conversation_id=conversation)
    await store.save(result := await agent.run(text, conversation=loaded, deps=actor))
    return result.output


@pytest.mark.parametrize("turn", [openai_turn, langgraph_turn, sync_langgraph_turn, adk_turn, pydantic_turn])
async def test_a_fact_from_one_conversation_is_recalled_in_the_next(stack, client, sessions, memory, turn):
    async def say(actor, conversation, text):
        own = await client.create_actor_token(actor, [sessions, memory], permission="WRITE")
        async with Client(stack.url, token=own.token) as restarted:
            return await turn(restarted, sessions, memory, actor, conversation, text)

    assert await say("a", "first/one", EMAIL) == "Message 1 noted."
    assert await say("a", "first/one", PEANUTS) == "Message 3 noted."
    (session,) = [session async for session in client.list_sessions(sessions, actor_id="a")]
    said = [turn.text async for item in client.list_transcript(sessions, session.session_id) for turn in item.turns]
    assert said == [EMAIL, "Message 1 noted.", PEANUTS, "Message 3 noted."]

    await distil(client, await client.create_pipeline(sessions, memory))
    assert "peanuts" in await say("a", "second", "What am I allergic to?")
    assert await say("b", "third", "What am I allergic to?") == "Nothing is remembered."


@pytest.mark.parametrize(
    ("turn", "requests"), [(openai_turn, 3), (langgraph_turn, 3), (adk_turn, 3), (pydantic_turn, 5)]
)
async def test_a_turn_does_not_move_the_history(relay, relayed_client, sessions, memory, turn, requests):
    for text in ("word " * 20_000, "Hello.", "Hello again.", "Goodbye."):
        relay.requests = relay.bytes_moved = 0
        await turn(relayed_client, sessions, memory, "a", "long", text)
    assert relay.bytes_moved < 20_000
    assert relay.requests <= requests
