import json

import pytest

from tests.support.api import assistant, unique, user


@pytest.mark.parametrize("kind", ["session-store", "memory-store"])
async def test_the_life_of_a_store(afterturn, kind):
    store = unique("store")
    await afterturn(kind, "create", store, "--metadata", "team=a=b")
    await afterturn(kind, "update", store, "--description", "For the shop")
    assert (await afterturn.json(kind, "show", store))["metadata"] == {"team": "a=b"}
    assert "write" in (await afterturn(kind, "show", store)).out
    (row,) = [row for row in (await afterturn(kind, "list")).out.splitlines() if row.startswith(store)]
    assert "For the shop" in row
    assert "--yes" in (await afterturn(kind, "delete", store, exits=2)).err
    await afterturn(kind, "delete", store, "--yes")
    await afterturn(kind, "show", store, exits=1)


async def test_principals_tokens_and_grants(afterturn, rest, sessions):
    name = unique("agent")
    await afterturn("principal", "create", name, "--user")
    assert name in (await afterturn("principal", "list")).out
    await afterturn("token", "create", name, "--ttl", "soon", exits=2)
    theirs = rest.using((await afterturn("token", "create", name, "--ttl", "90d")).out.strip())
    await afterturn("session-store", "grant", sessions, name, "READ")
    assert (await theirs("GET", f"{sessions}/permissions/self"))["permission"] == "READ"
    assert (await afterturn("session-store", "grants", sessions)).out.split()[2:] == [name, "read"]
    await afterturn("session-store", "revoke", sessions, name)
    assert await afterturn.json("session-store", "grants", sessions) == []
    (token,) = await afterturn.json("token", "list", name)
    assert token["expire_time"] and not token["token"]
    await afterturn("token", "delete", name, token["name"], exits=2)
    await afterturn("token", "delete", name, token["name"].rpartition("/")[2], "--yes")
    assert "No tokens" in (await afterturn("token", "list", name)).err
    await afterturn("principal", "delete", name, "--yes")
    assert await rest.refusal("GET", f"principals/{name}") == "404 NOT_FOUND"


async def test_sessions(afterturn, sessions):
    await afterturn("session", "create", sessions, "s1", "--actor", "ada", "-m", "app=shop")
    await afterturn("session", "append", sessions, "s1", "-", stdin="Dobrý den".encode("utf-8-sig"))
    await afterturn("session", "append", sessions, "s1", "Hello", "--role", "assistant")
    await afterturn("session", "append", sessions, "s1", '{"n": 1.0}', "--raw")
    await afterturn("session", "append", sessions, "s1", '1},{"data":2', "--raw", exits=2)
    items = await afterturn.json("session", "items", sessions, "s1")
    assert [item["data"] for item in items] == [user("Dobrý den"), assistant("Hello"), {"n": 1.0}]
    assert (await afterturn("session", "items", sessions, "s1", "--last", "1")).out.endswith('  {"n": 1.0}\n')
    shown = (await afterturn("session", "show", sessions, "s1")).out
    assert shown.index("Dobrý den") < shown.index("Hello") < shown.index("no known format")

    fork = await afterturn.json("session", "fork", sessions, "s1", "s2", "--up-to", items[0]["item_id"])
    assert (fork["actor_id"], fork["item_count"]) == ("ada", 1)
    assert [found["session_id"] for found in await afterturn.json("session", "list", sessions, "-m", "app=shop")] == [
        "s1"
    ]
    await afterturn("session", "delete", sessions, "s1", "--yes")
    assert (await afterturn("session-store", "actors", sessions)).out.splitlines()[1].split()[:3] == ["ada", "1", "1"]
    await afterturn("session-store", "erase", sessions, "--actor", "ada", "--yes")
    assert "No sessions" in (await afterturn("session", "list", sessions)).err


async def test_memory_and_its_history(afterturn, memory):
    entry = memory, "/drinks.md", "--actor", "ada"
    await afterturn("memory", "put", *entry, "Likes tea.")
    await afterturn("memory", "put", *entry, "Takes no sugar.", "--append")
    assert (await afterturn("memory", "show", *entry)).out == "Likes tea.\nTakes no sugar.\n"
    assert "Takes no sugar." in (await afterturn("search", memory, "any", "sugar", "-a", "ada")).out
    assert await afterturn.json("search", memory, "sugar", "-a", "bo") == []

    change = (await afterturn("memory", "history", memory)).out.splitlines()[1].split()[0]
    assert "  Likes tea.\n+ Takes no sugar.\n" in (await afterturn("memory", "diff", memory, change)).out
    assert "- Takes no sugar." in (await afterturn("memory", "revert", memory, change)).out
    assert (await afterturn.json("memory", "pin", *entry))["pinned"]
    assert "yes" in (await afterturn("memory", "list", memory, "-a", "ada")).out
    assert not (await afterturn.json("memory", "pin", *entry, "--off"))["pinned"]
    await afterturn("memory", "delete", *entry)
    assert "no entry /drinks.md" in (await afterturn("memory", "show", *entry, exits=1)).err
    await afterturn("memory-store", "erase", memory, "-a", "ada", "--yes")
    assert await afterturn.json("memory", "history", memory) == []


async def test_from_a_transcript_to_searchable_memory(afterturn, rest, tmp_path):
    chats, notes, pipeline = unique("chats"), unique("notes"), unique("nightly")
    said = {"type": "user", "sessionId": "s1", "message": user("I am allergic to peanuts.")}
    (tmp_path / "s1.jsonl").write_text(json.dumps(said | {"timestamp": "2024-03-10T12:00:00Z"}))
    await afterturn("import", tmp_path, "--session-store", chats, "--actor", "ada")
    await afterturn("pipeline", "create", chats, notes, "--name", pipeline)
    assert "has not run yet" in (await afterturn("run", "show", pipeline, exits=1)).err

    preview = await afterturn("pipeline", "run", pipeline, "--dry-run")
    assert any(line.startswith("+ ") and "peanuts" in line for line in preview.out.splitlines())
    assert await rest.entries(f"memory-stores/{notes}", "ada") == []
    await afterturn(*preview.err.partition("To write this: afterturn ")[2].split())
    (found,) = await afterturn.json("search", notes, "peanuts", "--actor", "ada")
    sources = await afterturn("memory", "sources", notes, found["managed_memory_entry"]["path"], "-a", "ada")
    assert "“I am allergic to peanuts.”" in sources.out
    assert "2024-03-1" in sources.out

    assert "nothing new" in (await afterturn("pipeline", "run", pipeline)).out
    first = (await afterturn("run", "list", pipeline)).out.splitlines()[-1].split()[0]
    assert "undone for 1 of 1 actor" in (await afterturn("run", "revert", pipeline, first)).out
    assert await rest.entries(f"memory-stores/{notes}", "ada") == []


async def test_extracting_one_session(afterturn, rest, sessions, memory):
    await rest.session(sessions, "ada", user("I am allergic to peanuts."), session_id="s1")
    outcome = await afterturn("session", "extract", sessions, "s1", memory, "--dry-run")
    assert "peanuts" in outcome.out
    assert "Would write 1 entry." in outcome.out


async def test_a_pipelines_settings_and_a_failed_run(afterturn, rest, sessions, memory):
    await rest.session(sessions, "ada", user("I am allergic to peanuts."))
    name = (await afterturn.json("pipeline", "create", sessions, memory, "--schedule", "0 3 1 1 *"))["name"]
    await afterturn("pipeline", "update", name, "--model", "absent", "--instructions", "-", stdin=b"Be brief.")
    shown = (await afterturn("pipeline", "show", name.partition("/")[2])).out
    assert all(text in shown for text in ("scheduled", "0 3 1 1 *", "absent", "Be brief."))
    assert name.partition("/")[2] in (await afterturn("pipeline", "list")).out

    assert "AFTERTURN_LLM_BASE_URL" in (await afterturn("pipeline", "run", name, exits=1)).err
    assert (await afterturn.json("run", "show", name))["run"]["state"] == "FAILED"
    await afterturn("pipeline", "run", name, "--no-wait")
    await afterturn("run", "show", name, "--wait", exits=1)
    await afterturn("pipeline", "delete", name, "--yes")
    await afterturn("pipeline", "show", name.partition("/")[2], exits=1)


async def test_cancelling_a_run(afterturn, stack, rest, sessions, memory):
    await rest.session(sessions, "ada", user("I am allergic to peanuts."))
    pipeline = await rest.pipeline(sessions, memory)
    async with stack.db.transaction() as connection:
        # Keeps the run from ending first.
        await connection.execute("LOCK TABLE sessions.items")
        await afterturn("pipeline", "run", pipeline, "--no-wait")
        await afterturn("run", "cancel", pipeline)
    assert "cancelled" in (await afterturn("run", "show", pipeline, "--wait", exits=1)).out
