"""The database goes back in time, as when a replica that lags is promoted, and gives out its item ids again."""

from functools import partial

import pytest

from afterturn import Client
from afterturn.adapters import claude, openai_agents
from afterturn.adapters.langgraph import Checkpointer
from tests.adapters.test_claude import KEY, said
from tests.adapters.test_langgraph import CONFIG, count, graph_of, texts
from tests.support.api import user
from tests.support.client_fixtures import listed

LOSE = """
    WITH session AS (
        UPDATE sessions.sessions SET last_seq = $2, item_count = $2, revision = 1 WHERE uid = $1 RETURNING uid)
    DELETE FROM sessions.items WHERE session_uid = (SELECT uid FROM session) AND seq > $2
"""


@pytest.fixture
def go_back(stack, client, sessions):
    async def keep_only(items):
        (session,) = await listed(client.list_sessions(sessions))
        (last,) = await client.last_items(sessions, session.session_id, 1)
        await stack.db.execute(LOSE, int(last.item_id.partition("-")[0]), items)

    return keep_only


async def test_a_history_is_read_again_when_its_ids_were_reused(client, sessions, go_back):
    session = openai_agents.Session(client, sessions, "s", "a")
    await session.add_items([user("kept"), user("lost")])
    await session.get_items()
    await go_back(1)
    await client.append(sessions, "s", [user("new"), user("newer")])
    assert await session.get_items() == [user("kept"), user("new"), user("newer")]


async def test_a_summary_is_folded_again(client, sessions, go_back):
    store = claude.SessionStore(client, sessions, "a")
    for title in ("lost", "new"):
        await store.append(KEY, [said("u1", "Hi"), {"type": "custom-title", "customTitle": title}])
        (summary,) = await store.list_session_summaries(KEY["project_key"])
        assert title in summary["data"].values()
        await go_back(1)


async def test_a_running_graph_stores_again_what_was_lost(stack, client, sessions, go_back):
    invoke = partial(graph_of(count, Checkpointer(client, sessions)).ainvoke, config=CONFIG)
    await invoke({"messages": "one"})
    kept = (await client.get_session(sessions, "t")).item_count
    await invoke({"messages": "two"})

    async def fail_over(state):
        await go_back(kept)
        return count(state)

    await graph_of(fail_over, Checkpointer(client, sessions)).ainvoke({"messages": "three"}, CONFIG, durability="sync")
    async with Client(stack.url, token=stack.token) as other:
        state = await graph_of(count, Checkpointer(other, sessions)).aget_state(CONFIG)
    assert texts(state.values) == ["one", "1", "two", "3", "three", "5"]
