"""Every route, through the client."""

from datetime import UTC, datetime, timedelta

import msgspec
import pytest

from afterturn import Client, NewItem, errors
from afterturn.client import session_filter
from tests.support.api import unique
from tests.support.client_fixtures import distil, listed, memory_of

EMAIL = {"role": "user", "content": "I always prefer email over phone calls."}


@pytest.mark.parametrize("kind", ["session", "memory"])
async def test_stores_by_id_or_name(client, kind):
    create, get, update, delete = (
        getattr(client, f"{verb}_{kind}_store") for verb in ("create", "get", "update", "delete")
    )
    store_id = unique("id")
    store = await create(store_id, description="first", metadata={"team": "a"})
    assert await get(store_id) == await get(store.name) == store
    changed = await update(store_id, description="")
    assert (changed.description, changed.metadata) == ("", {"team": "a"})
    assert changed in await listed(getattr(client, f"list_{kind}_stores")())
    with pytest.raises(errors.AlreadyExists):
        await create(store.name)
    await delete(store.name)
    with pytest.raises(errors.NotFound, match=store_id):
        await get(store_id)


@pytest.mark.parametrize("session_id", ["tenant:user", "a:fork", "zákazník 1", "100%25", "a+b&c=d"])
async def test_odd_ids_and_labels(client, sessions, session_id):
    actor, labels = 'say "hi" AND \\ é', {"my app": 'a "b" \\'}
    session = await client.create_session(sessions, session_id, actor_id=actor, metadata=labels)
    await client.create_session(sessions, actor_id=actor)
    assert await client.get_session(sessions, session_id) == session
    assert await listed(client.list_sessions(sessions, actor_id=actor, metadata=labels)) == [session]


async def test_a_sessions_life(client, sessions):
    store, then = sessions, datetime(2024, 3, 10, tzinfo=UTC)
    await client.create_session(store, "s", actor_id="a")
    appended = await client.append(store, "s", [1, NewItem(2, "k", then), NewItem(3, "k"), None])
    assert len(appended.items) == 3
    with pytest.raises(errors.Aborted):
        await client.append(store, "s", [4], expected_revision=appended.revision - 1)
    fork = await client.fork_session(store, "s", actor_id="b", up_to_item_id=appended.items[1].item_id)
    copies = await listed(client.list_items(store, fork.session_id))
    assert [(item.data, item.event_time) for item in copies] == [(1, None), (2, then)]
    assert (await client.pop(store, "s")).data is None
    await client.clear(store, "s")
    assert await client.pop(store, "s") is None
    assert (await client.update_session(store, "s", metadata={"k": "v"})).metadata == {"k": "v"}

    await client.create_session(store, "child", actor_id="a", parent_session_id="s")
    with pytest.raises(errors.FailedPrecondition):
        await client.delete_session(store, "s")
    await client.delete_session(store, "s", force=True)
    assert [(actor.actor_id, actor.item_count) async for actor in client.list_session_actors(store)] == [("b", 2)]
    await client.erase_sessions(store, "b")
    assert await listed(client.list_sessions(store)) == []


async def test_lists_page_by_themselves(client, sessions):
    await client.create_session(sessions, "s", actor_id="a")
    await client.append(sessions, "s", range(2500))
    assert [item.data async for item in client.list_items(sessions, "s")] == list(range(2500))
    assert [item.data for item in await client.last_items(sessions, "s", 1200)] == list(range(1300, 2500))
    newest = client.list_items(sessions, "s", newest_first=True, limit=3)
    assert [item.data async for item in newest] == [2499, 2498, 2497]
    assert await client.last_items(sessions, "s", 0) == []


async def test_items_come_back_exactly(client, sessions):
    values = [{"b": 1, "a": 1.0}, 10**30, "\0", "half \ud83d, whole 😀, text \\ud83d", False, "", []]
    text = b'{"n": 1e999, "s":"\\uDC00"}'
    await client.create_session(sessions, "s", actor_id="a")
    await client.append(sessions, "s", [*values, msgspec.Raw(text)])
    *items, last = await listed(client.list_items(sessions, "s"))
    assert repr([item.data for item in items]) == repr(values)
    assert bytes(last.raw) == bytes((await client.pop(sessions, "s")).raw) == text


async def test_entries_and_their_history(client, memory):
    store = memory
    entry = await client.create_entry(store, "/pets.md", "Keeps bees", actor_id="a", entry_id="pets", pinned=True)
    longer = await client.put_entry(store, "/pets.md", "Has a cat", actor_id="a", append=True)
    assert (longer.content, longer.pinned) == ("Keeps bees\nHas a cat", True)
    with pytest.raises(errors.Aborted):
        await client.update_entry(entry.name, content="stale", etag=entry.etag)
    with pytest.raises(errors.Aborted):
        await client.delete_entry(entry.name, etag=entry.etag)
    assert not (await client.update_entry(entry.name, pinned=False)).pinned
    (result,) = await client.search(store, "cat", actor_id="a")
    assert (result.entry, result.fact) == (await client.get_entry(entry.name), "Has a cat")
    assert [bare.content async for bare in client.list_entries(store, actor_id="a", with_content=False)] == [""]

    await client.delete_entry(entry.name)
    (deletion,) = await listed(client.list_changes(store, entry_id="pets", limit=1))
    assert (await client.get_change(deletion.name)).entries[0].before.content == longer.content
    assert (await client.revert_change(deletion.name)).reverts == deletion.name
    assert [(actor.actor_id, actor.entry_count) async for actor in client.list_memory_actors(store)] == [("a", 1)]
    await client.erase_memory(store, "a")
    assert await memory_of(client, store, "a") == {}


async def test_pipelines_and_runs(client, sessions, memory):
    session = await client.create_session(sessions, "s", actor_id="a", metadata={"stage": "live"})
    await client.append(sessions, "s", [EMAIL])
    assert "email" in (await client.extract(sessions, "s", memory, dry_run=True)).entries[0].content
    live = session_filter(metadata={"stage": "live"})
    pipeline = await client.create_pipeline(sessions, memory, instructions="Be brief.", session_filter=live)
    pipeline = await client.update_pipeline(pipeline.name, instructions="", max_tokens_per_run=10**10)
    policy = pipeline.dreamer_policy
    assert (policy.instructions, policy.session_filter, policy.max_tokens_per_run) == ("", live, 10**10)
    assert await client.get_pipeline(pipeline.name.partition("/")[2]) == pipeline
    assert pipeline in await listed(client.list_pipelines())

    preview = await client.wait_for_run((await client.run_pipeline(pipeline.name, dry_run=True)).name)
    (result,) = await listed(client.list_actor_results(preview.name))
    assert "email" in result.changes[0].entries[0].after.content
    await client.wait_for_run((await client.apply_run(preview.name)).name)
    (entry,) = await listed(client.list_entries(memory, actor_id="a"))
    (fact,) = await listed(client.list_facts(entry.name))
    assert fact.sources[0].session == session.name
    await client.wait_for_run((await client.revert_run(preview.name)).name)
    assert await memory_of(client, memory, "a") == {}

    idle = await distil(client, pipeline)
    assert [run.name async for run in client.list_runs(pipeline.name)] == [idle.name, preview.name]
    with pytest.raises(errors.NotFound, match="runs/999999"):
        await client.cancel_run(f"{pipeline.name}/runs/999999")
    await client.delete_pipeline(pipeline.name)
    assert pipeline not in await listed(client.list_pipelines())


async def test_principals_tokens_and_grants(client, sessions, memory):
    principal = await client.create_principal(unique("id"), principal_type="USER")
    token = await client.create_token(principal.name, ttl=timedelta(hours=1))
    assert token.token not in repr(token)
    assert await client.get_principal(principal.name) == principal
    assert principal in await listed(client.list_principals())
    async with Client(client.url, token=token.token) as holder:
        short_lived = await holder.exchange_token()
    async with Client(client.url, token=short_lived.token) as agent:
        assert (await agent.get_caller()).name == principal.name
        with pytest.raises(errors.PermissionDenied):
            await agent.create_session(sessions, actor_id="a")
        for store in (sessions, memory):
            await client.grant(store, principal.name, "WRITE")
            assert (await agent.get_own_grant(store)).permission == "WRITE"
            assert [grant.principal.name async for grant in client.list_grants(store)] == [principal.name]
            await client.revoke(store, principal.name)
            assert await listed(client.list_grants(store)) == []
    await client.delete_token(token.name)
    assert await listed(client.list_tokens(principal.name)) == []
    await client.delete_principal(principal.name)
    assert principal not in await listed(client.list_principals())


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda client: client.delete_entry("memory-stores/notes"), "entries/ID"),
        (lambda client: client.delete_session("chats", ""), "not an id"),
        (lambda client: client.delete_session("chats", ".."), "not an id"),
        (lambda client: client.delete_session_store("memory-stores/notes"), "session-stores/ID"),
        (lambda client: client.grant("notes", "agent", "READ"), "either kind"),
        (lambda client: client.append("chats", "s", EMAIL), "is a list"),
        (lambda client: client.append("chats", "s", [float("nan")]), "not a JSON value"),
        (lambda client: client.append("chats", "s", [object()]), "not a JSON value"),
        (lambda client: client.append("chats", "s", [NewItem(1, None, datetime.min)]), "time zone"),  # noqa: DTZ901
        (lambda client: client.search("notes", "\ud83d", actor_id="a"), "surrogate"),
        (lambda client: client.update_entry("memory-stores/notes/entries/e"), "nothing to update"),
        (lambda client: client.run_pipeline("p", actor_ids=[]), "actor_ids is empty"),
    ],
)
async def test_mistakes_are_refused_before_anything_is_sent(relay, relayed_client, call, cause):
    with pytest.raises(errors.InvalidArgument, match=cause):
        await call(relayed_client)
    assert relay.requests == 0
