"""What a search finds with the default model."""

import pytest

from tests.search.calls import ACTOR, embedded, paths, search, write
from tests.support.api import eventually

UUID = "3f2b8c1e-9d4a-4f6b-8a70-5c1d2e3f4a5b"
ENTRIES = {
    "/piano": "我很喜欢弹钢琴和品茶",
    "/steel": "我在钢铁厂工作，喜欢听琴",
    "/cat": "我养了一只猫，叫小白",
    "/ramen": "好きな食べ物はラーメンです",
    "/seoul": "저는 서울에서 삽니다",
    "/heart": "O pai fez uma operação ao coração",
    "/coral": "Canta no coral da cidade",
    "/moscow": "Моя сестра живёт в Москве",
    "/tea": "Я пью чай по утрам",
    "/file": "After a long argument the team agreed that startup code belongs in src/app/main.py",
    "/file-reordered": "src/main/app.py",
    "/file-longer": "tests/src/app/main.py",
    "/order": "The parcel for 48213 was refunded after a long wait",
    "/order-next": "The status of order 48214 is shipped",
    "/order-longer": "Order 482130",
    "/uuid": f"The staging tenant that the whole team shares is {UUID}",
    "/uuid-near": UUID[:-1] + "c",
    "/diet": "Never eats meat or fish",
    "/people/marguerite.md": "Prefers to be phoned",
    "/trip": "Flew to Lima on 2024-03-10",
    "/other-trip": "Flew to Lima on 2024-08-02",
    "/empty/notebook.md": "",
}


@pytest.fixture(scope="module")
async def store(stack):
    name = await stack.rest.memory_store()
    await write(stack.rest, name, ENTRIES)
    await stack.rest.remember(name, ACTOR, "/described", "4 and 7", description="Ages of the children")
    await embedded(stack)
    return name


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("钢琴", "/piano"),
        ("我的猫叫什么名字？", "/cat"),
        ("ラーメン", "/ramen"),
        ("서울", "/seoul"),
        ("coracao", "/heart"),
        ("Кто живет в Москву?", "/moscow"),
        ("src/app/main.py", "/file"),
        ("48213", "/order"),
        ("What is the status of order 48213?", "/order"),
        (UUID.upper(), "/uuid"),
        ("Is she a vegetarian?", "/diet"),
        ("How do I reach Marguerite?", "/people/marguerite.md"),
        ("How old are the kids?", "/described"),
        ("Where did she fly in March?", "/trip"),
        ("notebook", "/empty/notebook.md"),
    ],
)
async def test_the_right_entry_comes_first(rest, store, query, path):
    assert (await paths(rest, store, query))[0] == path


@pytest.mark.parametrize(
    "query", ["a & (b | !c", "'; DROP TABLE x --", "\\", "%_*", "🐝", " ", "(" * 8192, "ab " * 2730]
)
async def test_no_query_is_syntax(rest, store, query):
    scores = [result["score"] for result in await search(rest, store, query, page_size=3)]
    assert len(scores) == 3
    assert scores == sorted(scores, reverse=True)


async def test_one_line_deep_in_a_long_entry_is_found_by_meaning(stack, api, memory):
    lines = [f"- Meeting {number} covered the quarterly budget" for number in range(120)]
    lines.insert(111, "- Gets a rash from penicillin")
    await write(api, memory, {"/notes": "\n".join(lines), "/short": "Sees a dentist twice a year"})
    await embedded(stack)
    best = (await search(api, memory, "any drug allergies?"))[0]
    assert (best["managed_memory_entry"]["path"], best["fact"]) == ("/notes", "Gets a rash from penicillin")


async def test_filters_apply_before_the_limit(rest, memory):
    await write(rest, memory, {f"/many/{number}": "Keeps bees" for number in range(3)})
    await rest.remember(memory, ACTOR, "/few/a", "Sells honey from a few bees")
    await rest.remember(memory, ACTOR, "/chat", "Was stung by bees", session_id="s1")
    await rest.remember(memory, "someone-else", "/few/b", "Keeps bees")
    assert await paths(rest, memory, "keeps bees", path_prefix="/few/", page_size=1) == ["/few/a"]
    assert await paths(rest, memory, "keeps bees", session_id="s1", page_size=1) == ["/chat"]


async def test_each_write_shows_in_the_next_search(rest, memory):
    entries = await write(rest, memory, {"/a": "Keeps bees", "/b": "Plays the cello"})
    assert (await paths(rest, memory, "bees"))[0] == "/a"
    await rest("PATCH", entries["/b"]["name"], {"content": "Breeds axolotls"})
    assert (await paths(rest, memory, "axolotls"))[0] == "/b"
    await rest("DELETE", entries["/b"]["name"])
    assert "/b" not in await paths(rest, memory, "axolotls")
    await rest("POST", f"{memory}/actors:erase", {"actor_id": ACTOR})
    assert await paths(rest, memory, "bees") == []


async def test_vectors_that_arrive_after_a_search_are_used(rest, memory):
    await write(rest, memory, {"/a": "Drives an old Volvo", "/b": "Plays the cello"})

    async def found():
        return await paths(rest, memory, "musical instrument") == ["/b", "/a"]

    await eventually(found)
