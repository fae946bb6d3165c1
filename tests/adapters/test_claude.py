import asyncio
from uuid import uuid4

import claude_agent_sdk as sdk
import pytest
from claude_agent_sdk.testing import run_session_store_conformance

from afterturn import Client
from afterturn.adapters.claude import SessionStore
from tests.support.api import unique
from tests.support.client_fixtures import distil, listed

KEY = {"project_key": "/home/work", "session_id": "s"}


def said(uuid, text, **fields):
    return {"type": "user", "uuid": uuid, "message": {"role": "user", "content": text}, **fields}


@pytest.fixture
async def as_actor_a(stack, client, sessions):
    own = await client.create_actor_token("a", [sessions], permission="WRITE")
    async with Client(stack.url, token=own.token) as limited:
        yield limited


async def test_conformance(client, sessions):
    await run_session_store_conformance(lambda: SessionStore(client, sessions, actor_id=unique("id")))


async def test_a_repeated_batch_is_stored_and_distilled_once(client, sessions, memory):
    store = SessionStore(client, sessions, actor_id="a")
    entry = said("u1", "I always prefer email over phone calls.", timestamp="2024-03-10T12:00:00.000Z")
    await asyncio.gather(*(store.append(KEY, [entry]) for _ in range(3)))
    await store.append({**KEY, "subpath": "subagents/x"}, [said("u2", "I am allergic to peanuts.", isSidechain=True)])
    assert await store.load(KEY) == [entry]

    await distil(client, await client.create_pipeline(sessions, memory))
    (stored,) = await listed(client.list_entries(memory, actor_id="a"))
    (fact,) = await listed(client.list_facts(stored.name))
    assert "email" in fact.text
    assert [source.event_time.year for source in fact.sources] == [2024]


async def test_the_sdks_own_functions_list_rename_fork_and_delete(as_actor_a, sessions):
    store, session_id = SessionStore(as_actor_a, sessions, actor_id="a"), str(uuid4())
    entry = said(str(uuid4()), "Hello", sessionId=session_id, parentUuid=None)
    await store.append({"project_key": sdk.project_key_for_directory(), "session_id": session_id}, [entry])
    await sdk.rename_session_via_store(store, session_id, "Greeting")
    fork = await sdk.fork_session_via_store(store, session_id, title="Copy")
    assert [found.summary for found in await sdk.list_sessions_from_store(store)] == ["Copy", "Greeting"]
    await sdk.delete_session_via_store(store, session_id)
    assert [found.session_id for found in await sdk.list_sessions_from_store(store)] == [fork.session_id]
    (copy,) = await sdk.get_session_messages_from_store(store, fork.session_id)
    assert copy.message == entry["message"]


async def test_actors_do_not_see_each_other(client, sessions):
    await SessionStore(client, sessions, actor_id="a").append(KEY, [said("u1", "mine")])
    other = SessionStore(client, sessions, actor_id="b")
    assert (await other.load(KEY), await other.list_sessions(KEY["project_key"])) == (None, [])


async def test_summaries_follow_the_transcript_without_reading_it_again(relay, relayed_client, sessions):
    store, entries = SessionStore(relayed_client, sessions, actor_id="a"), []

    async def check():
        relay.bytes_moved = 0
        (summary,) = await store.list_session_summaries(KEY["project_key"])
        assert summary["data"] == sdk.fold_session_summary(None, KEY, entries)["data"]

    for batch in ([said("u1", "word " * 10_000), said("u2", "Hi")], [{"type": "tag", "tag": "old"}], []):
        entries += batch
        await store.append(KEY, batch)
        await check()
    assert relay.bytes_moved < 5000

    (session,) = await listed(relayed_client.list_sessions(sessions))
    await relayed_client.pop(sessions, session.session_id)
    entries[-1] = {"type": "custom-title", "customTitle": "too long to save " * 200}
    await store.append(KEY, entries[-1:])
    await check()
