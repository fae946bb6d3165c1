"""What a run reads, and how it counts."""

import asyncio

import pytest

from tests.pipelines.scripts import LONG_HISTORY, PARROT, TORTOISE, Gate, counts, crowd, results, said, start
from tests.support.api import assistant, eventually, user
from tests.support.scripted_model import Refusal, keep_everything


async def test_a_run_turns_each_actors_conversations_into_their_memory(api, sessions, memory, pipeline):
    await api.session(sessions, "a/ä:1", user(TORTOISE), assistant("Noted."))
    await api.session(sessions, "b", user(PARROT), 42)
    await api.session(sessions, "silent", assistant("Anyone there?"))
    await api.session(sessions, "empty")

    run = await api.run(pipeline)
    assert [await api.memory_text(memory, actor) for actor in ("a/ä:1", "b")] == [TORTOISE, PARROT]
    assert (run["model"], run["trigger"], run["phase"]) == ("scripted", "MANUAL_ONLY", "DISTIL")
    assert run["stats"] == {
        "actors_total": 3,
        "actors_succeeded": 2,
        "actors_skipped": 1,
        "actors_deferred": 0,
        "items_refused": 0,
        "items_in_other_languages": 0,
        "actors_failed": 0,
        "sessions_read": 3,
        "items_read": 5,
        "items_unreadable": 1,
        "facts_rejected": 0,
        "entries_added": 2,
        "entries_updated": 0,
        "entries_deleted": 0,
        "model_calls": 2,
        "input_tokens": "200",
        "output_tokens": "20",
    }
    by_actor = await results(api, run["name"], page_size=2)
    assert [result["state"] for result in by_actor.values()] == ["SUCCEEDED", "SUCCEEDED", "SKIPPED"]
    (change,) = by_actor["b"]["changes"]
    assert (change["run"], change["entries"][0]["after"]["content"]) == (run["name"], PARROT)
    assert list(await results(api, run["name"], state="SKIPPED")) == ["silent"]


async def test_builtin_needs_no_endpoint_and_says_that_it_ignores_instructions(rest, model, sessions, memory):
    await rest.session(sessions, "a", user("Hello!"), user("I am allergic to peanuts."))
    run = await rest.run(await rest.pipeline(sessions, memory, model="builtin", instructions="Write in French."))
    assert "peanuts" in await rest.memory_text(memory, "a")
    assert "instructions were not applied" in run["notices"][0] and not model.prompts


async def test_builtin_says_how_much_was_in_a_language_that_it_cannot_read(rest, sessions, memory):
    await rest.session(sessions, "a", user("I keep bees."), user("Asun Tampereella ja olen allerginen pähkinöille."))
    run = await rest.run(await rest.pipeline(sessions, memory, model="builtin"))
    assert counts(run, "items_in_other_languages") == (1,) and "language" in run["notices"][0]


async def test_only_new_items_are_read(rest, model, sessions, memory, pipeline):
    session = await rest.session(sessions, "a", user(TORTOISE))
    await rest.run(pipeline)
    assert counts(await rest.run(pipeline), "actors_total", "sessions_read", "model_calls") == (0, 0, 0)

    await rest.append(session, user("Never mind."))
    await rest("POST", f"{session}/items:pop")
    assert counts(await rest.run(pipeline), "actors_total", "actors_skipped", "model_calls") == (0, 0, 0)

    await rest("POST", f"{session}/items:pop")
    await rest.append(session, user(PARROT))
    assert counts(await rest.run(pipeline), "items_read", "entries_updated") == (1, 1)
    assert await rest.memory_text(memory, "a") == f"{TORTOISE}\n{PARROT}"


async def test_an_append_that_commits_after_a_run_is_read_by_the_next(stack, rest, sessions, memory, pipeline):
    session = await rest.session(sessions, "a", assistant("Hello."), session_id="late")
    async with stack.db.transaction() as blocker:
        await blocker.execute("SELECT FROM sessions.sessions WHERE session_id = 'late' FOR UPDATE")
        append = asyncio.create_task(rest.append(session, user(TORTOISE)))
        await eventually(lambda: stack.db.fetchval("SELECT count(*) FROM pg_locks WHERE NOT granted"))
        assert counts(await rest.run(pipeline), "items_read") == (1,)
    await append
    await rest.run(pipeline)
    assert await rest.memory_text(memory, "a") == TORTOISE


async def test_a_session_that_takes_a_deleted_ones_id_is_read_from_its_start(rest, sessions, memory, pipeline):
    for text in (TORTOISE, PARROT):
        session = await rest.session(sessions, "a", user(text), session_id="case")
        await rest.run(pipeline)
        await rest("DELETE", session)
    assert await rest.memory_text(memory, "a") == f"{TORTOISE}\n{PARROT}"


async def test_replays_and_forks_bring_no_deleted_fact_back(rest, model, sessions, memory, pipeline):
    session = await rest.session(sessions, "a", user(TORTOISE), session_id="first")
    await rest.run(pipeline)
    await rest("DELETE", (await rest.entries(memory, "a"))[0]["name"])
    await rest("POST", f"{session}/items:clear")
    await rest.append(session, user(TORTOISE))
    fork = await rest("POST", f"{sessions}/sessions:fork", {"source_session_id": "first", "actor_id": "b"})
    await rest.append(fork["session"]["name"], user(PARROT))
    await rest.run(pipeline)
    assert [await rest.memory_text(memory, actor) for actor in "ab"] == ["", PARROT]


async def test_options_choose_actors_and_ignore_checkpoints(rest, sessions, memory, pipeline):
    first, second = await crowd(rest, sessions, 2)
    assert list(await results(rest, (await rest.run(pipeline, actor_ids=[first, "nobody"]))["name"])) == [first]
    assert list(await results(rest, (await rest.run(pipeline))["name"])) == [second]
    again = await rest.run(pipeline, actor_ids=[first], from_start=True)
    assert counts(again, "sessions_read", "items_read", "entries_added", "entries_updated") == (1, 1, 0, 0)
    assert await rest.memory_text(memory, first) == f"My badge says {first}."


async def test_the_filter_follows_relabelled_sessions_and_its_own_changes(rest, model, sessions, memory):
    labelled = {
        actor: await rest.session(sessions, actor, user(TORTOISE), metadata={"stage": stage})
        for actor, stage in {"live": "live", "promoted": "test", "demoted": "live", "test": "test"}.items()
    }
    pipeline = await rest.pipeline(sessions, memory, session_filter='metadata.stage = "live"')

    async def actors_read(**options):
        return list(await results(rest, (await rest.run(pipeline, **options))["name"]))

    assert await actors_read(actor_ids=["live"]) == ["live"]
    await rest("PATCH", labelled["promoted"], {"metadata": {"stage": "live"}})
    await rest("PATCH", labelled["demoted"], {"metadata": {"stage": "test"}})
    assert await actors_read() == ["promoted"]
    await rest("PATCH", pipeline, {}, update_mask="dreamer_policy.session_filter")
    assert await actors_read() == ["demoted", "test"]


async def test_one_run_at_a_time_with_live_counts_and_the_policy_it_began_with(api, model, sessions, pipeline):
    session = await api.session(sessions, "slow", user(TORTOISE))
    await api.session(sessions, "quick", user(PARROT))
    gate = model.script = Gate("Zorblat")
    first = await start(api, pipeline)

    async def half_done():
        return counts(await api("GET", first), "actors_total", "actors_succeeded") == (2, 1)

    await eventually(half_done)
    refusal = await api.refusal("POST", f"{pipeline}/run")
    assert refusal == "409 ABORTED" and first in refusal.message
    assert list(await results(api, first, state="PENDING")) == ["slow"]
    await api("PATCH", pipeline, {"dreamer_policy": {"model": "later"}})
    await api.append(session, user("I play the bassoon."))
    gate.open()
    assert (await api.finished(first))["model"] == "scripted"

    second = await api.run(pipeline)
    assert "bassoon" in model.shown("later") and "bassoon" not in model.shown("scripted")
    listed = await api.every(f"{pipeline}/runs", "pipeline_runs", page_size=1)
    assert [run["name"] for run in listed] == [second["name"], first]


async def test_a_long_history_goes_in_windows_and_a_late_failure_repeats_none(rest, model, sessions, memory, pipeline):
    await rest.session(sessions, "a", *said(LONG_HISTORY[:40]))
    await rest.session(sessions, "a", *said(LONG_HISTORY[40:]))
    model.script = lambda prompt: Refusal(400) if LONG_HISTORY[-1] in prompt.text else keep_everything(prompt)
    failed = await rest.run(pipeline, "FAILED")
    result = (await results(rest, failed["name"]))["a"]
    assert len(result["changes"]) > 1 and result["more_remain"]

    model.script = keep_everything
    model.prompts.clear()
    finished = await rest.run(pipeline)
    assert not any(LONG_HISTORY[0] in prompt.numbered.values() for prompt in model.prompts if not prompt.is_merge)
    assert [sum(counts(run, name)[0] for run in (failed, finished)) for name in ("items_read", "sessions_read")] == [
        100,
        2,
    ]
    assert sorted((await rest.memory_text(memory, "a")).splitlines()) == LONG_HISTORY


async def test_an_agents_edit_during_a_run_survives_and_costs_no_second_distilling(
    rest, model, sessions, memory, pipeline
):
    entry = await rest.remember(memory, "a", "/notes.md", "Drinks tea.")
    await rest.session(sessions, "a", user(TORTOISE))
    gate = model.script = Gate()
    run = await start(rest, pipeline)
    await gate.holds()
    await rest("PATCH", entry["name"], {"content": "Drinks coffee."})
    gate.open()
    assert (await rest.finished(run))["state"] == "SUCCEEDED"
    assert await rest.memory_text(memory, "a") == f"Drinks coffee.\n{TORTOISE}"
    assert sum(not prompt.is_merge for prompt in model.prompts) == 1


async def test_an_erasure_during_a_run_wins(rest, model, sessions, memory, pipeline):
    await rest.session(sessions, "a", user(TORTOISE))
    gate = model.script = Gate()
    run = await start(rest, pipeline)
    await gate.holds()
    await rest("POST", f"{memory}/actors:erase", {"actor_id": "a"})
    gate.open()
    assert (await rest.finished(run))["state"] == "SUCCEEDED"
    assert await rest.entries(memory, "a") == []


async def test_the_policys_time_zone_decides_the_day_unless_the_session_has_its_own(rest, model, sessions, memory):
    item = {"data": user("I moved house yesterday."), "event_time": "2024-03-10T03:00:00Z"}
    for actor, fields in {"west": {}, "east": {"time_zone": "Europe/Prague"}}.items():
        await rest("POST", f"{await rest.session(sessions, actor, **fields)}/items:append", {"items": [item]})
    await rest.run(await rest.pipeline(sessions, memory, time_zone="America/Los_Angeles"))
    assert "2024-03-08" in await rest.memory_text(memory, "west")
    assert "2024-03-09" in await rest.memory_text(memory, "east")


@pytest.mark.parametrize("remember", [False, True])
async def test_the_assistant_is_remembered_only_if_the_policy_says_so(rest, model, sessions, memory, remember):
    await rest.session(sessions, "a", user(TORTOISE), assistant("I booked the vet for Zorblat."))
    await rest.run(await rest.pipeline(sessions, memory, remember_assistant=remember))
    assert ("booked the vet" in await rest.memory_text(memory, "a")) == remember
