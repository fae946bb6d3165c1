"""Runs whose provider will not take a whole window."""

import random

import pytest
from aiohttp import web

from tests.pipelines.scripts import LONG_HISTORY, PARROT, TORTOISE, counts, results, said
from tests.support.api import assistant, user
from tests.support.scripted_model import Refusal, keep_everything

FLAGGED = "I collect forbidden stamps."


def moderated(prompt):
    return Refusal(400, code="content_filter") if "forbidden" in prompt.text else keep_everything(prompt)


async def facts(rest, memory, actor="a"):
    return sorted((await rest.memory_text(memory, actor)).splitlines())


async def test_a_moderated_item_is_set_aside_until_a_run_from_the_start(rest, model, sessions, memory, pipeline):
    model.script = moderated
    session = await rest.session(sessions, "a", *said([TORTOISE, f"Hello. {FLAGGED}", PARROT]))
    await rest.session(sessions, "b", user(PARROT))
    run = await rest.run(pipeline)
    assert counts(run, "actors_succeeded", "items_refused") == (2, 1) and "1 item" in run["notices"][0]
    (result,) = (await results(rest, run["name"], with_rejections="true")).values()
    (refused,) = result["refused_items"]
    items = await rest.every(f"{session}/items", "session_items", order_by="create_time asc")
    assert (refused["session"], refused["item_id"]) == (session, items[1]["item_id"])
    assert "content_filter" in refused["reason"] and await facts(rest, memory) == [PARROT, TORTOISE]

    await rest.append(session, user("I row on Sundays."))
    assert counts(await rest.run(pipeline), "items_read", "items_refused") == (1, 0)
    model.script = keep_everything
    await rest.run(pipeline, from_start=True)
    assert {FLAGGED, "I row on Sundays."} < set(await facts(rest, memory))


@pytest.mark.parametrize("seed", range(3))
async def test_exactly_the_users_flagged_items_are_lost(rest, model, sessions, memory, pipeline, seed):
    model.script, chance = moderated, random.Random(seed)
    texts = [text + " It is forbidden." * (chance.random() < 0.15) for text in LONG_HISTORY[:30]]
    replies = [assistant(chance.choice(["Noted.", "Noted.", "That is forbidden."])) for _ in texts]
    await rest.session(sessions, "a", *(item for pair in zip(said(texts), replies, strict=True) for item in pair))
    run = await rest.run(pipeline)
    kept = [text for text in texts if "forbidden" not in text]
    assert await facts(rest, memory) == kept and counts(run, "items_refused") == (len(texts) - len(kept),)


async def test_a_flagged_stored_fact_costs_no_item(rest, model, sessions, memory, pipeline):
    model.script = moderated
    await rest.remember(memory, "a", "/pets.md", "I keep a forbidden tortoise.")
    await rest.session(sessions, "a", *said([TORTOISE, PARROT]))
    assert counts(await rest.run(pipeline), "items_refused") == (0,)
    assert await facts(rest, memory) == ["I keep a forbidden tortoise.", PARROT, TORTOISE]


async def test_flagged_instructions_fail_the_run_and_cost_no_item(rest, model, sessions, memory):
    model.script = moderated
    await rest.session(sessions, "a", user(TORTOISE))
    pipeline = await rest.pipeline(sessions, memory, instructions="Keep forbidden things.")
    assert "instructions" in (await rest.run(pipeline, "FAILED"))["error"]
    model.script = keep_everything
    assert counts(await rest.run(pipeline), "items_read") == (1,)


def too_long(prompt):
    return Refusal(400, code="context_length_exceeded")


def cut_off(prompt):
    return web.json_response({"choices": [{"finish_reason": "length", "message": {"content": '{"facts": [{'}}]})


def cut_in_silence(prompt):
    answer = {"message": {"content": '{"facts": [], "pairs": [], "moves": []}'}}
    return web.json_response({"choices": [answer], "usage": {"prompt_tokens": 512}})


@pytest.mark.parametrize("overflow", [too_long, cut_off, cut_in_silence])
async def test_what_does_not_fit_is_halved_and_nothing_is_lost(rest, model, sessions, memory, pipeline, overflow):
    model.script = lambda prompt: overflow(prompt) if len(prompt.numbered) > 9 else keep_everything(prompt)
    await rest.session(sessions, "a", user(" ".join(LONG_HISTORY[:20])), *said(LONG_HISTORY[20:40]))
    await rest.run(pipeline)
    assert await facts(rest, memory) == LONG_HISTORY[:40]


async def test_later_actors_get_the_size_that_worked(rest, model, sessions, pipeline):
    overflows = []

    def short_context(prompt):
        if not prompt.is_merge and len(prompt.numbered) > 15:
            overflows.append(prompt)
            return too_long(prompt)
        return keep_everything(prompt)

    model.script = short_context
    await rest.session(sessions, "a", *said(LONG_HISTORY))
    await rest.run(pipeline)
    assert len(overflows) == 1


async def test_a_sentence_that_never_fits_fails_the_actor_and_keeps_its_checkpoint(rest, model, sessions, pipeline):
    model.script = too_long
    await rest.session(sessions, "a", *said(LONG_HISTORY[:16]))
    assert "longer context" in (await rest.run(pipeline, "FAILED"))["error"] and len(model.prompts) < 8
    model.script = keep_everything
    assert counts(await rest.run(pipeline), "items_read") == (16,)


@pytest.mark.parametrize("dry_run", [False, True])
async def test_an_extraction_names_the_items_that_were_refused(rest, model, sessions, memory, dry_run):
    model.script = moderated
    session = await rest.session(sessions, "a", *said([FLAGGED, PARROT]))
    answer = await rest("POST", f"{session}/extractions", {"memory_store": memory, "dry_run": dry_run})
    assert [entry["content"] for entry in answer["entries"]] == [PARROT] and len(answer["refused_items"]) == 1
