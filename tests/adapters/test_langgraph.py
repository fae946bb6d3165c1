import asyncio
import json
import operator
import uuid
from typing import Annotated, TypedDict

import pytest
from aiohttp import web
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage
from langgraph.channels.delta import DeltaChannel
from langgraph.checkpoint.conformance import checkpointer_test, validate
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.encrypted import EncryptedSerializer
from langgraph.graph import START, MessagesState, StateGraph, add_messages
from langgraph.types import Command, interrupt

from afterturn.adapters.langgraph import Checkpointer
from afterturn.errors import PermissionDenied
from tests.support.client_fixtures import listed

CONFIG = {"configurable": {"thread_id": "t"}}


def graph_of(node, saver, state=MessagesState):
    return StateGraph(state).add_node("node", node, input_schema=state).add_edge(START, "node").compile(saver)


def count(state):
    return {"messages": [AIMessage(str(len(state["messages"])))]}


def texts(state):
    return [message.content for message in state["messages"]]


async def readable(client, store):
    items = [item.data async for item in client.list_items(store, "t")]
    return [(item["type"], item["data"]["content"]) for item in items if "afterturn" not in item]


async def test_conformance(client, sessions):
    @checkpointer_test(name="Afterturn")
    async def saver():
        yield Checkpointer(client, sessions)

    report = await validate(saver)
    assert [failure for result in report.results.values() for failure in result.failures] == []
    assert report.passed_all_base() and report.results["copy_thread"].passed


async def test_interrupts_subgraphs_and_time_travel_match_the_reference_saver(client, sessions):
    def ask(state):
        return {"messages": [AIMessage(f"{interrupt('first?')} and {interrupt('second?')}")]}

    async def play(new_saver):
        def graph():
            return graph_of(graph_of(ask, None), new_saver())

        await graph().ainvoke({"messages": "hello"}, CONFIG)
        await graph().ainvoke(Command(resume="yes"), CONFIG)
        first, _ = (await graph().ainvoke(Command(resume="no"), CONFIG))["messages"]
        before_answers = (await listed(graph().aget_state_history(CONFIG)))[1].config
        await graph().aupdate_state(CONFIG, {"messages": [RemoveMessage(first.id)]})
        await graph().aupdate_state(before_answers, {"messages": [HumanMessage("edited", id=first.id)]})
        return [(texts(state.values), state.next) async for state in graph().aget_state_history(CONFIG)]

    reference = InMemorySaver()
    assert await play(lambda: Checkpointer(client, sessions)) == await play(lambda: reference)
    assert await readable(client, sessions) == [("human", "hello"), ("ai", "yes and no"), ("human", "edited")]


class DeltaState(TypedDict):
    messages: Annotated[list, DeltaChannel(lambda old, writes: add_all(old, writes), snapshot_frequency=3)]


class PlainState(TypedDict):
    messages: Annotated[list, operator.add]


def add_all(messages, writes):
    for write in writes:
        messages = add_messages(messages, write)
    return messages


@pytest.mark.parametrize("durability", ["async", "exit"])
@pytest.mark.parametrize("state", [MessagesState, DeltaState, PlainState])
async def test_each_message_is_readable_once(client, sessions, state, durability):
    for _ in range(4):
        graph = graph_of(count, Checkpointer(client, sessions), state)
        result = await graph.ainvoke({"messages": [HumanMessage("again")]}, CONFIG, durability=durability)
    assert texts(result) == ["again", "1", "again", "3", "again", "5", "again", "7"]
    assert await readable(client, sessions) == [(message.type, message.content) for message in result["messages"]]


async def test_a_thread_deleted_during_a_run_is_saved_whole(client, sessions):
    async def delete_then_count(state):
        await client.delete_session(sessions, "t")
        return count(state)

    saver = Checkpointer(client, sessions)
    await graph_of(count, saver).ainvoke({"messages": "one"}, CONFIG)
    await graph_of(delete_then_count, saver).ainvoke({"messages": "two"}, CONFIG, durability="exit")
    assert texts((await graph_of(count, saver).aget_state(CONFIG)).values) == ["one", "1", "two", "3"]


async def test_concurrent_runs_keep_their_own_branches(client, sessions):
    graphs = [graph_of(count, Checkpointer(client, sessions)) for _ in range(4)]
    results = await asyncio.gather(*(graph.ainvoke({"messages": f"run {n}"}, CONFIG) for n, graph in enumerate(graphs)))
    history = [state.values async for state in graphs[0].aget_state_history(CONFIG)]
    assert all(result in history for result in results)


async def test_any_thread_id_is_its_own_actor_and_is_listed(client, sessions):
    saver, thread_ids = Checkpointer(client, sessions), [uuid.uuid4(), 7, "a/b", "a?b", "x" * 300]
    for thread_id in thread_ids:
        await graph_of(count, saver).ainvoke({"messages": "hi"}, {"configurable": {"thread_id": thread_id}})
    found = await asyncio.to_thread(list, saver.list(None, filter={"step": 1}))
    assert sorted(saved.config["configurable"]["thread_id"] for saved in found) == sorted(map(str, thread_ids))
    assert len(await listed(client.list_session_actors(sessions))) == len(thread_ids)


async def test_an_encrypting_serializer_leaves_no_plain_text(client, sessions):
    class Reversing:
        def encrypt(self, plaintext):
            return "reversed", plaintext[::-1]

        def decrypt(self, ciphername, ciphertext):
            return ciphertext[::-1]

    graph = graph_of(count, Checkpointer(client, sessions, serde=EncryptedSerializer(Reversing())))
    await graph.ainvoke({"messages": "private"}, CONFIG)
    assert texts((await graph.aget_state(CONFIG)).values) == ["private", "1"]
    assert await readable(client, sessions) == []


@pytest.mark.parametrize("value", [7, "plain", [7, None, {"role": 5}, ("a", "b", "c"), {"type": "human"}], [[]], []])
async def test_a_messages_channel_may_hold_anything(client, sessions, value):
    graph = graph_of(lambda state: {}, Checkpointer(client, sessions), TypedDict("State", {"messages": object}))
    await graph.ainvoke({"messages": value}, CONFIG)
    assert json.dumps((await graph.aget_state(CONFIG)).values) == json.dumps({"messages": value})


async def test_messages_changed_in_place_are_saved_and_never_shared(client, sessions):
    changes = [1, True, 1.0, [1], {1}, uuid.UUID(int=1), str(uuid.UUID(int=1)), {"a": 1, "b": 2}, {"b": 2, "a": 1}]

    async def play(saver):
        for change in changes:

            def edit(state, change=change):
                state["messages"][0].additional_kwargs["note"] = state["messages"][-1].undeclared = change
                return count(state)

            graph = graph_of(edit, saver)
            await graph.ainvoke({"messages": "hello"}, CONFIG, durability="sync")
            for _ in range(2):
                messages = (await graph.aget_state(CONFIG)).values["messages"]
                yield [(type(each), repr(each.model_dump(exclude={"id"})), each.model_fields_set) for each in messages]
                messages[0].response_metadata["never"] = "saved"

    assert await listed(play(Checkpointer(client, sessions))) == await listed(play(InMemorySaver()))


async def test_writes_that_share_a_request_outlive_one_that_is_cancelled(relay, relayed_client, sessions):
    saver = Checkpointer(relayed_client, sessions)
    await graph_of(count, saver).ainvoke({"messages": "hello"}, CONFIG)
    config, relay.requests = (await saver.aget_tuple(CONFIG)).config, 0
    first, *others = [asyncio.create_task(saver.aput_writes(config, [("n", n)], f"task {n}")) for n in range(4)]
    await asyncio.sleep(0)
    first.cancel()
    await asyncio.gather(*others)
    assert relay.requests == 1
    assert {1, 2, 3} <= {value for _, _, value in (await saver.aget_tuple(config)).pending_writes}


@pytest.mark.parametrize("durability", ["async", "sync"])
async def test_an_input_checkpoint_is_stored_or_the_run_fails(client, relay, relayed_client, sessions, durability):
    graph = graph_of(count, Checkpointer(relayed_client, sessions))
    await graph.ainvoke({"messages": "one"}, CONFIG, durability=durability)
    history = await listed(Checkpointer(client, sessions).alist(CONFIG))
    assert [(saved.metadata["step"], bool(saved.pending_writes)) for saved in history] == [
        (1, False),
        (0, True),
        (-1, True),
    ]
    relay.faults += [None, web.Response(status=403)]
    with pytest.raises(PermissionDenied):
        await graph.ainvoke({"messages": "two"}, CONFIG, durability=durability)
