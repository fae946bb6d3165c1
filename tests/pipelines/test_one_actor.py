"""DistilActor: "this conversation is over, distil it now"."""

import asyncio

from tests.pipelines.scripts import PARROT, TORTOISE, Gate, counts, crowd, start
from tests.support.api import user
from tests.support.scripted_model import Refusal


async def distil(api, pipeline, actor):
    return (await api("POST", f"{pipeline}:distil", {"actor_id": actor}))["name"]


async def test_many_actors_ask_at_once_and_each_gets_its_own_run(rest, model, sessions, memory, pipeline):
    *askers, silent = await crowd(rest, sessions, 13)
    names = await asyncio.gather(*(distil(rest, pipeline, actor) for actor in askers))
    for actor, name in zip(askers, names, strict=True):
        run = await rest.finished(name)
        assert (run["outcome"], run["actor_id"], *counts(run, "actors_total")) == ("SUCCEEDED", actor, 1)
        assert await rest.memory_text(memory, actor) == f"My badge says {actor}."
    assert silent not in model.shown() and len(model.prompts) == len(askers)


async def test_it_neither_waits_for_a_whole_run_nor_stands_in_the_way_of_one(rest, model, sessions, memory, pipeline):
    await rest.session(sessions, "slow", user(TORTOISE))
    gate = model.script = Gate("Zorblat")
    held = await distil(rest, pipeline, "slow")
    await gate.holds()
    whole = await start(rest, pipeline)
    await gate.holds(2)
    await rest.session(sessions, "quick", user(PARROT))
    assert (await rest.finished(await distil(rest, pipeline, "quick")))["state"] == "SUCCEEDED"
    assert await rest.memory_text(memory, "quick") == PARROT
    assert await rest.refusal("POST", f"{held}:revert", {}) == "409 ABORTED"
    gate.open()
    assert [(await rest.finished(run))["state"] for run in (held, whole)] == ["SUCCEEDED"] * 2
    assert await rest.memory_text(memory, "slow") == TORTOISE


async def test_calls_during_an_actors_run_share_the_next_which_reads_only_what_is_new(rest, model, sessions, pipeline):
    session = await rest.session(sessions, "a", user(TORTOISE))
    gate = model.script = Gate()
    first = await distil(rest, pipeline, "a")
    await gate.holds()
    second = await distil(rest, pipeline, "a")
    await rest.append(session, user(PARROT))
    assert await distil(rest, pipeline, "a") == second != first
    gate.open()
    assert [counts(await rest.finished(run), "items_read") for run in (first, second)] == [(1,), (1,)]
    assert [list(prompt.numbered.values()) for prompt in model.prompts if not prompt.is_merge] == [[TORTOISE], [PARROT]]


async def test_it_can_find_nothing_new_fail_or_be_reverted(rest, model, sessions, memory, pipeline):
    assert counts(await rest.finished(await distil(rest, pipeline, "nobody")), "actors_total") == (0,)
    session = await rest.session(sessions, "a", user(TORTOISE))
    run = (await rest.finished(await distil(rest, pipeline, "a")))["name"]
    await rest("POST", f"{run}:revert", {})
    assert (await rest.finished(run))["state"] == "SUCCEEDED" and await rest.entries(memory, "a") == []
    await rest.append(session, user(PARROT))
    model.script = lambda prompt: Refusal(400)
    assert (await rest.finished(await distil(rest, pipeline, "a")))["error"].startswith("1 actor failed. a: ")
    assert await rest.refusal("POST", f"{pipeline}:distil", {}) == "400 INVALID_PARAMETER_VALUE"


async def test_it_is_done_though_its_jobs_were_lost(stack, rest, model, sessions, memory, pipeline):
    await rest.session(sessions, "a", user(TORTOISE))
    gate = model.script = Gate()
    run = await distil(rest, pipeline, "a")
    await gate.holds()
    await stack.db.execute("DELETE FROM pipelines.pgqueuer")
    await gate.holds(2)
    gate.open()
    assert (await rest.finished(run))["state"] == "SUCCEEDED" and await rest.memory_text(memory, "a") == TORTOISE
