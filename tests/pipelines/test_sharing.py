"""The allowance of model calls, the token cap, and turns between runs."""

import asyncio

from tests.pipelines.scripts import LONG_HISTORY, PLACES, TORTOISE, Gate, counts, crowd, results, said, start
from tests.support.api import eventually, user


async def test_a_huge_run_does_not_starve_a_small_one(stack, rest, model, sessions, pipeline):
    await crowd(rest, sessions, 40)
    small_store = await rest.session_store()
    await rest.session(small_store, "a", user(TORTOISE))
    small_pipeline = await rest.pipeline(small_store, await rest.memory_store())
    gate = model.script = Gate()
    huge = await start(rest, pipeline)
    await gate.holds(PLACES)
    small = await start(rest, small_pipeline)
    await eventually(lambda: stack.db.fetchval("SELECT 1 FROM pipelines.pgqueuer WHERE dedupe_key LIKE '%/a'"))
    gate.open()
    await asyncio.gather(rest.finished(huge), rest.finished(small))
    turn = next(index for index, prompt in enumerate(model.prompts) if "Zorblat" in prompt.text)
    assert turn < 5 * PLACES and gate.most_held == PLACES


async def test_a_run_without_a_model_passes_those_that_wait_for_one(rest, model, sessions, memory, pipeline):
    await rest.session(sessions, "done", user(TORTOISE))
    other_memory = await rest.memory_store()
    done = (await rest.run(await rest.pipeline(sessions, other_memory)))["name"]
    await crowd(rest, sessions, PLACES)
    gate = model.script = Gate()
    waiting = await start(rest, pipeline)
    await gate.holds(PLACES)
    await rest("POST", f"{done}:revert")
    await rest.finished(done)
    assert await rest.entries(other_memory, "done") == []
    await rest("POST", f"{waiting}:cancel")


async def test_past_the_token_cap_actors_wait_for_the_next_run(rest, model, sessions, memory):
    actors = await crowd(rest, sessions, 5)
    pipeline = await rest.pipeline(sessions, memory, max_tokens_per_run=300)
    capped = await rest.run(pipeline)
    assert counts(capped, "actors_succeeded", "actors_skipped", "model_calls") == (3, 2, 3)
    assert "max_tokens_per_run" in capped["notices"][0]
    assert list(await results(rest, capped["name"], state="DEFERRED")) == actors[3:]
    rest_of_them = await rest.run(pipeline)
    assert counts(rest_of_them, "actors_succeeded") == (2,) and "notices" not in rest_of_them


async def test_the_token_cap_also_stops_one_long_history(rest, model, sessions, memory):
    await rest.session(sessions, "a", *said(LONG_HISTORY))
    pipeline = await rest.pipeline(sessions, memory, max_tokens_per_run=1)
    result = (await results(rest, (await rest.run(pipeline))["name"]))["a"]
    assert (result["state"], result["more_remain"], len(result["changes"])) == ("DEFERRED", True, 1)
