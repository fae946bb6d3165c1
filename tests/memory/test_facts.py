from tests.memory.ledger import fingerprint, sourced, step
from tests.memory.reading import changes, quotes, revert_latest
from tests.support.api import INVALID


async def forgotten(run):
    return set((await run.read()).forgotten_sources)


async def test_facts_come_in_order_with_their_sources(api, run):
    entry = await run.write("/x.md", "# Food\n\n- Avoids peanuts\nLikes figs", {"Avoids peanuts": "I avoid peanuts."})
    source = {
        "session": "session-stores/chats/sessions/one",
        "item_id": "7",
        "quote": "I avoid peanuts.",
        "event_time": "2024-03-10T12:00:00Z",
    }
    facts = (await api("GET", f"{entry.name}/facts"))["facts"]
    assert [(fact["text"], fact.get("sources")) for fact in facts] == [
        ("Avoids peanuts", [source]),
        ("Likes figs", None),
    ]
    assert facts == [await api("GET", fact["name"]) for fact in facts]
    assert facts[0]["stated_time"] == source["event_time"] < facts[1]["stated_time"]
    assert await api.every(f"{entry.name}/facts", "facts", page_size=1) == facts

    token = (await api("GET", f"{entry.name}/facts", page_size=1))["next_page_token"]
    await api("PATCH", entry.name, {"content": "Likes figs"})
    assert await api.refusal("GET", f"{entry.name}/facts", page_token=token) == INVALID


async def test_an_edit_forgets_only_the_facts_that_it_removes(api, run):
    entry = await run.write("/x.md", "one\ntwo\nthree")
    await api("PATCH", entry.name, {"content": "* three\r\nmine\r\n1. one"})
    assert await quotes(api, entry.name) == {"three": ["three"], "mine": [], "one": ["one"]}
    assert await forgotten(run) == {fingerprint("two")}

    await api("DELETE", entry.name)
    assert await forgotten(run.next(pipeline_uid=0)) == set(map(fingerprint, ("one", "two", "three")))


async def test_reverting_a_deletion_restores_sources_and_reverting_that_forgets_them_again(api, memory, run):
    entry = await run.write("/x.md", "one")
    await api("DELETE", entry.name)
    for expected in (set(), {fingerprint("one")}, set()):
        await revert_latest(api, memory)
        assert await forgotten(run) == expected
    assert await quotes(api, entry.name) == {"one": ["one"]}


async def test_a_fact_said_again_gains_a_source_and_changes_nothing_else(rest, memory, run):
    entry = await run.write("/x.md", "one")
    before = await rest("PATCH", entry.name, {"pinned": True}), await changes(rest, memory)
    entry.etag = before[0]["etag"]
    for later in (run.next(), run.next()):
        committed = await later.commit(step(sourced(entry, "one", {"one": "again"})))
        assert committed.progress.entries_updated == 0
    assert await quotes(rest, entry.name) == {"one": ["one", "again"]}
    assert (await rest("GET", entry.name), await changes(rest, memory)) == before


async def test_a_revert_takes_back_its_own_sources_and_keeps_later_ones(rest, memory, run):
    entry = await run.write("/x.md", "one")
    (entry,) = (await run.next().commit(step(sourced(entry, "one\ntwo", {"one": "undone", "two": "two"})))).entries
    await run.next().commit(step(sourced(entry, "one\ntwo", {"one": "later"})))
    await revert_latest(rest, memory)
    assert await quotes(rest, entry.name) == {"one": ["one", "later"]}
    assert await forgotten(run) == set()
