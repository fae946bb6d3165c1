"""Facts through export and import."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from afterturn import NewItem
from tests.support.api import unique, user
from tests.support.client_fixtures import distil, listed
from tests.transfer.test_import_export import save

LISBON, UTRECHT, PEANUTS = "I live in Lisbon.", "I moved to Utrecht.", "I am allergic to peanuts."


@pytest.fixture
async def distilled(client, searchable, memory):
    """A superseded fact, its successor, a fact whose item is gone, and an agent's own."""
    await client.create_session(searchable, "s", actor_id="ada", time_zone="Europe/Lisbon")
    pipeline = await client.create_pipeline(searchable, memory)
    for year, text, key in ((2022, PEANUTS, None), (2023, LISBON, None), (2024, UTRECHT, "own-key")):
        await client.append(searchable, "s", [NewItem(user(text), key, datetime(year, 1, 1, tzinfo=UTC))])
        await distil(client, pipeline)
        if text == PEANUTS:
            await client.pop(searchable, "s")
    soon = datetime.now(UTC) + timedelta(days=1)
    await client.create_fact(memory, "Is away today", actor_id="ada", expire_time=soon, standing=True)
    return pipeline


@pytest.fixture
def copies():
    return f"session-stores/{unique('s')}", f"memory-stores/{unique('m')}"


async def facts_in(client, store):
    """Without what names the store, and apart from their sources."""
    facts = await listed(client.list_actor_facts(store, actor_id="ada", show_past=True))
    names = [{key: getattr(f, key).removeprefix(store) for key in ("name", "entry", "superseded_by")} for f in facts]
    bare = [replace(fact, sources=[], etag="", **own) for fact, own in zip(facts, names, strict=True)]
    return bare, [source for fact in facts for source in fact.sources]


async def test_facts_keep_their_times_and_cite_the_copied_items(
    afterturn, client, searchable, memory, distilled, copies, tmp_path
):
    await afterturn("export", searchable, memory, "-o", file := tmp_path / "export.jsonl")
    command = "import", file, "-s", copies[0], "--memory-store", copies[1]
    assert (await afterturn.json(*command))["past_facts_added"] == 1
    changes = await listed(client.list_changes(copies[1]))
    assert "nothing new" in (await afterturn(*command)).out
    assert await listed(client.list_changes(copies[1])) == changes

    (facts, sources), (copied, copied_sources) = await facts_in(client, memory), await facts_in(client, copies[1])
    assert copied == facts and [fact.state for fact in facts].count("SUPERSEDED") == 1
    ids = {item.data["content"]: item.item_id async for item in client.list_items(copies[0], "s")}
    session = await client.get_session(copies[0], "s")
    assert copied_sources == [replace(one, session=session.name, item_id=ids.get(one.quote, "")) for one in sources]
    assert session.time_zone == "Europe/Lisbon" and (await client.get_session_store(copies[0])).searchable


async def test_a_resumed_import_finds_the_items_of_the_first(
    afterturn, client, searchable, memory, distilled, copies, tmp_path
):
    await afterturn(
        "import", save(tmp_path / "first.jsonl", [(await afterturn("export", searchable)).out]), "-s", copies[0]
    )
    await afterturn("export", searchable, memory, "-o", file := tmp_path / "export.jsonl")
    await afterturn("import", file, "-s", copies[0], "--memory-store", copies[1])
    ids = [item.item_id async for item in client.list_items(copies[0], "s")]
    assert [source.item_id for source in (await facts_in(client, copies[1]))[1]] == ["", *ids]


async def test_memory_alone_still_cites_the_original_sessions(afterturn, client, memory, distilled, copies, tmp_path):
    await afterturn("export", memory, "-o", file := tmp_path / "export.jsonl")
    await afterturn("import", file, "--memory-store", copies[1])
    assert await facts_in(client, copies[1]) == await facts_in(client, memory)


async def test_overwriting_brings_what_was_distilled_since(
    afterturn, client, searchable, memory, distilled, copies, tmp_path
):
    async def copy(*options):
        await afterturn("export", searchable, memory, "-o", file := tmp_path / "export.jsonl")
        await afterturn("import", file, "-s", copies[0], "--memory-store", copies[1], *options)

    await copy()
    await client.append(searchable, "s", [user("I moved to Ghent.")])
    await distil(client, distilled)
    await copy("--overwrite")
    assert (await facts_in(client, copies[1]))[0] == (await facts_in(client, memory))[0]


async def test_an_expired_fact_does_not_come_back(afterturn, client, memory, copies, tmp_path):
    await client.create_fact(memory, "Keeps bees", actor_id="ada")
    await client.create_fact(memory, "Is away", actor_id="ada", expire_time=datetime(2020, 1, 1, tzinfo=UTC))
    await afterturn("export", memory, "-o", file := tmp_path / "export.jsonl")
    await afterturn("import", file, "--memory-store", copies[1])
    facts, _ = await facts_in(client, copies[1])
    assert {fact.text: fact.state for fact in facts} == {"Keeps bees": "CURRENT", "Is away": "EXPIRED"}


async def test_the_sources_in_version_1_are_restored(afterturn, client, copies, tmp_path):
    time = "2023-01-01T00:00:00Z"
    source = {"session": "session-stores/old/sessions/s", "item_id": "7-1", "quote": LISBON, "event_time": time}
    lines = [
        {"record": "header", "format": "afterturn-export", "version": 1},
        {"record": "store", "name": "session-stores/old"},
        {"record": "session", "session_id": "s", "actor_id": "ada"},
        {"record": "item", "session_id": "s", "dedupe_key": f"7-1@{time}", "event_time": time, "data": user(LISBON)},
        {"record": "store", "name": "memory-stores/old"},
        {"record": "entry", "entry": {"name": "e", "actor_id": "ada", "path": "/home.md", "content": f"- {LISBON}"}},
        {"record": "facts", "entry": "e", "facts": [{"text": LISBON, "sources": [source]}, {"text": "Edited out"}]},
        {"record": "end"},
    ]
    file = save(tmp_path / "old.jsonl", map(json.dumps, lines))
    await afterturn("import", file, "-s", copies[0], "--memory-store", copies[1])
    (fact,), (copied,) = await facts_in(client, copies[1])
    (item,) = await client.last_items(copies[0], "s", 1)
    assert (fact.stated_time.year, copied.item_id) == (2023, item.item_id)
