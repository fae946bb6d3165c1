"""An actor token's life, and that no sequence of calls with one reaches another actor."""

import json
import random

import httpx2
import mcp
import pytest
from mcp.client.streamable_http import streamable_http_client

from afterturn.access.queries import delete_expired_actor_tokens
from afterturn.access.stores import Store
from afterturn.errors import Aborted
from afterturn.memory import writes
from afterturn.memory.queries import facts
from tests.support.api import DENIED, INVALID, MISSING, eventually, user

ACTORS = ("ana", "ben", "cho")


async def test_a_token_ends_when_deleted_expired_or_its_makers_token_ends(stack, rest):
    principal, maker = await rest.principal()
    store = await maker.session_store()
    exchanged = maker.using((await maker("POST", "caller/tokens:exchange"))["token"])
    deleted, expired, orphan, grand_orphan = [
        await by("POST", "actor-tokens", {"actor_id": "ana", "stores": [store], "ttl": ttl})
        for by, ttl in ((maker, "60s"), (maker, "0.01s"), (maker, "60s"), (exchanged, "60s"))
    ]

    async def refused(*tokens):
        return {(await rest.using(each["token"]).send("GET", f"{store}/sessions"))[0] for each in tokens} == {401}

    assert await (await rest.principal())[1].refusal("DELETE", deleted["name"]) == MISSING
    await maker("DELETE", deleted["name"])
    await eventually(lambda: refused(deleted, expired), 5)
    for alive in (orphan, grand_orphan):
        await rest.using(alive["token"])("GET", f"{store}/sessions")
    await delete_expired_actor_tokens(stack.runtime.access_db)
    assert await maker.refusal("DELETE", expired["name"]) == MISSING

    (makers_own,) = await rest.every(f"principals/{principal['name']}/tokens", "tokens")
    await rest("DELETE", makers_own["name"])
    await eventually(lambda: refused(orphan, grand_orphan), 5)


async def test_nothing_else_can_look_limited_to_an_actor(api, sessions, memory):
    grant = {"principal": {"name": "someone"}, "permission": "READ"}
    for path, body in [
        (f"{sessions}/permissions:grant", grant | {"actor_id": "ana"}),
        (f"{memory}/permissions:grant", grant | {"actor_id": "ana"}),
        (f"{memory}/permissions:grant", grant | {"principal": {"name": "someone", "actor_id": "ana"}}),
        ("principals/admin/tokens", {"actor_id": "ana"}),
        ("caller/tokens:exchange", {"actor_id": "ana"}),
    ]:
        refusal = await api.refusal("POST", path, body)
        assert refusal == INVALID and "actor-tokens" in refusal.message


async def test_shared_memory_is_read_and_never_changed(rest, sessions, memory):
    entry = await rest.remember(memory, "team", "/rules.md", "Releases are on Mondays")
    theirs = await rest.session(sessions, "team", user("Hello."))
    own = await rest.as_actor("ana", sessions, memory, permission="WRITE", shared_actor_ids=["team"])
    wanted = {"memory_store": memory.partition("/")[2], "shared_actor_ids": ["team"], "query": "releases"}
    assert "Mondays" in (await own("POST", "context:build", wanted))["text"]
    (fact,) = (await own("GET", f"{entry['name']}/facts"))["facts"]
    (change,) = await own.every(f"{memory}/changes", "memory_changes", actor_id="team")
    for request in [
        ("DELETE", entry["name"]),
        ("PATCH", fact["name"], {"text": "Never"}),
        ("POST", f"{change['name']}:revert"),
        ("POST", "context:build", {"actor_id": "team", "session_store": sessions}),
        ("POST", f"{memory}/facts:import", {"entry": {"actor_id": "team", "path": "/x.md"}}),
    ]:
        assert await own.refusal(*request) == DENIED, request
    assert await own.refusal("GET", theirs) == MISSING
    assert await own.refusal("GET", f"{sessions}/sessions", filter='actor_id = "team"') == DENIED


async def test_an_id_that_passes_to_another_actor_brings_nothing_with_it(rest):
    sessions, memory = await rest.session_store(searchable=True), await rest.memory_store()
    ana, ben = [await rest.as_actor(actor, sessions, memory, permission="WRITE") for actor in ACTORS[:2]]
    session, entry = f"{sessions}/sessions/same", f"{memory}/entries/same"

    async def take(own, text):
        await own("POST", f"{sessions}/sessions", {}, session_id="same")
        items = {"items": [{"data": user(text), "dedupe_key": "same"}] + [{"data": user(text)}] * 2}
        appended = await own("POST", f"{session}/items:append", items | {"request_id": "same"})
        popped = await own("POST", f"{session}/items:pop", {"request_id": "same-pop"})
        page = await own("GET", f"{session}/items", order_by="create_time desc", page_size=1)
        await own("POST", f"{memory}/entries", {"path": f"/{text}", "content": text}, managed_memory_entry_id="same")
        changes = await own.every(f"{memory}/changes", "memory_changes", memory_entry_id="same")
        return page["next_page_token"], str([appended, popped, page, changes, await own("GET", f"{entry}/facts")])

    page_token, _ = await take(ana, "markana")
    await ana("DELETE", session)
    await ana("DELETE", entry)
    assert "markana" not in (await take(ben, "markben"))[1]

    before = await ben("GET", entry)
    assert await ana.refusal("GET", f"{session}/items", order_by="create_time desc", page_token=page_token) == MISSING
    for change in await ana.every(f"{memory}/changes", "memory_changes", memory_entry_id="same"):
        refusal = await ana.refusal("POST", f"{change['name']}:revert")
        assert "markben" not in refusal.message + str(await ana("GET", change["name"]))
    assert await ben("GET", entry) == before


async def test_a_fact_whose_id_another_actor_has_just_taken_is_not_stored(stack, rest, memory):
    theirs = await rest("POST", f"{memory}/facts", {"actor_id": "ben", "text": "Keeps bees"})
    uid = await stack.db.fetchval("SELECT uid FROM memory.stores WHERE store_id = $1", memory.partition("/")[2])
    store = Store(uid, memory)
    _, fact = await facts.get(stack.db, store, theirs["name"].rpartition("/")[2])
    with pytest.raises(Aborted):
        async with writes.locked(stack.db, store, "ana") as ana:
            await facts.save(ana, [fact.but(text="Rows")])
    assert await rest("GET", theirs["name"]) == theirs


async def test_mcp_takes_the_actor_from_the_token(stack, rest, memory):
    await rest.remember(memory, "ben", "/me.md", "Keeps bees")
    await rest.remember(memory, "ana", "/me.md", "Keeps goats")
    headers = {"Authorization": f"Bearer {(await rest.as_actor('ana', memory, permission='WRITE')).token}"}
    url = f"{stack.url}/mcp/{memory}"
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
        mcp.Client(streamable_http_client(url, http_client=http)) as server,
    ):
        recalled = (await server.call_tool("recall", {"query": "keeps bees or goats"})).content[0].text
        assert "goats" in recalled and "bees" not in recalled
        await server.call_tool("forget", {"fact": "Keeps bees"})
        assert (await http.post(url, params={"actor_id": "ben"})).status_code == 403
    assert "bees" in await rest.memory_text(memory, "ben")


def requests_for(session, entry, fact, change, word):
    """Each names one of the four."""
    store, _, session_id = session.partition("/sessions/")
    return [
        *((verb, name, None, {}) for verb in ("GET", "DELETE") for name in (session, entry, fact)),
        ("GET", f"{session}/items", None, {"order_by": "create_time desc"}),
        ("GET", f"{session}/items", None, {"order_by": "create_time asc"}),
        ("GET", f"{session}/transcript", None, {}),
        ("PATCH", session, {"metadata": {"note": word}}, {}),
        ("PATCH", session, {}, {}),
        ("POST", f"{session}/items:append", {"items": [{"data": user(word)}], "request_id": "r"}, {}),
        ("POST", f"{session}/items:append", {"items": [{"data": word * 9000}], "expected_revision": 2}, {}),
        ("POST", f"{session}/items:pop", {"request_id": "r"}, {}),
        ("POST", f"{session}/items:clear", {"expected_revision": 2}, {}),
        ("POST", f"{store}/sessions", {"parent_session_id": session_id}, {}),
        ("POST", f"{store}/sessions:fork", {"source_session_id": session_id}, {}),
        ("PATCH", entry, {"content": word}, {}),
        ("PATCH", entry, {"content": word, "etag": "stale"}, {}),
        ("GET", f"{entry}/facts", None, {}),
        ("PATCH", fact, {"text": word}, {}),
        ("GET", change, None, {}),
        ("POST", f"{change}:revert", {}, {}),
    ]


def listings(sessions, memory, session, entry, fact):
    """Calls that succeed, some of them pointing at what may be another actor's."""
    times = {"stated_time": "2020-01-01T00:00:00Z", "end_time": "2021-01-01T00:00:00Z"}
    past = {"text": "Old", "path": "/old.md", "state": "SUPERSEDED", "entry": entry, "superseded_by": fact, **times}
    imported = [past | {"name": fact}, past | {"name": f"{fact}-earlier"}]
    return [
        ("GET", f"{sessions}/sessions", None, {"page_size": 100}),
        ("GET", f"{sessions}/sessions", None, {"filter": f'parent_session_id = "{session.rpartition("/")[2]}"'}),
        ("POST", f"{sessions}/sessions:batchRead", {"names": [session]}, {}),
        ("GET", f"{memory}/entries", None, {}),
        ("GET", f"{memory}/facts", None, {"show_past": "true"}),
        ("GET", f"{memory}/changes", None, {"memory_entry_id": entry.rpartition("/")[2]}),
        ("POST", f"{memory}/facts:import", {"facts": imported, "overwrite": True}, {}),
        ("POST", f"{memory}/entries:search", {"query": "likes"}, {}),
        ("POST", f"{sessions}/items:search", {"query": "likes", "session_id": session.rpartition("/")[2]}, {}),
        ("POST", "context:build", {"memory_store": memory, "session_store": sessions, "query": "likes"}, {}),
    ]


@pytest.mark.parametrize("seed", range(2))
async def test_no_sequence_of_calls_reaches_another_actor(stack, seed):
    api, chance = (stack.rest, stack.grpc)[seed], random.Random(seed)
    sessions, memory = await api.session_store(searchable=True), await api.memory_store()
    calls = {actor: await api.as_actor(actor, sessions, memory, permission="WRITE") for actor in ACTORS}
    absent = (
        f"{sessions}/sessions/absent",
        f"{memory}/entries/absent",
        f"{memory}/facts/absent",
        f"{memory}/changes/{10**17}",
    )

    async def create(actor):
        own, text = calls[actor], f"Likes mark{actor}"
        session = await own.session(sessions, actor, user(text))
        await own("GET", f"{session}/items", order_by="create_time desc")
        fact = await own("POST", f"{memory}/facts", {"text": text})
        return (
            session,
            fact["entry"],
            fact["name"],
            (await own("GET", f"{memory}/changes"))["memory_changes"][0]["name"],
        )

    async def everything_of(actor):
        return [
            await api.every(f"{sessions}/sessions", "sessions", filter=f'actor_id = "{actor}"'),
            await api.every(f"{memory}/facts", "facts", actor_id=actor, show_past="true"),
            await api.every(f"{memory}/changes", "memory_changes", actor_id=actor),
        ]

    async def send(actor, verb, path, body, query):
        status, answer = await calls[actor].send(verb, path, body, **query)
        others = set(ACTORS) - {actor}
        assert status < 500 and not any(
            f"mark{other}".encode() in answer or f'"{other}"'.encode() in answer for other in others
        ), path
        return status, answer.decode()

    held = {actor: await create(actor) for actor in ACTORS}
    for _ in range(6):
        actor, other = chance.sample(ACTORS, 2)
        held[other], before = await create(other), await everything_of(other)
        own, foreign, missing = (requests_for(*names, f"mark{actor}") for names in (held[actor], held[other], absent))
        reads = listings(sessions, memory, *held[other][:3])
        for number in chance.sample(range(len(own)), len(own)):
            if chance.random() < 0.5:
                await send(actor, *chance.choice(own + reads * 2))
            status, answer = await send(actor, *foreign[number])
            for name, stand_in in zip(held[other], absent, strict=True):
                answer = answer.replace(name, stand_in)
            assert (status, answer) == await send(actor, *missing[number]), foreign[number][:2]
            assert json.loads(answer)["error_code"] == "NOT_FOUND"
        assert await everything_of(other) == before
