import re

from playwright.async_api import expect

from tests.pipelines.scripts import Gate, start
from tests.support.api import user
from tests.support.scripted_model import Refusal, keep_everything


async def test_a_pipeline_is_created_edited_and_deleted(page, visit, press, rest, sessions, memory):
    await visit("memory-pipelines")
    await press("New pipeline")
    await page.get_by_label("Session store").select_option(sessions)
    await page.get_by_label("Memory store").select_option(memory)
    await page.get_by_label("Display name").fill("Nightly")
    await page.get_by_label("Budget per run").fill("5000")
    await page.get_by_label("Schedule").fill("at night")
    await press("Create")
    await expect(page.get_by_role("alert")).to_contain_text("needs the trigger “Scheduled”")
    await page.get_by_label("Trigger").select_option(label="Scheduled")
    await press("Create")
    await expect(page.get_by_role("alert")).to_have_text(re.compile("^Schedule must be a five-field cron"))
    await expect(page.get_by_label("Schedule")).to_be_focused()
    await page.get_by_label("Schedule").fill("30 2 * * *")
    await press("Create")
    await expect(page.get_by_text("No runs yet")).to_be_visible()

    await press("Edit")
    await page.get_by_label("Instructions").fill("Keep only hobbies.")
    await page.get_by_label("Trigger").select_option(label="Manual")
    await press("Save")
    await expect(page.locator("main")).to_contain_text("Keep only hobbies.")
    await expect(page.locator("main")).not_to_contain_text("Schedule")
    name = page.url.partition("/console/")[2]
    policy = {"instructions": "Keep only hobbies.", "trigger": "MANUAL_ONLY", "max_tokens_per_run": "5000"}
    assert (await rest("GET", name))["dreamer_policy"] == policy | {"schedule": "30 2 * * *"}

    await press("Delete")
    await press("Delete", page.get_by_role("dialog"))
    await expect(page.get_by_role("heading", name="Pipelines")).to_be_visible()
    await rest.refusal("GET", name)


async def test_an_edit_is_merged_with_a_newer_one_and_leaves_other_settings(page, visit, press, rest, sessions, memory):
    policy = {"trigger": "ALWAYS_ON", "quiet_period": "90s", "remember_assistant": True, "instructions": "Be brief."}
    pipeline = await rest.pipeline(sessions, memory, **policy)
    await visit(pipeline)
    await press("Edit")
    await page.get_by_label("Instructions").fill("Be brief.\nKeep hobbies.")
    await rest("PATCH", pipeline, {"dreamer_policy": {"model": "builtin"}}, update_mask="dreamer_policy.model")

    await press("Save")
    await expect(page.locator("form ins")).to_have_text("builtin")
    await page.get_by_label("Time zone").fill("Mars")
    await press("Save")
    await expect(page.get_by_role("alert")).to_have_text(re.compile("^Time zone must"))
    await page.get_by_label("Time zone").clear()
    await press("Save")

    await expect(page.locator("main")).to_contain_text("Keep hobbies.")
    merged = policy | {"instructions": "Be brief.\nKeep hobbies.", "model": "builtin"}
    assert (await rest("GET", pipeline))["dreamer_policy"] == merged


async def test_deleting_during_a_run_warns_and_cancels_first(page, visit, press, rest, memory, model, pipeline):
    model.script = gate = Gate()
    await visit(pipeline)
    await press("Delete")
    dialog = page.get_by_role("dialog")
    await expect(dialog).to_be_visible()
    await start(rest, pipeline)
    await gate.holds(2)

    await press("Delete", dialog)
    await expect(dialog).to_contain_text("is in progress")
    await expect(dialog.get_by_label("Cancel the run first")).to_be_checked()
    await press("Delete", dialog)

    await expect(page.locator("#toast")).to_contain_text("was deleted")
    await gate.holds(0)
    assert not await rest.entries(memory, "ada")


async def test_the_list_shows_a_failing_pipeline_until_it_recovers(page, visit, rest, model):
    _, owner = await rest.principal()
    sessions = await owner.session_store()
    await owner.session(sessions, "ada", user("I keep bees."))
    pipeline = await owner.pipeline(sessions, await owner.memory_store())
    model.script = lambda prompt: Refusal(400)
    await owner.run(pipeline, "FAILED")
    await visit("memory-pipelines", token=owner.token)
    await expect(page.locator("tbody tr")).to_have_text(re.compile("FailingRun .* 1 actor failed.*400"))

    model.script = keep_everything
    await owner.run(pipeline)
    await page.reload()
    await expect(page.locator("tbody .badge")).to_have_text(["Succeeded"])


async def test_a_creator_left_with_read_is_offered_nothing_that_would_fail(page, visit, rest, sessions, memory, model):
    principal, owner = await rest.principal()
    await rest.grant(sessions, principal, "READ")
    await rest.grant(memory, principal, "WRITE")
    await rest.session(sessions, "ada", user("I keep bees."))
    pipeline = await owner.pipeline(sessions, memory)
    run = await owner.run(pipeline)
    await rest("POST", f"{memory}/permissions:revoke", {"principal": principal})
    await rest.grant(memory, principal, "READ")

    for name, shown, buttons in [
        (run["name"], "you may no longer write", []),
        (pipeline, "you may no longer write", ["Edit", "Delete"]),
        ("memory-pipelines", "needs a memory store that you may write", []),
    ]:
        await visit(name, token=owner.token)
        await expect(page.locator("main")).to_contain_text(shown)
        await expect(page.locator("main button")).to_have_text(buttons)
