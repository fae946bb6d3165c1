import asyncio
import json

import pytest

from afterturn.sessions import retention
from tests.support.api import INVALID, MISSING, unique
from tests.support.stack import running


def id_of(name):
    return name.rpartition("/")[2]


async def listed(api, store, **query):
    return [session["name"] for session in await api.every(f"{store}/sessions", "sessions", **query)]


@pytest.mark.parametrize("session_id", ["org:ann", "ann@mail.example", "žák 1", "50%", "a+b", "x:fork", "é" * 255])
async def test_ids_are_taken_as_they_are(api, sessions, session_id):
    session = await api.session(sessions, session_id, 1, session_id=session_id)
    found = await api("GET", session)
    assert (found["session_id"], found["actor_id"], found["root_session_id"]) == (session_id,) * 3
    assert await listed(api, sessions, filter=f"actor_id = {json.dumps(session_id)}") == [session]


@pytest.mark.parametrize("session_id", ["a/b", "a?b", "a#b", ".", "..", "a\n", "\x7f", "x" * 256])
async def test_bad_session_ids(api, sessions, session_id):
    refusal = await api.refusal("POST", f"{sessions}/sessions", {"actor_id": "a"}, session_id=session_id)
    assert refusal == INVALID and "session_id" in refusal.message


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "actor_id is required"),
        ({"actor_id": "a\tb"}, "control character"),
        ({"actor_id": "half \ud83d"}, "surrogate"),
        ({"actor_id": "a", "metadata": {"k": "\0"}}, "NUL"),
        ({"actor_id": "a", "metadata": {"\0": "v"}}, "NUL"),
        ({"actor_id": "a", "metadata": {"k": 1}}, "strings"),
        ({"actor_id": "a", "metadata": {"k" * 129: "v"}}, "128"),
        ({"actor_id": "a", "metadata": {"k": "v" * 2049}}, "2,048"),
        ({"actor_id": "a", "metadata": dict.fromkeys(map(str, range(65)), "v")}, "64"),
    ],
)
async def test_bad_sessions(api, sessions, body, cause):
    refusal = await api.refusal("POST", f"{sessions}/sessions", body)
    assert refusal == INVALID and cause in refusal.message
    assert await listed(api, sessions) == []


async def test_one_of_many_creators_wins(api, sessions):
    create = ("POST", f"{sessions}/sessions", {"actor_id": "a"})
    answers = await asyncio.gather(*(api.send(*create, session_id="s") for _ in range(10)))
    assert sorted(status for status, _ in answers) == [200] + [409] * 9


async def test_children(api, sessions):
    root = await api.session(sessions, "a")
    child = await api.session(sessions, "a", parent_session_id=id_of(root))
    grandchild = await api.session(sessions, "a", 1, parent_session_id=id_of(child))
    assert (await api("GET", grandchild))["root_session_id"] == id_of(root)
    assert await listed(api, sessions, filter=f'parent_session_id = "{id_of(root)}"') == [child]
    create = ("POST", f"{sessions}/sessions")
    assert await api.refusal(*create, {"actor_id": "b", "parent_session_id": id_of(root)}) == INVALID
    assert await api.refusal(*create, {"actor_id": "a", "parent_session_id": "absent"}) == MISSING

    fork = await api("POST", f"{sessions}/sessions:fork", {"source_session_id": id_of(child), "actor_id": "a"})
    assert await api.refusal("DELETE", root) == "400 FAILED_PRECONDITION"
    assert await api("DELETE", root, force="true") == {}
    assert await listed(api, sessions) == [fork["session"]["name"]]


async def test_a_fork_is_an_independent_copy(api, sessions):
    source = await api.session(sessions, "a", 1, 2, 3, metadata={"k": "source"})
    originals = await api.items(source)
    body = {"source_session_id": id_of(source), "actor_id": "b", "up_to_item_id": originals[1]["item_id"]}
    fork = (await api("POST", f"{sessions}/sessions:fork", body))["session"]
    assert (fork["forked_from_session_id"], fork["root_session_id"]) == (id_of(source), fork["session_id"])
    assert (fork["item_count"], fork.get("metadata")) == ("2", None)
    copies = await api.items(fork["name"])
    assert [(i["data"], i["create_time"]) for i in copies] == [(i["data"], i["create_time"]) for i in originals[:2]]
    assert not {item["item_id"] for item in copies} & {item["item_id"] for item in originals}
    await api.append(fork["name"], 4)
    assert (await api.history(source), await api.history(fork["name"])) == ([1, 2, 3], [1, 2, 4])

    await api("POST", f"{source}/items:pop")
    for absent in (originals[2]["item_id"], copies[0]["item_id"], "nonsense"):
        assert await api.refusal("POST", f"{sessions}/sessions:fork", body | {"up_to_item_id": absent}) == MISSING
    assert len(await listed(api, sessions)) == 2


async def test_orders_and_filters(api, sessions):
    first = await api.session(sessions, "a", metadata={"app.name": "shop", "my key": 'say "hi"'})
    second = await api.session(sessions, "a", metadata={"app.name": "help"})
    third = await api.session(sessions, "b", metadata={"app.name": "shop"})
    await api.append(first, 1)
    assert await listed(api, sessions, page_size=1) == [first, third, second]
    assert await listed(api, sessions, page_size=2, order_by="create_time asc") == [first, second, third]
    assert await listed(api, sessions, order_by="create_time desc") == [third, second, first]
    assert await listed(api, sessions, filter='metadata.app.name = "shop" AND actor_id="b"') == [third]
    assert await listed(api, sessions, filter=r'metadata."my key" = "say \"hi\""') == [first]
    assert await listed(api, sessions, filter='actor_id = "a" AND actor_id = "b"') == []
    assert await listed(api, sessions, filter="""actor_id = "' OR true --" """) == []

    token = (await api("GET", f"{sessions}/sessions", page_size=1))["next_page_token"]
    for query in ({"filter": 'actor_id = "a"'}, {"order_by": "create_time desc"}):
        assert await api.refusal("GET", f"{sessions}/sessions", page_token=token, **query) == INVALID
    assert await api.refusal("GET", f"{sessions}/sessions", order_by="actor_id") == INVALID


async def test_only_metadata_can_be_updated(api, sessions):
    session = await api.session(sessions, "a", metadata={"k": "v"})
    before = await api("GET", session)
    assert await api("PATCH", session, {"actor_id": "ignored"}) == before
    updated = await api("PATCH", session, {"metadata": {"other": "w"}})
    assert (updated["metadata"], updated["last_activity_time"]) == ({"other": "w"}, before["last_activity_time"])
    assert "metadata" not in await api("PATCH", session, {}, update_mask="*")
    assert await api.refusal("PATCH", session, {"actor_id": "b"}, update_mask="actor_id") == INVALID


async def test_actors_are_counted_and_erased(api, sessions):
    parent = await api.session(sessions, "a", 1, 2)
    await api.session(sessions, "a", 3, parent_session_id=id_of(parent))
    kept = await api.session(sessions, "b")
    actors = await api.every(f"{sessions}/actors", "actors", page_size=1)
    assert [(a["actor_id"], a["session_count"], a["item_count"]) for a in actors] == [("a", "2", "3"), ("b", "1", "0")]
    assert await api.refusal("POST", f"{sessions}/actors:erase") == INVALID
    await api("POST", f"{sessions}/actors:erase", {"actor_id": "a"})
    assert await listed(api, sessions) == [kept]


async def test_nothing_of_a_session_outlives_it(database_url):
    async with running(database_url, ["sessions", "gateway"]) as stack:
        api, store = stack.rest, await stack.rest.session_store()
        parent = await api.session(store, "a", 1)
        for session in (parent, await api.session(store, "a", parent_session_id=id_of(parent))):
            await api("POST", f"{session}/items:clear")
            await api.append(session, 1, 2, request_id="r")
            await api("POST", f"{session}/items:pop", {"request_id": "r"})
        await api("DELETE", store)
        for table in ("sessions", "items", "append_receipts", "pop_receipts", "cleared_items"):
            assert await stack.db.fetchval(f"SELECT count(*) FROM sessions.{table}") == 0


async def test_stores(api):
    store_id = unique("store")
    assert await api.refusal("POST", "session-stores") == INVALID
    assert await api.refusal("POST", "session-stores", session_store_id="abc", session_store_name="abd") == INVALID
    body = {"description": "first", "metadata": {"k": "v"}}
    store = await api("POST", "session-stores", body, session_store_name=store_id)
    assert (store["session_store_id"], store["creator_user_id"]) == (store_id, "admin")
    assert store in await api.every("session-stores", "session_stores")
    assert await api.refusal("POST", "session-stores", session_store_id=store_id) == "409 ALREADY_EXISTS"
    updated = await api("PATCH", store["name"], {"description": ""})
    assert (updated.get("description"), updated["metadata"]) == (None, {"k": "v"})

    session = await api.session(store["name"], "a", 1)
    await api("DELETE", store["name"])
    await api("POST", "session-stores", session_store_id=store_id)
    assert await api.refusal("GET", f"{session}/items") == MISSING


@pytest.mark.parametrize("store_id", ["ab", "Abc", "1ab", "ab-", "a_b", "a" * 57, "abc\n"])
async def test_bad_store_ids(api, store_id):
    assert await api.refusal("POST", "session-stores", session_store_id=store_id) == INVALID


async def test_retention_takes_idle_sessions_but_no_parent_of_a_live_one(rest, stack, sessions):
    actor = unique("idle")
    idle, parent, idle_parent = [await rest.session(sessions, actor, 1) for _ in range(3)]
    live, _ = [await rest.session(sessions, actor, parent_session_id=id_of(name)) for name in (parent, idle_parent)]
    backdate = "UPDATE sessions.sessions SET last_activity_time = now() - interval '400 days' WHERE actor_id = $1"
    await stack.db.execute(backdate, actor)
    await rest.append(live, 1)
    await retention.sweep(stack.db, retention.RetentionSettings())
    assert idle in await listed(rest, sessions)
    await retention.sweep(stack.db, retention.RetentionSettings(session_retention_days=365))
    assert await listed(rest, sessions) == [live, parent]
