import asyncio
import dataclasses

import pytest
from agents import Agent, Runner
from agents.memory import SessionSettings

from afterturn import errors
from afterturn.adapters.openai_agents import Session, memory_tools
from tests.adapters.scripted import openai_model
from tests.support.api import user


async def test_a_session_that_was_never_written(client, sessions):
    session = Session(client, sessions, "s", actor_id="a")
    await session.clear_session()
    await session.add_items([])
    assert (await session.get_items(), await session.get_items(5), await session.pop_item()) == ([], [], None)
    assert [found async for found in client.list_sessions(sessions)] == []


async def test_reads_follow_every_change_made_elsewhere(client, relayed_client, sessions):
    reader, writer = Session(client, sessions, "s"), Session(relayed_client, sessions, "s")
    await writer.add_items([user("1"), user("2")])
    (await reader.get_items())[0]["content"] = "changed by the caller"
    await writer.add_items([user("3")])
    assert await reader.get_items() == [user("1"), user("2"), user("3")]
    assert await writer.pop_item() == user("3")
    await writer.add_items([user("4")])
    assert await reader.get_items() == [user("1"), user("2"), user("4")]
    await relayed_client.delete_session(sessions, "s")
    await writer.add_items([user(text) for text in "56478"])
    assert await reader.get_items() == [user(text) for text in "56478"]
    await writer.clear_session()
    assert await reader.get_items() == []


async def test_a_clear_between_two_pages_leaves_nothing_behind(client, relay, relayed_client, sessions):
    reader, writer = Session(relayed_client, sessions, "s"), Session(client, sessions, "s")

    async def start_again():
        await writer.clear_session()
        await writer.add_items([user("new")])

    await writer.add_items([user("old")] * 1001)
    relay.faults += [None, None, start_again()]
    await reader.get_items()
    assert await reader.get_items() == [user("new")]


async def test_first_writers_may_race(client, sessions):
    await asyncio.gather(*(Session(client, sessions, "s", "a").add_items([user(str(n))]) for n in range(8)))
    assert len(await Session(client, sessions, "s", "a").get_items()) == 8


async def test_another_actors_session_is_refused(client, sessions):
    await Session(client, sessions, "s", actor_id="a").add_items([user("mine")])
    intruder = Session(client, sessions, "s", actor_id="b")
    for call in (intruder.get_items(), intruder.add_items([user("yours")]), intruder.clear_session()):
        with pytest.raises(errors.FailedPrecondition, match="another actor"):
            await call


@pytest.mark.parametrize(
    ("call", "output"),
    [
        ({"type": "function_call", "call_id": "c"}, {"type": "function_call_output", "call_id": "c"}),
        ({"type": "computer_call", "call_id": "c"}, {"type": "computer_call_output", "call_id": "c"}),
        ({"type": "mcp_approval_request", "id": "c"}, {"type": "mcp_approval_response", "approval_request_id": "c"}),
        ({"role": "assistant", "tool_calls": [{"id": "c"}]}, {"role": "tool", "tool_call_id": "c"}),
    ],
)
async def test_an_output_never_comes_without_its_call(client, sessions, call, output):
    session = Session(client, sessions, "s", session_settings=SessionSettings(limit=2))
    await session.add_items([user("first"), call, output, user("last")])
    assert await session.get_items() == [user("last")]
    assert await session.get_items(3) == [call, output, user("last")]
    assert await session.get_items(0) == await session.get_items(-1) == []


@pytest.mark.parametrize("limit", [None, 2])
async def test_a_run_that_waits_for_approval_stores_each_item_once(client, sessions, memory, limit):
    recall = dataclasses.replace(memory_tools(client, memory, "a")[0], needs_approval=True)
    agent = Agent("assistant", model=openai_model(), tools=[recall])
    session = Session(client, sessions, "s", "a", session_settings=SessionSettings(limit=limit))
    for _ in range(2):
        paused = await Runner.run(agent, "Who am I?", session=session)
        state = paused.to_state()
        state.approve(paused.interruptions[0])
        await Runner.run(agent, state, session=session)
    kinds = [item.get("role") or item["type"] for item in await session.get_items(100)]
    assert kinds == ["user", "function_call", "function_call_output", "assistant"] * 2
