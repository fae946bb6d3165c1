import asyncio

import pytest
from pydantic_ai import Agent, BinaryContent, Conversation, DeferredToolRequests, ModelResponse, TextPart, Tool
from pydantic_ai.conversation_store import ConversationConflict
from pydantic_ai.messages import ModelMessagesTypeAdapter, TextContent, ToolCallPart, ToolReturn
from pydantic_ai.models.function import FunctionModel

from afterturn import Client
from afterturn.adapters.pydantic_ai import ConversationStore, context_capability, memory_tools
from tests.adapters.scripted import pydantic_model
from tests.support.client_fixtures import distil, listed, memory_of

PEANUTS, TEA = "I am allergic to peanuts.", "I always drink green tea."


@pytest.fixture
def store(client, sessions):
    return ConversationStore(client, sessions, "a")


def replying(*parts, seen=None):
    replies = iter(parts)

    async def respond(messages, info):
        if seen is not None:
            seen[:] = [part for message in messages for part in message.parts]
        return ModelResponse([next(replies, TextPart("Noted."))])

    return FunctionModel(respond)


async def say(store, text, conversation_id="c", agent=None, limit=None, **options):
    loaded = await store.load(conversation_id, limit=limit) or Conversation(conversation_id=conversation_id)
    await store.save(result := await (agent or Agent(replying())).run(text, conversation=loaded, **options))
    return result


async def users_words(client, sessions):
    (session,) = await listed(client.list_sessions(sessions))
    items = await listed(client.list_transcript(sessions, session.session_id))
    return [turn.text for item in items for turn in item.turns if turn.role.lower().endswith("user")]


async def test_a_conversation_comes_back_exactly_in_another_process(stack, client, sessions, store):
    prompt = ["é\0", TextContent(TEA), BinaryContent(b"\xff\0", media_type="image/png")]
    tool = Tool(lambda: {"z": 2**70, "a": 1.0}, name="look")
    result = await say(store, prompt, agent=Agent(replying(ToolCallPart("look")), tools=[tool]))
    async with Client(stack.url, token=stack.token) as restarted:
        loaded = await ConversationStore(restarted, sessions, "a").load("c")
    assert ModelMessagesTypeAdapter.dump_json(loaded.messages) == result.all_messages_json()
    assert loaded.usage == result.conversation.usage
    assert await users_words(client, sessions) == [f"é\ufffd\n{TEA}"]
    assert await ConversationStore(client, sessions, "b").load("c") is None


async def test_no_window_gives_the_model_a_result_without_its_call(client, memory, store):
    await say(store, "Who am I?", agent=Agent(pydantic_model(), tools=memory_tools(client, memory, "a")))
    for limit, tool_parts in enumerate([0, 0, 0, 2, 2]):
        seen = []
        await Agent(replying(seen=seen)).run("Hello.", conversation=await store.load("c", limit=limit))
        assert sum(part.part_kind in ("tool-call", "tool-return") for part in seen) == tool_parts


@pytest.mark.parametrize("earlier_turns", [0, 1])
async def test_one_of_many_saves_at_once_wins(store, earlier_turns):
    for _ in range(earlier_turns):
        await say(store, "Hello.")
    loaded = await store.load("c") or Conversation(conversation_id="c")
    results = [await Agent(replying()).run(str(number), conversation=loaded) for number in range(4)]
    outcomes = await asyncio.gather(*map(store.save, results), return_exceptions=True)
    assert sum(isinstance(outcome, ConversationConflict) for outcome in outcomes) == 3
    assert len((await store.load("c")).messages) == 2 * earlier_turns + 2


async def test_a_run_that_waits_for_approval_is_resumed(store):
    tool = Tool(lambda: "Paid.", name="pay", requires_approval=True)
    agent = Agent(replying(ToolCallPart("pay")), tools=[tool], output_type=[str, DeferredToolRequests])
    await say(store, "Pay it.", agent=agent)
    answers = (await store.load("c")).deferred_tool_requests.build_results(approve_all=True)
    await say(store, None, agent=agent, deferred_tool_results=answers)
    assert (await store.load("c")).messages[2].parts[0].content == "Paid."


async def test_titles_lists_branches_and_deletion(client, sessions, store):
    await say(store, PEANUTS)
    second = await say(store, TEA)
    await store.save(Conversation(conversation_id="other"), scope="work")
    await store.update("c", title="Food")
    with pytest.raises(ConversationConflict):
        await store.update("c", title="Drink", expected_title=None)
    assert [(each.conversation_id, each.title) for each in await store.list_conversations()] == [
        ("other", None),
        ("c", "Food"),
    ]
    assert len(await store.list_conversations(scope="work")) == len(await store.list_conversations(limit=1)) == 1

    await store.branch("c", at=2, expected_revision=second.conversation.revision)
    await say(store, "Coffee.")
    record, loaded = await store.read_record("c"), await store.load("c")
    assert [message.parts[0].content for message in loaded.messages[::2]] == [PEANUTS, "Coffee."]
    assert record.title == "Food"
    await store.load("other")
    assert (await store.read_history(record.branches[0]))[2].message.parts[0].content == TEA

    await store.delete("c")
    assert await store.load("c") is None
    assert len(await listed(client.list_sessions(sessions))) == 1


async def test_a_fork_or_an_edit_does_not_bring_back_what_was_forgotten(client, sessions, memory, store):
    for text in ("Hello.", PEANUTS, "Goodbye."):
        await say(store, text)
    await distil(client, pipeline := await client.create_pipeline(sessions, memory))
    (fact,) = await listed(client.list_actor_facts(memory, actor_id="a"))
    await client.delete_fact(fact.name)

    fork = await store.fork("c", at=3, new_conversation_id="fork")
    edited = await store.load("c")
    del edited.messages[:2]
    await store.save(edited)
    assert (await store.load("c")).messages == edited.messages
    await store.delete("c")
    assert (await store.load("fork")).messages == fork.messages
    await say(store, TEA, "fork")
    await distil(client, pipeline)
    remembered = str(await memory_of(client, memory, "a"))
    assert "tea" in remembered and "peanuts" not in remembered


async def test_what_a_tool_adds_to_the_prompt_is_not_the_users(client, searchable, memory):
    await client.create_fact(memory, TEA, actor_id="a")
    store, seen = ConversationStore(client, searchable, "a"), []
    hook = context_capability(client, memory, searchable, actor_id=lambda run: run.deps, timeout=60)
    tool = Tool(lambda: ToolReturn("Fetched.", content=PEANUTS), name="fetch")
    agent = Agent(replying(ToolCallPart("fetch"), seen=seen), tools=[tool], capabilities=[hook])
    await say(store, "What do I drink?", agent=agent, deps="a")
    context, question, fetched = [part.content for part in seen if part.part_kind == "user-prompt"]
    assert TEA in context and (question, fetched) == ("What do I drink?", PEANUTS)
    assert await users_words(client, searchable) == ["What do I drink?"]


async def test_a_prompt_after_structured_output_is_the_users(client, sessions, store):
    agent = Agent(replying(*(ToolCallPart("final_result", {"response": n}) for n in range(2))), output_type=int)
    await say(store, PEANUTS, agent=agent)
    await say(store, TEA, agent=agent)
    assert await users_words(client, sessions) == [PEANUTS, TEA]
