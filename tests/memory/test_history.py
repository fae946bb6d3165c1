from datetime import timedelta

from tests.memory.ledger import fingerprint, sourced, step
from tests.memory.reading import changes, contents, revert_latest
from tests.support.api import INVALID, MISSING, eventually
from tests.support.stack import running

ABORTED = "409 ABORTED"


async def test_every_write_is_one_change(api, memory):
    first = await api.remember(memory, "a", "/x.md", "one")
    second = await api("PATCH", first["name"], {"content": "two"})
    await api("DELETE", first["name"])

    listed = await changes(api, memory, page_size=2)
    counts = [(c["entries_added"], c["entries_updated"], c["entries_deleted"]) for c in listed]
    assert counts == [(0, 0, 1), (0, 1, 0), (1, 0, 0)]
    assert not any("entries" in change or "run" in change for change in listed)
    sides = [{"before": second}, {"before": first, "after": second}, {"after": first}]
    for change, side in zip(listed, sides, strict=True):
        got = await api("GET", change["name"])
        assert got == {**change, "entries": [{"path": "/x.md", **side}], "facts": got["facts"]}
    edit = await api("GET", listed[1]["name"])
    assert {fact["text"]: fact["action"] for fact in edit["facts"]} == {"one": "DELETED", "two": "ADDED"}


async def test_changes_are_filtered(api, memory, run):
    await api("POST", f"{memory}/entries", {"actor_id": "a", "path": "/n_/1"}, managed_memory_entry_id="mine")
    await api.remember(memory, "b", "/nX/1", "x")
    await run.commit(step(run.new("/p.md", "x"), run.new("/n_/2", "y")))
    pipelines, other, mine = await changes(api, memory)

    assert (pipelines["run"], pipelines["paths"]) == (run.name, ["/p.md", "/n_/2"])
    assert (
        await changes(api, memory, actor_id="a") == await changes(api, memory, path_prefix="/n_/") == [pipelines, mine]
    )
    assert await changes(api, memory, source_type="MANAGED_MEMORY_ENTRY_SOURCE_TYPE_DREAMER") == [pipelines]
    assert await changes(api, memory, path="/nX/1") == [other]
    assert await changes(api, memory, actor_id="a", memory_entry_id="mine") == [mine]
    assert await changes(api, memory, actor_id="nobody") == []

    token = (await api("GET", f"{memory}/changes", page_size=1))["next_page_token"]
    assert await api.refusal("GET", f"{memory}/changes", page_token=token, actor_id="a") == INVALID


async def test_a_change_is_found_only_in_its_own_store(api, memory):
    await api.remember(memory, "a", "/x.md", "one")
    (change,) = await changes(api, memory)
    names = [change["name"].replace(memory, await api.memory_store())]
    names += [f"{memory}/changes/{change_id}" for change_id in ("0", "x", "²", "9" * 30)]
    for name in names:
        assert await api.refusal("GET", name) == await api.refusal("POST", f"{name}:revert") == MISSING


async def test_changes_are_reverted_newest_first(api, memory):
    entry = await api.remember(memory, "a", "/x.md", "one")
    await api("PATCH", entry["name"], {"content": "two"})
    await api("DELETE", entry["name"])
    deletion, update, creation = await changes(api, memory)

    assert await api.refusal("POST", f"{update['name']}:revert") == ABORTED
    for change, expected in ((deletion, {"/x.md": "two"}), (update, {"/x.md": "one"}), (creation, {})):
        reversal = await api("POST", f"{change['name']}:revert")
        assert await api("GET", reversal["name"]) == reversal
        assert reversal["reverts"] == change["name"] and (await api("GET", change["name"]))["reverted"]
        assert await contents(api, memory) == expected
        assert await api.refusal("POST", f"{change['name']}:revert") == ABORTED


async def test_a_revert_keeps_a_later_description_and_pin(api, memory):
    entry = await api.remember(memory, "a", "/x.md", "one")
    await api("PATCH", entry["name"], {"content": "two"})
    await api("PATCH", entry["name"], {"description": "Later", "pinned": True})
    labelling, edit, _ = await changes(api, memory)

    await api("POST", f"{edit['name']}:revert")
    assert (await api("GET", entry["name"])).items() >= {
        "content": "one",
        "description": "Later",
        "pinned": True,
    }.items()
    await revert_latest(api, memory)
    await api("POST", f"{labelling['name']}:revert")
    assert not {"description", "pinned"} & (await api("GET", entry["name"])).keys()


async def test_a_deleted_entry_does_not_return_over_another(api, memory):
    create, body = f"{memory}/entries", {"actor_id": "a", "path": "/x.md", "content": "old"}
    await api("DELETE", (await api("POST", create, body, managed_memory_entry_id="one"))["name"])
    revert = f"{(await changes(api, memory))[0]['name']}:revert"
    for fields, entry_id in (({"content": "new"}, "two"), ({"actor_id": "b"}, "one")):
        other = await api("POST", create, body | fields, managed_memory_entry_id=entry_id)
        assert await api.refusal("POST", revert) == ABORTED
        assert await api("GET", other["name"]) == other
        await api("DELETE", other["name"])


async def test_a_revert_is_all_or_nothing(api, memory, run):
    first, second = (await run.commit(step(run.new("/1", "one"), run.new("/2", "two")))).entries
    await run.next().commit(step(sourced(second, "three")))
    assert await api.refusal("POST", f"{(await changes(api, memory))[1]['name']}:revert") == ABORTED
    assert (await api("GET", first.name))["etag"] == first.etag


async def test_retention_removes_old_changes_but_not_what_they_forgot(stack, rest, memory, run):
    entry = await run.write("/x.md", "kept\ngone\nback")
    await rest("PATCH", entry.name, {"content": "kept\nback"})
    await rest("PATCH", entry.name, {"content": "kept"})
    await revert_latest(rest, memory)
    ageing = "UPDATE memory.changes SET create_time = create_time - $2::interval WHERE store_uid = $1"
    await stack.db.execute(ageing, run.store_uid, timedelta(days=31))
    await rest.remember(memory, "a", "/recent.md", "x")

    async def only_the_recent_change_is_left():
        return [change["paths"] for change in await changes(rest, memory)] == [["/recent.md"]]

    async with running(stack.db.url, ["memory"], history_retention_days=30):
        await eventually(only_the_recent_change_is_left)
    assert await contents(rest, memory) == {"/x.md": "kept\nback", "/recent.md": "x"}
    assert (await run.read()).forgotten_sources == [fingerprint("gone")]
