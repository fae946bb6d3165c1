import pytest
from playwright.async_api import expect

from tests.support.api import assistant, eventually, user


@pytest.fixture
async def moved(rest, memory):
    """Ada lived in Lisbon from January 2020, and in Ghent from June."""
    ghent = {"name": "ghent", "text": "Lives in Ghent.", "stated_time": "2020-06-15T12:00:00Z"}
    lisbon = {"name": "lisbon", "text": "Lives in Lisbon.", "stated_time": "2020-01-15T12:00:00Z", "path": "/home.md"}
    lisbon |= {"state": "SUPERSEDED", "superseded_by": "ghent", "end_time": ghent["stated_time"]}
    entry = {"actor_id": "ada", "path": "/home.md", "content": "Lives in Ghent.\nKeeps bees."}
    await rest("POST", f"{memory}/facts:import", {"actor_id": "ada", "entry": entry, "facts": [lisbon, ghent]})


async def test_memory_is_viewed_as_of_a_date_and_a_fact_tells_its_story(page, visit, press, memory, moved):
    await visit(memory, actor="ada")
    await page.get_by_role("link", name="Timeline").click()
    await expect(page.locator(".fact")).to_have_text(["Lives in Lisbon.", "Lives in Ghent.", "Keeps bees."])

    await page.get_by_label("As of").fill("2020-03-01")
    await page.keyboard.press("Enter")
    await expect(page.locator(".fact")).to_have_text(["Lives in Lisbon."])

    await page.locator(".fact").click()
    await expect(page.locator("dl > div")).to_contain_text(["StatedJan 15, 2020", "Held untilJun 15", "Replaced by"])
    await page.get_by_role("link", name="Lives in Ghent.").click()
    story = ["StatedJun 15, 2020", "It replacedLives in Lisbon.", "ExpiresNever"]
    await expect(page.locator("dl > div")).to_contain_text(story)
    await expect(page.locator("dl").get_by_role("link")).to_have_text(["Lives in Lisbon."])


async def test_a_fact_is_given_an_expiry_and_deleted(page, visit, press, rest, memory, moved):
    await visit(f"{memory}/facts/ghent")
    await press("Edit")
    await page.get_by_label("Expiry").fill("2090-05-01T09:30")
    await page.get_by_label("Text").fill("One.\nTwo.")
    await press("Save")
    await expect(page.get_by_label("Text")).to_have_attribute("aria-invalid", "true")
    await expect(page.get_by_role("alert")).to_contain_text("Text must be one fact")

    await page.get_by_label("Text").fill("Lives in Gent.")
    await press("Save")
    await expect(page.locator("dl")).to_contain_text("ExpiresMay 1, 2090, 9:30")

    await press("Delete")
    await press("Delete", page.get_by_role("dialog"))
    await expect(page.get_by_text("The fact was deleted")).to_be_visible()
    assert await rest.memory_text(memory, "ada") == "Keeps bees."


async def test_the_context_is_shown_with_each_piece_linked(page, visit, press, rest, memory):
    sessions = await rest.session_store(searchable=True)
    await rest.pipeline(sessions, memory)
    await rest.session(sessions, "ada", user("My bees swarmed in May."), assistant("Oh dear."))
    await rest.remember(memory, "ada", "/notes.md", "Keeps bees on the roof.")
    request = {"actor_id": "ada", "memory_store": memory, "session_store": sessions, "query": "How are my bees?"}

    async def complete_context():
        context = await rest("POST", "context:build", request)
        return not context["pending_items"] and context

    context = await eventually(complete_context)
    await visit(memory, actor="ada")
    await page.get_by_role("link", name="What will my agent see?").click()
    await page.get_by_label("Question").fill(request["query"])
    await press("Show")
    await page.wait_for_url("**question=*")
    await expect(page.locator("main:not([inert]) pre")).to_have_text(context["text"])

    await page.get_by_role("link", name="My bees swarmed").click()
    await expect(page.locator(".arrival")).to_contain_text("My bees swarmed in May.")
    await page.go_back()
    await page.get_by_role("link", name="Keeps bees").click()
    await expect(page.locator(".statement")).to_have_text("Keeps bees on the roof.")
