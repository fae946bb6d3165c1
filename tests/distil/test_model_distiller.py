import json
from contextlib import asynccontextmanager

import pytest
from aiohttp import web

from afterturn.distil.contract import DistillerError, DistillerUnusableError, WorkCounts
from afterturn.distil.model import prompts
from afterturn.distil.model.distiller import ATTEMPTS, ModelDistiller
from afterturn.distil.model.endpoint import Endpoint, ModelSettings
from tests.support.api import assistant
from tests.support.distilling import Memory, page
from tests.support.scripted_model import note, notes, review, scripted_model

SAID = "I keep hens."
GOOD = notes(note("Keeps hens.", 1))


def in_turn(*replies):
    remaining = iter(replies)
    return lambda prompt: next(remaining)


async def learn(url, *said, memory=None, instructions="", **settings):
    memory = memory or Memory()
    async with Endpoint(ModelSettings(llm_base_url=url, **settings)) as endpoint:
        distiller = ModelDistiller(endpoint, "small", memory.counts)
        await memory.learn(distiller, page(*said or [SAID]), instructions=instructions)
    return memory


@asynccontextmanager
async def failing(reply, kind, **settings):
    """Yields the model and the error's text."""
    async with scripted_model(lambda prompt: reply) as model:
        with pytest.raises(DistillerError) as raised:
            await learn(model.url, **settings)
        assert raised.type is kind
        yield model, str(raised.value)


async def test_a_conversation_costs_three_calls_at_most_and_the_check_takes_no_instructions():
    memory = Memory()
    memory.write("/home.md", "Lives in Lisbon.")

    def script(prompt):
        if prompt.is_merge:
            return review(outdated=[(prompt.number_of("Lisbon"), prompt.number_of("Utrecht"))])
        return notes(note("Lives in Utrecht.", 1, path="/home.md"), note("Asks the time.", 2, kind="question"))

    async with scripted_model(script) as model:
        said = "I moved to Utrecht. What time is it?"
        await learn(
            model.url, said, memory=memory, instructions="Be terse.", llm_api_key="k", llm_extra_body={"seed": 7}
        )
    assert memory.quotes == {"Lives in Utrecht.": ["I moved to Utrecht."]} and memory.facts == ["Lives in Utrecht."]
    assert memory.counts == WorkCounts(facts_rejected=0, model_calls=3, input_tokens=300, output_tokens=30)
    for prompt in model.prompts:
        assert ("Be terse." in prompt.text and "/home.md" in prompt.text) != prompt.is_check
        assert (prompt.authorization, prompt.body["seed"]) == ("Bearer k", 7)


@pytest.mark.parametrize(
    "reply",
    [
        f"```json\n{GOOD}\n```",
        f'<think>{{"facts": []}}</think>\n{GOOD}',
        f"Hmm {{so}}.</think>Here {{it}} is:\n```\n{GOOD}\n```\nAnything else?",
        [{"type": "reasoning", "summary": []}, {"type": "text", "text": GOOD}],
    ],
)
async def test_wrapped_answers_are_understood(reply):
    async with scripted_model(in_turn(reply)) as model:
        assert (await learn(model.url)).facts == ["Keeps hens."]


@pytest.mark.parametrize(
    "reply",
    ["", None, "I cannot help.", f"<think>{GOOD}", f"<think>{GOOD}</think>", GOOD[:-2], "{}", '{"facts": [{}]}'],
)
async def test_a_useless_answer_is_retried_and_then_fails_the_actor(reply):
    async with failing(reply, DistillerError) as (model, error):
        assert len(model.prompts) == ATTEMPTS and "answer was" in error


async def test_a_good_answer_after_bad_ones_counts():
    async with scripted_model(in_turn(web.Response(text="<html>"), "{", GOOD)) as model:
        memory = await learn(model.url)
    assert (memory.facts, memory.counts.model_calls) == (["Keeps hens."], 3)


async def test_a_copied_example_is_rejected_unless_the_user_said_it():
    reply = notes(*(note(example, 1) for example in prompts.EXAMPLE_FACTS))
    async with scripted_model(lambda prompt: reply) as model:
        copied, meant = await learn(model.url), await learn(model.url, "I keep bees on my rooftop in Turku.")
    assert (copied.facts, copied.counts.facts_rejected) == ([], len(prompts.EXAMPLE_FACTS))
    assert meant.facts == [prompts.EXAMPLE_FACTS[0]]


@pytest.mark.parametrize(
    ("written", "instructions", "stored"),
    [
        ("Má dvě kočky.", "", "Má dvě kočky."),
        ("Has two cats.", "", "Mám dvě kočky."),
        ("Has two cats.", "Write in English.", "Has two cats."),
    ],
)
async def test_memory_stays_in_the_users_language_unless_instructed(written, instructions, stored):
    async with scripted_model(in_turn(notes(note(written, 1)))) as model:
        assert (await learn(model.url, "Mám dvě kočky.", instructions=instructions)).facts == [stored]


async def test_no_secret_reaches_the_model_or_memory():
    memory = Memory()
    memory.write("/agent.md", "The wifi password is fig-Lantern-42\nLikes tea.")
    said = "We release on Mondays, the password is plum-Tractor-77."
    async with scripted_model() as model:
        await learn(model.url, said, assistant("Saved plum-Tractor-77."), "I keep hens.", memory=memory)
    assert memory.quotes["We release on Mondays"] == ["We release on Mondays"]
    assert "Likes tea." in model.shown() and "Lantern" not in model.shown()
    assert "Tractor" not in model.shown() + str(memory.revision.facts)


async def test_the_schema_is_strict():
    async with scripted_model() as model:
        await learn(model.url)
    schema = json.dumps(model.prompts[0].body["response_format"]["json_schema"]["schema"])
    assert schema.count('"object"') == schema.count('"additionalProperties": false') == schema.count('"required"') == 2


async def test_without_an_endpoint_the_variable_is_named():
    with pytest.raises(DistillerUnusableError, match="AFTERTURN_LLM_BASE_URL"):
        await learn(None)
