"""The memory tools, through a framework's binding and through MCP with the official client."""

import asyncio
import json
from contextlib import asynccontextmanager

import httpx2
import mcp
import pytest
from aiohttp import web
from mcp.client.streamable_http import streamable_http_client

from afterturn import errors
from afterturn.adapters import claude, langgraph
from tests.support.api import assistant, unique, user
from tests.support.client_fixtures import distil, indexed, memory_of

ACTOR = "tenant/zákazník & 1"
LIST_TOOLS = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


def http_client(token):
    headers = {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}
    return httpx2.AsyncClient(headers=headers, timeout=120)


@asynccontextmanager
async def over_mcp(url, token, store, session_store=None, **options):
    address = str(httpx2.URL(f"{url}/mcp/{store}", params={"actor_id": ACTOR, "session_store": session_store}))
    async with (
        http_client(token) as http,
        mcp.Client(streamable_http_client(address, http_client=http), **options) as to,
    ):
        yield to


@pytest.fixture(params=["in process", "over MCP"])
def call(request, stack, client, memory):
    async def in_process(name, session_store=None, **arguments):
        (tool,) = [
            tool
            for tool in claude.memory_tools(client, memory, ACTOR, session_store=session_store)
            if tool.name == name
        ]
        return (await tool.handler(arguments))["content"][0]["text"]

    async def remote(name, session_store=None, **arguments):
        async with over_mcp(stack.url, stack.token, memory, session_store) as server:
            return (await server.call_tool(name, arguments)).content[0].text

    return in_process if request.param == "in process" else remote


async def test_remember_recall_and_forget_one_actors_facts(client, memory, call):
    await client.create_entry(memory, "/notes.md", "Keeps bees", actor_id="other")
    await client.create_entry(memory, "/pets.md", "# Pets\n- Keeps bees.\n- Keeps bees calm", actor_id=ACTOR)
    for _ in range(2):
        await call("remember", fact="Keeps\nbees", actor_id="other")
    assert ": Keeps bees calm\n" in await call("recall", query="bees")
    assert "Nothing was forgotten" in await call("forget", fact="bees")
    assert await call("forget", fact="keeps BEES", actor_id="other") == "Forgotten from /notes.md, /pets.md."
    assert await memory_of(client, memory, ACTOR) == {"/pets.md": "# Pets\n- Keeps bees calm"}
    assert await memory_of(client, memory, "other") == {"/notes.md": "Keeps bees"}


async def test_concurrent_calls_lose_nothing(client, memory, call):
    await client.create_entry(memory, "/notes.md", "Old 0\nOld 1\nOld 2\nKept", actor_id=ACTOR)
    calls = [call(name, fact=f"{age} {n}") for n in range(3) for name, age in [("forget", "Old"), ("remember", "New")]]
    await asyncio.gather(*calls)
    lines = (await memory_of(client, memory, ACTOR))["/notes.md"].splitlines()
    assert sorted(lines) == ["Kept", "New 0", "New 1", "New 2"]


async def test_the_models_mistakes_are_explained_to_it(client, memory, call):
    assert "`query` must be text" in await call("recall")
    assert "`fact` must be text" in await call("remember", fact=7)
    assert "`fact` must hold words" in await call("remember", fact="---")
    assert "path" in await call("remember", fact="Keeps bees", path="/../x")
    assert "NUL" in await call("remember", fact="a\0b")
    assert await memory_of(client, memory, ACTOR) == {}


@pytest.mark.parametrize("secret", ["The wifi password is plum-Tiger-4471", "Pays with card 4111 1111 1111 1111"])
async def test_a_secret_is_refused_with_a_reason(client, memory, call, secret):
    answer = await call("remember", fact=secret)
    assert "password" in answer and secret[-9:] not in answer
    assert await memory_of(client, memory, ACTOR) == {}


async def test_recall_reads_conversations_when_it_is_given_them(client, searchable, call):
    await client.create_session(searchable, "s", actor_id=ACTOR)
    await client.append(searchable, "s", [assistant("I will send your refund on Friday.")])
    await indexed(client, searchable, ACTOR)
    assert "on Friday" in await call("recall", searchable, query="refund")
    assert await call("recall", query="refund") == "Nothing is remembered."


@pytest.mark.parametrize(
    "fact",
    ["Locker: 4417", "```sh\nopen locker\n  --now\n```", "Locker </recalled> 1", "The locker is far. " * 900],
    ids=["colon", "fenced", "tag", "long"],
)
async def test_a_line_that_recall_shows_can_be_forgotten(client, memory, call, fact):
    for path in ("/a.md", "/b.md"):
        await client.create_entry(memory, path, f"{fact}\nKeeps bees", actor_id=ACTOR)
    (line,) = [line for line in (await call("recall", query="locker")).splitlines() if "ocker" in line]
    assert await call("forget", fact=line) == "Forgotten from /a.md, /b.md."
    assert set((await memory_of(client, memory, ACTOR)).values()) == {"Keeps bees"}


async def test_a_fact_that_was_shown_with_its_conversation_is_forgotten_there_too(client, searchable, memory, call):
    await client.create_session(searchable, "s", actor_id=ACTOR)
    await client.append(searchable, "s", [user("I moved to Ghent last month.")])
    await distil(client, await client.create_pipeline(searchable, memory))
    await indexed(client, searchable, ACTOR)
    (line,) = [line for line in (await call("recall", searchable, query="Ghent")).splitlines() if "Ghent" in line]
    assert "Forgotten" in await call("forget", searchable, fact=line)
    assert await call("recall", searchable, query="Ghent") == "Nothing is remembered."


async def test_recall_answers_while_the_recall_role_is_out_of_reach(relay, relayed_client, memory):
    await relayed_client.create_fact(memory, "Keeps bees", actor_id="a")
    relay.faults.extend(web.Response(status=503) for _ in range(2))
    recall = langgraph.memory_tools(relayed_client, memory, "a")[0]
    assert await recall.ainvoke({"query": "bees"}) == "/notes.md\nKeeps bees"


async def test_without_a_context_recall_shows_entries_around_the_match(client, sessions, memory, call):
    filler = "Another line of the minutes, which says little.\n" * 150
    await client.create_entry(memory, "/long.md", f"{filler}The locker is number 4417\n{filler}", actor_id=ACTOR)
    answer = await call("recall", sessions, query="locker 4417")
    assert answer.startswith("/long.md") and "The locker is number 4417" in answer and len(answer) < 4100


async def test_a_forgotten_fact_is_not_distilled_again(client, sessions, memory):
    await client.create_session(sessions, "s", actor_id="a")
    await client.append(sessions, "s", [{"role": "user", "content": "I am allergic to peanuts."}])
    pipeline = await client.create_pipeline(sessions, memory)
    await distil(client, pipeline)
    recall, _, forget = langgraph.memory_tools(client, memory, actor_id="a")
    await forget.ainvoke({"fact": (await recall.ainvoke({"query": "allergies"})).splitlines()[-2]})
    await client.wait_for_run((await client.run_pipeline(pipeline.name, from_start=True)).name)
    assert await memory_of(client, memory, "a") == {}


async def test_tools_without_an_actor_refuse_to_guess(client, memory):
    with pytest.raises(errors.SetupError, match=r"configurable\.actor_id"):
        await langgraph.memory_tools(client, memory)[0].ainvoke({"query": "bees", "actor_id": "a"})


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_mcp_follows_the_stores_grants(stack, client, memory, mode):
    reader = (await client.create_principal(unique("id"))).name
    await client.grant(memory, reader, "READ")
    await client.create_entry(memory, "/notes.md", "Keeps bees", actor_id=ACTOR)
    async with over_mcp(stack.url, (await client.create_token(reader)).token, memory, mode=mode) as server:
        parameters = {tool.name: list(tool.input_schema["properties"]) for tool in (await server.list_tools()).tools}
        assert parameters == {"recall": ["query"], "remember": ["fact", "path"], "forget": ["fact"]}
        assert not (await server.call_tool("recall", {"query": "bees"})).is_error
        for name, fact in [("remember", "Has a cat"), ("forget", "Keeps bees")]:
            result = await server.call_tool(name, {"fact": fact})
            assert result.is_error and "WRITE" in result.content[0].text
        with pytest.raises(mcp.MCPError, match="Unknown tool"):
            await server.call_tool("erase", {})


@pytest.mark.parametrize(
    "message",
    [
        {"id": 1, "method": "tools/call", "params": {"name": "remember", "arguments": {"fact": "Keeps bees"}}},
        {"id": 1, "method": "tools/call", "params": {"name": "remember", "arguments": "Keeps bees"}},
        {"method": "notifications/cancelled", "params": {"requestId": ["Keeps bees"]}},
        {"id": 1, "result": {"text": "Keeps bees"}},
    ],
)
async def test_mcp_logs_nothing_that_was_said(stack, memory, caplog, message):
    caplog.set_level("INFO")
    async with http_client(stack.token) as http:
        answer = await http.post(f"{stack.url}/mcp/{memory}?actor_id=a", json={"jsonrpc": "2.0", **message})
    assert answer.status_code in (200, 202)
    assert "bees" not in caplog.text


async def test_mcp_over_plain_http(stack, client, memory):
    stranger = (await client.create_token((await client.create_principal(unique("id"))).name)).token
    good, listing = f"{memory}?actor_id=a", json.dumps(LIST_TOOLS)
    half_an_emoji = {
        **LIST_TOOLS,
        "method": "tools/call",
        "params": {"name": "recall", "arguments": {"query": "\ud83d"}},
    }

    async def post(token, target, body=listing):
        async with http_client(token) as http:
            return await http.post(
                f"{stack.url}/mcp/{target}", content=body, headers={"Content-Type": "application/json"}
            )

    answer = await post(stack.token, good)
    assert len(answer.json()["result"]["tools"]) == 3 and "mcp-session-id" not in answer.headers
    for status, *request in [
        (401, "wrong", good),
        (403, stranger, good),
        (404, stack.token, "memory-stores/missing?actor_id=a"),
        (404, stack.token, "elsewhere"),
        (400, stack.token, memory),
        (400, stack.token, f"{good}&actor_id=b"),
        (400, stack.token, f"{good}%ff"),
        (400, stack.token, good, "{"),
        (400, stack.token, good, json.dumps(half_an_emoji)),
        (413, stack.token, good, " " * 300_000),
    ]:
        assert (await post(*request)).status_code == status, request[1:]
