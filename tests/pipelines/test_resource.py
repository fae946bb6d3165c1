"""Creating, changing and deleting pipelines, and who may."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from tests.pipelines.scripts import TORTOISE, Gate, start
from tests.support.api import DENIED, INVALID, MISSING, eventually, user


async def test_stores_are_given_by_id_or_name_and_pair_once(api, sessions, memory):
    ids = [store.split("/")[1] for store in (sessions, memory)]
    created = await api("POST", "memory-pipelines", {"session_store": ids[0], "memory_store": ids[1]})
    assert (created["session_store"], created["memory_store"]) == (sessions, memory)
    assert created["display_name"] == f"{ids[0]} to {ids[1]}"
    assert created["dreamer_policy"] == {"trigger": "MANUAL_ONLY"} and "next_run_time" not in created
    assert await api("GET", created["name"]) == created

    same = {"session_store": sessions, "memory_store": memory}
    assert await api.refusal("POST", "memory-pipelines", same) == "409 ALREADY_EXISTS"
    assert await api.refusal("POST", "memory-pipelines", same | {"memory_store": "missing"}) == MISSING
    assert await api.refusal("POST", "memory-pipelines", same | {"memory_store": sessions}) == INVALID
    await api("DELETE", created["name"])
    assert await api.refusal("GET", created["name"]) == MISSING
    assert await api.pipeline(sessions, memory) != created["name"]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("schedule", "often"),
        ("schedule", "* * * * * *"),
        ("schedule", "61 * * * *"),
        ("schedule", "0 0 30 2 *"),
        ("schedule", "*/0 * * * *"),
        ("session_filter", "stage is live"),
        ("max_tokens_per_run", -1),
        ("instructions", "x" * 10_001),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_a_policy_that_no_run_could_follow_is_refused(rest, sessions, memory, field, value):
    body = {"session_store": sessions, "memory_store": memory, "dreamer_policy": {field: value}}
    created = await rest.refusal("POST", "memory-pipelines", body)
    updated = await rest.refusal("PATCH", await rest.pipeline(sessions, memory), body)
    assert created == updated == INVALID
    assert f"dreamer_policy.{field}" in created.message


async def test_an_update_changes_what_its_mask_names(api, sessions, memory):
    name = await api.pipeline(sessions, memory, model="m", instructions="old", max_tokens_per_run=5)

    async def patch(mask, **policy):
        return (await api("PATCH", name, {"dreamer_policy": policy}, update_mask=mask))["dreamer_policy"]

    policy = await patch("dreamer_policy.instructions", instructions="new", model="not in the mask")
    assert policy == {"model": "m", "instructions": "new", "trigger": "MANUAL_ONLY", "max_tokens_per_run": "5"}
    assert "model" not in await patch("dreamerPolicy.model")
    assert await patch("dreamer_policy", model="whole") == {"model": "whole", "trigger": "MANUAL_ONLY"}
    assert await api.refusal("PATCH", name, {}, update_mask="session_store") == INVALID


async def test_a_stale_etag_is_refused_and_updates_without_one_all_land(rest, pipeline):
    etag = (await rest("GET", pipeline))["etag"]
    bodies = [{"display_name": "Label"}, {"dreamer_policy": {"model": "m"}}, {"dreamer_policy": {"instructions": "i"}}]
    await asyncio.gather(*(rest("PATCH", pipeline, body) for body in bodies))
    updated = await rest("GET", pipeline)
    assert updated["display_name"] == "Label"
    assert updated["dreamer_policy"] == {"model": "m", "instructions": "i", "trigger": "MANUAL_ONLY"}
    assert await rest.refusal("PATCH", pipeline, {"display_name": "Late", "etag": etag}) == "409 ABORTED"


async def test_next_run_time_follows_the_schedule_and_nothing_else(rest, pipeline):
    async def next_time(**policy):
        time = (await rest("PATCH", pipeline, {"dreamer_policy": policy})).get("next_run_time")
        return time and datetime.fromisoformat(time)

    daily = await next_time(trigger="SCHEDULED")
    assert abs(daily - datetime.now(UTC) - timedelta(days=1)) < timedelta(minutes=5)
    assert await next_time(instructions="Unrelated.") == daily
    leap_day = await next_time(schedule="30 2 29 2 *")
    assert (leap_day.month, leap_day.day, leap_day.hour, leap_day.minute) == (2, 29, 2, 30)
    assert await next_time(trigger="MANUAL_ONLY") is None


async def test_only_the_creator_or_an_admin_sees_a_pipeline(api, sessions):
    principal, owner = await api.principal()
    _, stranger = await api.principal()
    memories = [await owner.memory_store() for _ in range(3)]
    body = {"session_store": sessions, "memory_store": memories[0]}
    assert await owner.refusal("POST", "memory-pipelines", body) == DENIED
    await api.grant(sessions, principal, "READ")
    created = [await owner.pipeline(sessions, memory) for memory in memories]

    async def listed(caller):
        return [each["name"] for each in await caller.every("memory-pipelines", "memory_pipelines", page_size=2)]

    assert await listed(owner) == created and await listed(stranger) == []
    assert set(created) <= set(await listed(api))
    calls = [("GET", ""), ("DELETE", ""), ("POST", "/run"), ("GET", "/runs/1"), ("POST", "/runs/1:revert")]
    assert {await stranger.refusal(verb, created[0] + path) for verb, path in calls} == {DENIED}


async def test_a_run_is_found_only_under_its_own_pipeline(api, sessions, pipeline):
    run_id = (await api.run(pipeline))["name"].rpartition("/")[2]
    other = await api.pipeline(sessions, await api.memory_store())
    names = [f"{other}/runs/{run_id}", f"{pipeline}/runs/first", f"{pipeline}/runs/{'9' * 30}"]
    assert {await api.refusal("GET", name) for name in names} == {MISSING}


async def test_deleting_lets_the_current_run_finish(rest, model, sessions, memory, pipeline):
    await rest.session(sessions, "a", user(TORTOISE))
    gate = model.script = Gate()
    await start(rest, pipeline)
    await gate.holds()
    await rest("DELETE", pipeline)
    assert await rest.refusal("POST", f"{pipeline}/run") == MISSING
    gate.open()
    assert await eventually(lambda: rest.memory_text(memory, "a")) == TORTOISE
