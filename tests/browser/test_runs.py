import re

import pytest
from playwright.async_api import expect

from tests.pipelines.scripts import Gate, crowd, start
from tests.support.api import user
from tests.support.scripted_model import Refusal, keep_everything, note, notes


@pytest.fixture
def badges(page):
    return page.get_by_role("status").locator(".badge")


@pytest.fixture
def buttons(page):
    return page.locator(".page > header button")


@pytest.fixture
def card(page):
    return lambda actor: page.get_by_role("article").filter(has=page.get_by_role("heading", name=actor, exact=True))


@pytest.fixture
def undo(page, press):
    async def confirm():
        await press("Undo")
        await press("Undo", page.get_by_role("dialog"))

    return confirm


async def test_a_dry_run_is_applied_and_its_undo_asks_first(
    page, visit, press, badges, buttons, rest, memory, pipeline
):
    await visit(pipeline)

    await press("Dry run")
    await expect(page.locator("ins")).to_contain_text(["I keep bees.", "I teach chemistry."])
    assert not await rest.entries(memory, "ada")

    await press("Apply")
    await expect(badges).to_have_text(["Applied"])
    await press("Undo")
    await expect(page.get_by_role("dialog").locator("del")).to_contain_text(["I keep bees.", "I teach chemistry."])
    assert await rest.memory_text(memory, "ada") == "I keep bees."

    await press("Undo", page.get_by_role("dialog"))
    await expect(badges).to_have_text(["Undone"])
    await expect(buttons).to_have_count(0)
    assert not await rest.entries(memory, "ada")


async def test_a_failure_stays_through_an_apply_and_an_undo(
    page, visit, press, badges, buttons, undo, rest, model, pipeline
):
    model.script = lambda prompt: Refusal(400) if "chemistry" in prompt.text else keep_everything(prompt)
    await visit((await rest.run(pipeline, "FAILED", dry_run=True))["name"])

    await press("Apply")
    await expect(badges).to_have_text(["Failed", "Applied"])
    await undo()
    await expect(badges).to_have_text(["Failed", "Undone"])
    await expect(page.get_by_role("alert")).to_contain_text("400")
    await page.get_by_role("link", name="With errors").click()
    await expect(page.get_by_role("article").get_by_role("heading")).to_have_text(["bo"])

    for dry_run in (True, False):
        await visit((await rest.run(pipeline, "FAILED", dry_run=dry_run))["name"])
        await expect(badges.first).to_have_text("Failed")
        await expect(buttons).to_have_count(0)


async def test_a_failing_model_shows_its_retries_and_then_each_cause(page, visit, press, badges, card, model, pipeline):
    model.script = lambda prompt: Refusal(500)
    await visit(pipeline)
    await press("Run")
    await expect(badges).to_have_text(["Running", "Retrying the model"])
    await expect(page.locator(".note")).to_contain_text([re.compile(r"500.*attempt \d"), "cancel and run again"])

    model.script = lambda prompt: Refusal(400) if "chemistry" in prompt.text else "no JSON"
    await expect(badges).to_have_text(["Failed"])
    lines = ["2 actors failed.", re.compile("^ada: "), re.compile("^bo: .*400.*afterturn doctor")]
    await expect(page.get_by_role("alert").locator("p")).to_have_text(lines)


async def test_a_run_shows_live_progress_and_what_a_cancellation_left(
    page, visit, press, badges, card, rest, model, pipeline
):
    model.script = Gate("chemistry")
    await visit(pipeline)
    await expect(page.get_by_text("No runs yet")).to_be_visible()
    await start(rest, pipeline)
    await page.get_by_role("link", name="is in progress").click()
    await expect(page.locator(".figures dd")).to_have_text(["1 done, 1 to go", "1", "1", "110"])
    await expect(page.get_by_role("progressbar")).to_have_attribute("value", "1")
    await expect(card("bo")).to_have_text("boPending")

    await press("Cancel")

    await expect(badges).to_have_text(["Cancelled"])
    await expect(page.locator(".figures dd").first).to_have_text("1 done, 1 not reached")
    await expect(card("bo")).to_contain_text("Not reached")


async def test_a_run_at_its_budget_says_how_far_it_got(page, visit, badges, rest, sessions, memory, model):
    await crowd(rest, sessions, 4)
    await visit((await rest.run(await rest.pipeline(sessions, memory, max_tokens_per_run=1)))["name"])

    await expect(badges).to_have_text(["Stopped early"])
    await expect(page.locator(".figures dd").first).to_have_text("1 done, 3 not reached")
    await expect(page.locator(".note")).to_contain_text("used up its budget")


async def test_conflicts_show_what_is_in_memory_now(
    page, visit, press, badges, buttons, card, undo, rest, memory, pipeline
):
    await visit((await rest.run(pipeline, dry_run=True))["name"])
    await rest.remember(memory, "bo", "/notes.md", "Written by hand.")
    await press("Apply")
    await expect(badges).to_have_text(["Not fully applied"])
    await expect(card("bo").locator(".diff").first).to_have_text("/notes.mdIn conflictIn memory now:Written by hand.")
    await expect(page.locator("ins:visible")).to_contain_text(["I keep bees."])
    await expect(page.locator("ins:visible")).to_have_count(1)
    await expect(buttons).to_have_text(["Undo"])

    [entry] = await rest.entries(memory, "ada")
    await rest("PATCH", entry["name"], {"content": "I keep wasps."})
    await undo()
    await expect(badges).to_have_text(["Not fully undone"])
    await expect(card("ada").locator(".diff").first).to_have_text("/notes.mdIn conflictIn memory now:I keep wasps.")
    await expect(card("ada")).to_contain_text("Undo change")
    await expect(page.locator("ins:visible")).to_have_count(0)


async def test_rejections_show_their_reasons_and_a_fact_is_kept_with_its_source(
    page, visit, press, card, rest, sessions, memory, model, pipeline
):
    def script(prompt):
        if "forbidden" in prompt.text:
            return Refusal(400, code="content_filter")
        if prompt.numbered == {1: "I keep bees."}:
            return notes(note("Keeps 12 hives of bees.", 1))
        return keep_everything(prompt)

    model.script = script
    await rest.session(sessions, "cy", user("I sell forbidden things."))
    await visit((await rest.run(pipeline))["name"])
    await page.get_by_role("link", name="With rejections").click()
    await expect(page.get_by_role("article").get_by_role("heading", level=3)).to_have_text(["ada", "cy"])
    await expect(page.locator(".reason")).to_contain_text(["a number that is not in the words", "filter"])

    await card("cy").get_by_role("link", name="A message in").click()
    await expect(page.locator(".arrival")).to_contain_text("forbidden things")
    await page.go_back()
    await press("Keep…")
    await press("Keep")

    await expect(card("ada").get_by_role("link", name="In memory")).to_be_visible()
    [fact] = await rest.every(f"{memory}/facts", "facts", actor_id="ada")
    assert (fact["text"], fact["sources"][0]["quote"]) == ("Keeps 12 hives of bees.", "I keep bees.")
