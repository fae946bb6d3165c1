from tests.memory.reading import changes
from tests.support.api import DENIED, INVALID, MISSING, unique


async def test_a_store_is_created_read_and_listed(api):
    store_id = unique("m")
    body = {"description": "Support", "metadata": {"team": "a"}}
    store = await api("POST", "memory-stores", body, managed_memory_store_id=store_id)

    assert store.items() >= {"name": f"memory-stores/{store_id}", "display_name": store_id, **body}.items()
    assert store["creator_user_id"] == store["owner_user_id"] == "admin"
    assert await api("GET", store["name"]) == store
    assert store in await api.every("memory-stores", "managed_memory_stores")
    assert await api.refusal("POST", "memory-stores", managed_memory_store_id=store_id) == "409 ALREADY_EXISTS"


async def test_the_display_name_stands_in_for_a_missing_id(api):
    store_id = unique("m")
    assert (await api("POST", "memory-stores", {"display_name": store_id}))["name"] == f"memory-stores/{store_id}"
    for body in ({}, {"display_name": "Not an id"}):
        refusal = await api.refusal("POST", "memory-stores", body)
        assert refusal == INVALID and "managed_memory_store_id" in refusal.message


async def test_the_display_name_is_a_label_that_falls_back_to_the_id(api, memory):
    labelled = await api("PATCH", memory, {"display_name": "Our memory", "description": "x"}, update_mask="displayName")
    assert (labelled["name"], labelled["display_name"], labelled.get("description")) == (memory, "Our memory", None)
    assert (await api("PATCH", memory, {}, update_mask="display_name"))["display_name"] == memory.split("/")[1]
    assert await api.refusal("PATCH", memory, {}, update_mask="owner_user_id") == INVALID


async def test_a_reused_id_inherits_nothing(api, memory):
    principal, agent = await api.principal()
    await api.grant(memory, principal, "READ")
    await api.remember(memory, "a", "/x.md", "Keeps bees")
    assert await api("DELETE", memory) == {}
    assert await api.refusal("GET", f"{memory}/entries", actor_id="a") == MISSING

    await api("POST", "memory-stores", managed_memory_store_id=memory.split("/")[1])
    assert await api.entries(memory, "a") == await changes(api, memory) == []
    assert await agent.refusal("GET", f"{memory}/entries", actor_id="a") == DENIED


async def test_grants_decide_who_reads_and_writes(api, memory):
    entry = await api.remember(memory, "a", "/x.md", "Keeps bees")
    (change,) = await changes(api, memory)
    principal, agent = await api.principal()
    new = {"actor_id": "a", "path": "/y.md"}
    reads = [("GET", name) for name in (entry["name"], f"{entry['name']}/facts", change["name"])]
    reads += [("GET", f"{memory}/changes"), ("GET", f"{memory}/actors")]
    reads += [("POST", f"{memory}/entries:search", {"actor_id": "a", "query": "bees"})]
    writes = [("POST", f"{memory}/entries", new), ("POST", f"{memory}/entries:put", {"entry": new})]
    writes += [("PATCH", entry["name"], {"description": "x"}), ("POST", f"{change['name']}:revert")]
    writes += [("POST", f"{memory}/actors:erase", {"actor_id": "a"})]
    missing = [("GET", f"{memory}/entries/none"), ("DELETE", f"{memory}/entries/none"), ("GET", f"{memory}/changes/x")]
    assert {await agent.refusal(*call) for call in reads + writes + missing} == {DENIED}

    await api.grant(memory, principal, "READ")
    assert all([await agent(*call) for call in reads])
    assert {await agent.refusal(*call) for call in writes} == {DENIED}

    await api.grant(memory, principal, "WRITE")
    assert [(await agent.send(*call))[0] for call in writes] == [200] * len(writes)
    assert {await agent.refusal(*call) for call in missing} == {MISSING}
    assert await agent.refusal("DELETE", memory) == DENIED


async def test_grants_are_listed_and_revoked(api, memory):
    principal, agent = await api.principal()
    await api.grant(memory, principal, "READ")
    grant = {"principal": principal, "permission": "READ"}
    assert await api.every(f"{memory}/permissions", "memory_store_permissions") == [grant]
    assert await agent("GET", f"{memory}/permissions/self") == grant

    await api("POST", f"{memory}/permissions:revoke", {"principal": principal})
    assert (await agent("GET", f"{memory}/permissions/self"))["permission"] == "PERMISSION_LEVEL_UNSPECIFIED"


async def test_actors_with_entries_are_listed_by_id(api, memory):
    for actor, path in (("b", "/1"), ("a", "/1"), ("a", "/2")):
        await api.remember(memory, actor, path, "x")
    await api("DELETE", (await api.remember(memory, "ab", "/1", "x"))["name"])
    actors = await api.every(f"{memory}/actors", "actors", page_size=1)
    assert [(actor["actor_id"], actor["entry_count"]) for actor in actors] == [("a", "2"), ("b", "1")]


async def test_erasing_removes_one_actor_from_one_store(api, memory):
    other_store = await api.memory_store()
    for store, actor in ((memory, "a"), (memory, "ab"), (other_store, "a")):
        await api.remember(store, actor, "/x.md", "Keeps bees")
    erase = f"{memory}/actors:erase"
    assert await api.refusal("POST", erase, {"actor_id": ""}) == INVALID
    assert [await api("POST", erase, {"actor_id": actor}) for actor in ("a", "a", "%")] == [{}] * 3

    assert await api.entries(memory, "a") == []
    assert [change["actor_id"] for change in await changes(api, memory)] == ["ab"]
    assert await api.memory_text(memory, "ab") == await api.memory_text(other_store, "a") == "Keeps bees"
