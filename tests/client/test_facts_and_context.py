from datetime import UTC, datetime, timedelta, timezone

import pytest

from afterturn import NewItem, errors
from tests.support.api import assistant, user
from tests.support.client_fixtures import indexed, listed

MARCH = datetime(2024, 3, 10, tzinfo=timezone(timedelta(hours=2)))


async def test_a_fact_from_creation_to_deletion(client, memory):
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    fact = await client.create_fact(memory, "Keeps bees", actor_id="a", expire_time=tomorrow)
    assert (await client.get_fact(fact.name), fact.path, fact.expire_time) == (fact, "/notes.md", tomorrow)
    assert (await client.search(memory, "bees", actor_id="a"))[0].fact_name == fact.name
    assert await listed(client.list_actor_facts(memory, actor_id="a", as_of=MARCH)) == []

    updated = await client.update_fact(fact.name, text="Keeps ants", never_expire=True, etag=fact.etag)
    assert (updated.name, updated.text, updated.expire_time) == (fact.name, "Keeps ants", None)
    with pytest.raises(errors.Aborted):
        await client.delete_fact(fact.name, etag=fact.etag)
    await client.delete_fact(fact.name)
    (change,) = await listed(client.list_changes(memory, limit=1))
    assert [(one.fact, one.action) for one in (await client.get_change(change.name)).facts] == [(fact.name, "DELETED")]


async def test_a_time_without_a_zone_is_not_guessed(client, memory):
    with pytest.raises(errors.InvalidArgument, match="as_of needs a time zone"):
        client.list_actor_facts(memory, actor_id="a", as_of=MARCH.replace(tzinfo=None))


async def test_context_and_search_over_conversations(client, sessions, memory):
    await client.create_session(sessions, "s", actor_id="a")
    said = [user("Where is my refund?"), assistant("I will send your refund on Friday.")]
    await client.append(sessions, "s", [NewItem(message, event_time=MARCH) for message in said])
    with pytest.raises(errors.FailedPrecondition):
        await client.search_conversations(sessions, "refund", actor_id="a")
    await client.update_session_store(sessions, searchable=True)
    await indexed(client, sessions, "a")

    (found,) = (await client.search_conversations(sessions, "refund", actor_id="a", role="assistant")).results
    assert (found.text, found.event_time) == (said[1]["content"], MARCH)
    assert not (await client.search_conversations(sessions, "refund", actor_id="a", end_time=MARCH)).results
    fact = await client.create_fact(memory, "Refunds go to the company account", actor_id="team")
    stores = {"memory_store": memory, "session_store": sessions}
    context = await client.context("my refund", actor_id="a", shared_actor_ids=["team"], **stores)
    assert {(piece.fact, piece.role) for piece in context.pieces} == {(fact.name, ""), ("", "user"), ("", "assistant")}
    assert (await client.context("my refund", actor_id="a", session_id="s", **stores)).text == ""


async def test_an_actor_is_distilled_now_under_the_new_settings(client, sessions, memory):
    settings = {"time_zone": "Asia/Tokyo", "min_new_items": 3, "remember_assistant": True}
    pipeline = await client.create_pipeline(sessions, memory, quiet_period=timedelta(minutes=1), **settings)
    policy = pipeline.dreamer_policy
    assert ({name: getattr(policy, name) for name in settings}, policy.quiet_period) == (settings, "60s")
    policy = (
        await client.update_pipeline(pipeline.name, quiet_period=timedelta(0), remember_assistant=False)
    ).dreamer_policy
    assert (policy.quiet_period, policy.remember_assistant, policy.min_new_items) == ("", False, 3)

    await client.create_session(sessions, "s", actor_id="a")
    await client.append(sessions, "s", [user("I am allergic to peanuts.")])
    run = await client.wait_for_run((await client.distil(pipeline.name, actor_id="a")).name)
    assert (run.outcome, run.actor_id, run.stats.entries_added) == ("SUCCEEDED", "a", 1)
