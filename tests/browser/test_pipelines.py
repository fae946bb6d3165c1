import asyncio

import pytest
from playwright.async_api import expect

from tests.support.api import user
from tests.support.scripted_model import Refusal, keep_everything


@pytest.fixture
async def pipeline(rest, sessions, memory, model):
    await rest.session(sessions, "ada", user("I keep bees."))
    await rest.session(sessions, "bo", user("I teach chemistry."))
    return await rest.pipeline(sessions, memory)


async def test_a_pipeline_is_created_edited_and_deleted(page, visit, press, rest, sessions, memory):
    await visit("memory-pipelines")
    await press("New pipeline")
    await page.get_by_label("Session store").select_option(sessions)
    await page.get_by_label("Memory store").select_option(memory)
    await page.get_by_label("Display name").fill("Nightly")
    await page.get_by_label("Budget per run").fill("5000")
    await page.get_by_label("Trigger").select_option(label="Scheduled")
    await page.get_by_label("Schedule").fill("at night")
    await press("Create")
    await expect(page.get_by_role("alert")).to_contain_text("five-field cron expression")
    await page.get_by_label("Schedule").fill("30 2 * * *")
    await press("Create")
    await expect(page.get_by_text("No runs yet")).to_be_visible()

    await press("Edit")
    await page.get_by_label("Instructions").fill("Keep only hobbies.")
    await page.get_by_label("Schedule").clear()
    await press("Save")
    await expect(page.locator("main")).to_contain_text("Keep only hobbies.")
    name = page.url.partition("/console/")[2]
    policy = {"instructions": "Keep only hobbies.", "trigger": "SCHEDULED", "max_tokens_per_run": "5000"}
    assert (await rest("GET", name))["dreamer_policy"] == policy

    await press("Delete")
    await press("Delete", page.get_by_role("dialog"))
    await expect(page.get_by_role("heading", name="Pipelines")).to_be_visible()
    await rest.refusal("GET", name)


async def test_a_dry_run_shows_a_diff_and_is_applied_and_undone(page, visit, press, rest, memory, pipeline):
    await visit(pipeline)

    await press("Dry run")
    await expect(page.locator("ins")).to_contain_text(["I keep bees.", "I teach chemistry."])
    assert not await rest.entries(memory, "ada")

    await press("Apply")
    await expect(page.get_by_role("status")).to_contain_text("Applied")
    assert await rest.memory_text(memory, "ada") == "I keep bees."

    await press("Undo")
    await expect(page.get_by_role("status")).to_contain_text("Undone")
    assert not await rest.entries(memory, "ada")


async def test_a_run_shows_live_progress_its_tokens_and_each_actors_error(page, visit, press, model, pipeline):
    release = asyncio.Event()

    async def fail_one_later(prompt):
        if "chemistry" not in prompt.text:
            return keep_everything(prompt)
        await release.wait()
        return Refusal(400)

    model.script = fail_one_later
    await visit(pipeline)
    await press("Run")
    await expect(page.locator(".figures dd")).to_have_text(["1 of 2", "1", "1", "110"])
    await expect(page.get_by_role("progressbar")).to_have_attribute("value", "1")

    release.set()
    await expect(page.get_by_role("status")).to_have_text("Failed")
    await page.get_by_role("link", name="With errors").click()
    await expect(page.get_by_role("article").get_by_role("heading")).to_have_text(["bo"])
    await expect(page.get_by_role("article")).to_contain_text("400")


async def test_a_run_started_elsewhere_appears_and_is_cancelled(page, visit, press, rest, model, pipeline):
    model.script = lambda prompt: asyncio.Event().wait()
    await visit(pipeline)
    await expect(page.get_by_text("No runs yet")).to_be_visible()
    run = await rest("POST", f"{pipeline}/run")

    await press("Run")
    await expect(page.get_by_role("alert")).to_contain_text(f"{run['name']} is in progress")
    await page.get_by_role("table").get_by_role("link").click()
    await press("Cancel")

    await expect(page.get_by_role("status")).to_have_text("Cancelled")
    assert (await rest("GET", run["name"]))["state"] == "CANCELLED"
