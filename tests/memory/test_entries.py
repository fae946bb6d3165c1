import asyncio
import random

import pytest

from tests.memory.reading import changes
from tests.support.api import INVALID, MISSING

MIB = 1 << 20
TAKEN = "409 ALREADY_EXISTS"
STALE = "409 ABORTED"


async def put(api, store, content, append=False, **fields):
    entry = {"actor_id": "a", "path": "/x.md", "content": content, **fields}
    return await api("POST", f"{store}/entries:put", {"entry": entry, "append": append})


async def test_an_entry_is_created_updated_and_deleted(api, memory):
    body = {"actor_id": "zákazník/1", "path": "/Poznámky/游泳.md", "content": "Plave 🏊\r\n", "description": "Sport"}
    entry = await api("POST", f"{memory}/entries", body, managed_memory_entry_id="my_1")
    assert entry.items() >= {**body, "name": f"{memory}/entries/my_1"}.items()
    assert entry["source_type"] == "MANAGED_MEMORY_ENTRY_SOURCE_TYPE_AGENT"
    assert await api("GET", entry["name"]) == entry

    updated = await api("PATCH", entry["name"], {"content": "Běhá", "description": "no"}, update_mask="content")
    assert (updated["content"], updated["description"]) == ("Běhá", "Sport")
    assert updated["create_time"] == entry["create_time"] and updated["update_time"] != entry["update_time"]
    assert "description" not in await api("PATCH", entry["name"], {}, update_mask="description")
    assert (await api("PATCH", entry["name"], {"pinned": True})).items() >= {"content": "Běhá", "pinned": True}.items()
    assert "pinned" not in await api("PATCH", entry["name"], {"pinned": False})
    for mask in ("path", "actor_id", "source_type", "etag", "colour"):
        assert await api.refusal("PATCH", entry["name"], {}, update_mask=mask) == INVALID

    assert await api("DELETE", entry["name"]) == {}
    assert {await api.refusal(verb, entry["name"]) for verb in ("GET", "PATCH", "DELETE")} == {MISSING}


async def test_an_id_and_a_place_are_each_taken_once(api, memory):
    create, body = f"{memory}/entries", {"actor_id": "a", "path": "/x.md"}
    entry = await api("POST", create, body, managed_memory_entry_id="one")
    assert await api.refusal("POST", create, body) == TAKEN
    assert await api.refusal("POST", create, {**body, "actor_id": "b"}, managed_memory_entry_id="one") == TAKEN
    assert await api("GET", entry["name"]) == entry
    for other in ({"actor_id": "b"}, {"session_id": "s"}, {"path": "/X.md"}):
        await api("POST", create, body | other)
    assert len(await changes(api, memory)) == 4


@pytest.mark.parametrize(
    "bad",
    [{"actor_id": ""}, {"actor_id": "a\n"}, {"session_id": "a/b"}, {"content": "a\0"}, {"description": "x" * 4097}]
    + [{"path": path} for path in ("", "/", "x.md", "/a//b", "/a/../b", "/a/", "/" + "x" * 1024)]
    + [{"content": "é" * (MIB // 2 + 1)}],
    ids=lambda bad: str(bad)[:24],
)
async def test_a_bad_entry_is_refused_by_its_field(rest, memory, bad):
    refusal = await rest.refusal("POST", f"{memory}/entries", {"actor_id": "a", "path": "/x.md", **bad})
    assert refusal == INVALID and next(iter(bad)) in refusal.message
    assert await changes(rest, memory) == []


async def test_the_longest_place_fits_the_indexes(rest, memory):
    chance = random.Random(1)
    actor, session, path = (
        "".join(chr(chance.randrange(0x20000, 0x2A000)) for _ in range(n)) for n in (255, 255, 1023)
    )
    entry = await rest.remember(memory, actor, f"/{path}", "x", session_id=session)
    assert await rest("GET", entry["name"]) == entry


async def test_a_stale_etag_is_refused(api, memory):
    first = await api.remember(memory, "a", "/x.md", "one")
    second = await api("PATCH", first["name"], {"content": "two", "etag": first["etag"]})
    assert await api.refusal("PATCH", first["name"], {"content": "x", "etag": first["etag"]}) == STALE
    assert await api.refusal("POST", f"{memory}/entries:put", {"entry": first}) == STALE
    assert await api.refusal("DELETE", first["name"], etag=first["etag"]) == STALE
    await api("DELETE", first["name"], etag=second["etag"])
    assert await api.refusal("POST", f"{memory}/entries:put", {"entry": second}) == STALE


async def test_put_creates_appends_and_replaces(api, memory):
    created = await put(api, memory, "", append=True, description="Notes", pinned=True)
    for given, expected in (("one\n", "one\n"), ("two", "one\ntwo"), ("", "one\ntwo"), ("\n3", "one\ntwo\n3")):
        assert (await put(api, memory, given, append=True))["content"] == expected
    replaced = await put(api, memory, "new")
    assert (
        replaced.items() >= {"name": created["name"], "content": "new", "description": "Notes", "pinned": True}.items()
    )
    assert "pinned" not in await put(api, memory, "new", pinned=False)
    assert (await put(api, memory, "other", session_id="s"))["name"] != created["name"]


async def test_concurrent_appends_lose_no_line(api, memory):
    lines = [f"line {number}" for number in range(20)]
    await asyncio.gather(*(put(api, memory, line, append=True) for line in lines))
    assert sorted((await api.memory_text(memory, "a")).splitlines()) == sorted(lines)
    assert len(await changes(api, memory)) == len(lines)


async def test_listing_filters_by_literal_text_and_pages_oldest_first(api, memory):
    places = [("/z_%/1", ""), ("/zX%/2", ""), ("/z_%/1", "s"), ("/.hidden", "s")]
    entries = [await api.remember(memory, "a", path, "x", session_id=session) for path, session in places]
    await api.remember(memory, "ab", "/z_%/1", "x")

    async def listed(**query):
        return [entries.index(entry) for entry in await api.entries(memory, "a", page_size=1, **query)]

    assert await listed() == await listed(path_prefix="/") == [0, 1, 2, 3]
    assert await listed(path_prefix="/z_%/") == await listed(path="/z_%/1", session_id="s") == [0, 2]
    assert await listed(session_id="s") == [2, 3]
    assert await listed(path_prefix="/.") == [3]

    token = (await api("GET", f"{memory}/entries", actor_id="a", page_size=1))["next_page_token"]
    for query in (
        {"actor_id": ""},
        {"path": "/x", "path_prefix": "/"},
        {"path_prefix": "z"},
        {"path_prefix": "/a/../"},
        {"page_size": -1},
        {"page_token": token, "session_id": "s"},
        {"read_mask": "colour"},
    ):
        assert await api.refusal("GET", f"{memory}/entries", **{"actor_id": "a", **query}) == INVALID


async def test_views_and_read_masks_choose_the_fields(api, memory):
    entry = await api.remember(memory, "a", "/x.md", "Keeps bees", description="Hobbies")
    always = {"name", "actor_id", "path"}
    for query, fields in (
        ({"view": "MANAGED_MEMORY_ENTRY_VIEW_BASIC"}, entry.keys() - {"content"}),
        ({"read_mask": "content,updateTime"}, always | {"content", "update_time"}),
        ({"read_mask": "content", "view": "MANAGED_MEMORY_ENTRY_VIEW_BASIC"}, always),
        ({"read_mask": "*"}, entry.keys()),
    ):
        expected = {field: entry[field] for field in fields}
        assert await api("GET", entry["name"], **query) == expected
        assert await api.entries(memory, "a", **query) == [expected]
        found = await api("POST", f"{memory}/entries:search", {"actor_id": "a", "query": "bees", **query})
        assert found["managed_memory_entries"] == [found["results"][0]["managed_memory_entry"]] == [expected]
        assert found["results"][0].get("fact") == expected.get("content")


async def test_limit_is_an_alias_of_a_searchs_page_size(api, memory):
    for path in ("/1", "/2", "/3"):
        await api.remember(memory, "a", path, "Keeps bees")
    search, body = f"{memory}/entries:search", {"actor_id": "a", "query": "bees"}
    for size in ({"limit": 2}, {"page_size": 2}, {"limit": 2, "page_size": 2}):
        assert len((await api("POST", search, body | size))["results"]) == 2
    for bad in ({"limit": 1, "page_size": 2}, {"limit": -1}, {"query": ""}, {"query": "x" * 8193}):
        assert await api.refusal("POST", search, body | bad) == INVALID


async def test_large_entries_end_a_page_early_and_cannot_grow(rest, memory):
    content = "bees".ljust(MIB)
    paths = [(await put(rest, memory, content, path=f"/{number}"))["path"] for number in range(5)]

    page = await rest("GET", f"{memory}/entries", actor_id="a")
    assert len(page["managed_memory_entries"]) == 2
    assert [entry["path"] for entry in await rest.entries(memory, "a")] == paths
    assert "next_page_token" not in await rest("GET", f"{memory}/entries", actor_id="a", read_mask="path")
    assert len((await rest("POST", f"{memory}/entries:search", {"actor_id": "a", "query": "bees"}))["results"]) == 1

    body = {"entry": {"actor_id": "a", "path": "/0", "content": "x"}, "append": True}
    refusal = await rest.refusal("POST", f"{memory}/entries:put", body)
    assert refusal == INVALID and "1 MiB" in refusal.message
    await rest("DELETE", memory)
