"""Facts as resources: their names, times and ends."""

from datetime import UTC, datetime, timedelta

import pytest

from afterturn.memory.expiry import expire_all
from afterturn.v1.memory_ledger_pb2 import FactEnding
from afterturn.v1.memory_pb2 import FactChange
from tests.memory.ledger import fingerprint, sourced, step
from tests.memory.reading import changes, contents, facts, revert_latest
from tests.support.api import INVALID, MISSING

ABORTED = "409 ABORTED"


async def names(api, memory, **query):
    return {fact["text"]: fact["name"] for fact in await facts(api, memory, **query)}


async def add(api, memory, text, **fields):
    return await api("POST", f"{memory}/facts", {"actor_id": "a", "text": text, **fields})


async def test_a_fact_is_created_updated_and_deleted_in_its_entry(api, memory):
    entry = await api.remember(memory, "a", "/notes.md", "# Me\r\n\r\n* Keeps bees\r\n* Rows\r\n")
    oboe = await add(api, memory, "- Plays the oboe")
    assert oboe.items() >= {"text": "Plays the oboe", "entry": entry["name"], "state": "CURRENT"}.items()
    known = await names(api, memory)

    changed = await api("PATCH", known["Keeps bees"], {"text": "Keeps ten hives"})
    assert (changed["name"], changed["stated_time"]) == (known["Keeps bees"], entry["create_time"])
    await api("DELETE", oboe["name"])
    assert await contents(api, memory) == {"/notes.md": "# Me\r\n\r\n* Keeps ten hives\r\n* Rows"}
    assert await api.refusal("GET", oboe["name"]) == await api.refusal("DELETE", oboe["name"]) == MISSING
    assert list(await names(api, memory, show_past="true")) == ["Keeps ten hives", "Rows"]

    await revert_latest(api, memory)
    assert (await api("GET", oboe["name"]))["text"] == "Plays the oboe"


async def test_a_facts_etag_follows_only_that_fact(api, memory):
    first, _ = await add(api, memory, "one"), await add(api, memory, "two")
    await api("PATCH", first["entry"], {"content": "two\n- one"})
    updated = await api("PATCH", first["name"], {"standing": True, "etag": first["etag"]})
    assert updated["standing"] and updated["etag"] != first["etag"]
    assert await api.refusal("PATCH", first["name"], {"text": "x", "etag": first["etag"]}) == ABORTED
    assert await api.refusal("DELETE", first["name"], etag=first["etag"]) == ABORTED
    assert "standing" not in await api("PATCH", first["name"], {}, update_mask="standing")


@pytest.mark.parametrize("text", ["", " ", "one\ntwo", "# Heading", "---", "```\nnever closed"])
async def test_a_text_that_is_not_one_fact_is_refused(rest, memory, text):
    fact = await add(rest, memory, "one")
    assert await rest.refusal("POST", f"{memory}/facts", {"actor_id": "a", "text": text}) == INVALID
    assert await rest.refusal("PATCH", fact["name"], {"text": text}, update_mask="text") == INVALID
    assert await contents(rest, memory) == {"/notes.md": "one"}


async def test_a_fenced_block_is_one_fact_and_an_open_one_takes_no_more(rest, memory):
    await rest.remember(memory, "a", "/notes.md", "- one\n- two")
    block = "```sql\nSELECT 1\n```"
    assert (await rest("PATCH", (await names(rest, memory))["one"], {"text": block}))["text"] == block
    assert await contents(rest, memory) == {"/notes.md": f"{block}\n- two"}
    await rest.remember(memory, "a", "/open.md", "```\ncode")
    body = {"actor_id": "a", "text": "three", "path": "/open.md"}
    assert await rest.refusal("POST", f"{memory}/facts", body) == "400 FAILED_PRECONDITION"


async def test_a_secret_is_refused_when_the_caller_asks(rest, memory):
    body = {"actor_id": "a", "text": "The wifi password is plum-Tiger-4471"}
    refusal = await rest.refusal("POST", f"{memory}/facts", body, refuse_secrets="true")
    assert refusal == INVALID and "4471" not in refusal.message
    assert await contents(rest, memory) == {}


async def test_sources_are_stored_only_when_the_caller_asks(rest, memory):
    said = "2020-01-15T12:00:00Z"
    source = {"session": "session-stores/chats/sessions/1", "item_id": "1", "quote": "I row.", "event_time": said}
    body = {"actor_id": "a", "text": "Rows.", "sources": [source]}
    assert "sources" not in await rest("POST", f"{memory}/facts", body)
    kept = await rest("POST", f"{memory}/facts", body, keep_sources="true")
    assert (kept["sources"], kept["stated_time"]) == ([source], said)


async def test_a_fact_is_found_only_in_its_own_store(rest, memory):
    name = (await add(rest, memory, "one"))["name"].replace(memory, await rest.memory_store())
    assert await rest.refusal("GET", name) == await rest.refusal("DELETE", name) == MISSING


async def test_a_reworded_fact_keeps_its_sources_but_they_bring_nothing_back(rest, memory, run):
    await run.write("/x.md", "Lives in Lisbno")
    changed = await rest("PATCH", (await names(rest, memory))["Lives in Lisbno"], {"text": "Lives in Lisbon"})
    assert [source["quote"] for source in changed["sources"]] == ["Lives in Lisbno"]
    assert (await run.read()).forgotten_sources == [fingerprint("Lives in Lisbno")]


async def test_removing_one_of_two_equal_lines_forgets_nothing(rest, memory, run):
    entry = await run.write("/x.md", "one")
    await add(rest, memory, "one", path="/x.md")
    first, second = (await rest("GET", f"{entry.name}/facts"))["facts"]
    await rest("DELETE", first["name"])
    assert (await rest("GET", second["name"]))["sources"] == first["sources"]
    assert (await run.read()).forgotten_sources == []


@pytest.fixture
async def moved(rest, memory, run):
    """Lisbon was said on 2024-03-10, and Ghent replaced it a year later."""
    entry = await run.write("/home.md", "Lisbon")
    old = (await names(rest, memory))["Lisbon"]
    write = sourced(entry, "Ghent")
    write.facts[0].id = f"ghent-{run.number}"
    write.facts[0].sources[0].event_time.FromJsonString("2025-03-10T12:00:00Z")
    commit = step(write)
    commit.endings.append(
        FactEnding(fact_id=old.rpartition("/")[2], action=FactChange.SUPERSEDED, successor_id=write.facts[0].id)
    )
    await run.commit(commit, window=2)
    return old


async def test_a_superseded_fact_stays_on_record(api, memory, run, moved):
    old, new = await facts(api, memory, show_past="true", page_size=1)
    assert (old["name"], old["state"], old["superseded_by"]) == (moved, "SUPERSEDED", new["name"])
    assert [await facts(api, memory, superseded_by=fact["name"]) for fact in (new, old)] == [[old], []]
    assert old["end_time"] == new["stated_time"] == "2025-03-10T12:00:00Z"
    for time, held in (("2024-03-10T11:59:59Z", []), (old["stated_time"], ["Lisbon"]), (old["end_time"], ["Ghent"])):
        assert list(await names(api, memory, as_of=time)) == held
    assert await api.refusal("PATCH", moved, {"text": "Porto"}) == "400 FAILED_PRECONDITION"
    spent = (await run.read_entries(sources=[fingerprint("Lisbon"), fingerprint("Ghent")])).spent_sources
    assert spent == [fingerprint("Lisbon")]

    await revert_latest(api, memory)
    assert await facts(api, memory, show_past="true") == [await api("GET", moved)]
    assert not {"end_time", "superseded_by"} & (await api("GET", moved)).keys()
    assert not (await run.read_entries(sources=[fingerprint("Lisbon")])).spent_sources


async def test_a_past_fact_can_be_deleted_and_brought_back(rest, memory, run, moved):
    await rest("DELETE", moved)
    assert list(await names(rest, memory, show_past="true")) == ["Ghent"]
    assert (await run.read()).forgotten_sources == [fingerprint("Lisbon")]
    await revert_latest(rest, memory)
    assert (await rest("GET", moved))["state"] == "SUPERSEDED"


async def test_a_fact_is_gone_from_its_expire_time_and_its_line_follows(stack, rest, memory):
    entry = await rest.remember(memory, "a", "/notes.md", "Keeps bees", pinned=True)
    later = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    away = await add(rest, memory, "Is away in York", expire_time=later)
    assert "York" in str(await rest("POST", f"{memory}/entries:search", {"actor_id": "a", "query": "York"}))

    expired = await rest("PATCH", away["name"], {"expire_time": "2020-01-01T00:00:00Z"})
    assert (expired["state"], expired["end_time"]) == ("EXPIRED", "2020-01-01T00:00:00Z")
    assert list(await names(rest, memory)) == ["Keeps bees"]
    assert len((await rest("GET", f"{entry['name']}/facts"))["facts"]) == 1
    assert "York" not in str(await rest("POST", f"{memory}/entries:search", {"actor_id": "a", "query": "York"}))
    assert await contents(rest, memory) == {"/notes.md": "Keeps bees"}

    await revert_latest(rest, memory)
    await add(rest, memory, "Has a cold", path="/health.md", expire_time="2020-01-01T00:00:00Z")
    await expire_all(stack.db)
    assert await contents(rest, memory) == {"/notes.md": "Keeps bees\nIs away in York"}
    assert [fact["action"] for fact in (await rest("GET", (await changes(rest, memory))[0]["name"]))["facts"]] == [
        "EXPIRED"
    ]


async def test_a_refused_revert_names_the_path_and_the_later_change(rest, memory):
    fact = await add(rest, memory, "one")
    await rest("PATCH", fact["name"], {"text": "uno"})
    await add(rest, memory, "two")
    _, rewording, creation = await changes(rest, memory)
    refusal = await rest.refusal("POST", f"{creation['name']}:revert")
    assert refusal == ABORTED and "/notes.md" in refusal.message and rewording["name"] in refusal.message
    for change in (rewording, creation):
        await rest("POST", f"{change['name']}:revert")
    assert await contents(rest, memory) == {"/notes.md": "two"}


async def test_a_change_can_be_reverted_once_its_entry_is_typed_back(rest, memory):
    entry = await rest.remember(memory, "a", "/x.md", "one")
    for content in ("two", "three", "two"):
        await rest("PATCH", entry["name"], {"content": content})
    await rest("POST", f"{(await changes(rest, memory))[2]['name']}:revert")
    assert await contents(rest, memory) == {"/x.md": "one"}


async def test_imported_facts_keep_their_ids_sources_and_times(api, memory, moved):
    listed = await facts(api, memory, show_past="true")
    other = await api.memory_store()
    entry = {"actor_id": "a", "path": "/home.md", "content": "# Home\r\n- Ghent\r\n"}
    body = {"actor_id": "a", "facts": listed, "entry": entry, "entry_id": listed[1]["entry"].rpartition("/")[2]}
    assert (await api("POST", f"{other}/facts:import", body))["facts_imported"] == 2

    def comparable(store, found):
        return [str({**fact, "etag": ""}).replace(store, "") for fact in found]

    assert await api.refusal("POST", f"{other}/facts:import", body) == "409 ALREADY_EXISTS"
    await api("POST", f"{other}/facts:import", body | {"overwrite": True})
    assert comparable(other, await facts(api, other, show_past="true")) == comparable(memory, listed)
    assert await contents(api, other) == {"/home.md": entry["content"]}
    assert await api.refusal("POST", f"{other}/facts:import", {"actor_id": "a", "facts": listed}) == INVALID


async def test_importing_again_learns_that_a_fact_has_been_superseded(rest, memory, moved):
    old, _ = await facts(rest, memory, show_past="true")
    other = await rest.memory_store()
    entry = {"actor_id": "a", "path": "/home.md", "content": "Lisbon"}
    await rest(
        "POST", f"{other}/facts:import", {"actor_id": "a", "entry": entry, "facts": [{**old, "state": "CURRENT"}]}
    )
    await rest("DELETE", (await names(rest, other))["Lisbon"])
    await rest("POST", f"{other}/facts:import", {"actor_id": "a", "facts": [old], "overwrite": True})
    assert [fact["state"] for fact in await facts(rest, other, show_past="true")] == ["SUPERSEDED"]
    assert await rest("GET", f"{other}/actors") == {}
    assert len((await rest("GET", f"{other}/actors", show_past="true"))["actors"]) == 1


async def test_lines_past_the_limit_are_kept_and_searched_once_they_move_up(rest, memory, monkeypatch):
    monkeypatch.setattr("afterturn.memory.revision.FACT_LINES", 5)
    entry = await rest.remember(memory, "a", "/notes.md", "one\ntwo\n\nfour\nfive")
    await add(rest, memory, "zebra")

    async def best():
        return (await rest("POST", f"{memory}/entries:search", {"actor_id": "a", "query": "zebra"}))["results"][0][
            "fact"
        ]

    assert "zebra" in await names(rest, memory) and await best() != "zebra"
    await rest("PATCH", entry["name"], {"content": "one\ntwo\nfour\nfive\nzebra"})
    assert await best() == "zebra"
    await revert_latest(rest, memory)
    assert await best() != "zebra"


async def test_an_entry_of_very_many_lines_is_kept_whole_and_its_first_lines_are_facts(rest, memory, monkeypatch):
    monkeypatch.setattr("afterturn.memory.revision.FACT_LINES", 3)
    lines = [f"line {number}" for number in range(350)]
    entry = await rest.remember(memory, "a", "/notes.md", "\n".join(lines))

    async def stored():
        listed = (await rest("GET", f"{entry['name']}/facts"))["facts"]
        return (await rest("GET", entry["name"]))["content"].split("\n"), [fact["text"] for fact in listed]

    assert await stored() == (lines, lines[:3])
    added = await add(rest, memory, "line 349")
    assert await stored() == ([*lines, "line 349"], [*lines[:3], "line 349"])
    await rest("DELETE", (await names(rest, memory))["line 0"])
    assert await stored() == ([*lines[1:], "line 349"], [*lines[1:4], "line 349"])
    await revert_latest(rest, memory)
    assert await stored() == ([*lines, "line 349"], [*lines[:3], "line 349"])
    assert (await names(rest, memory))["line 349"] == added["name"]
    await rest("DELETE", entry["name"])
    await revert_latest(rest, memory)
    assert await stored() == ([*lines, "line 349"], [*lines[:3], "line 349"])
