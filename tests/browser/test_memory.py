import random
import re

import pytest
from playwright.async_api import expect

from tests.support.api import assistant, user

FACT = "I keep bees."


@pytest.fixture
async def source(rest, sessions, memory, model):
    """A session in which FACT was said amid much else, and has been distilled."""
    chatter = [assistant(f"Remark {number}.") for number in range(150)]
    items = [*chatter, assistant(f"You may say: {FACT}"), user(f"I live in Ghent. {FACT} I cycle to work."), *chatter]
    session = await rest.session(sessions, "ada", *items, session_id="ada:50%")
    await rest.run(await rest.pipeline(sessions, memory))
    return session


async def test_clicking_a_fact_opens_the_conversation_at_its_sentence(page, visit, memory, source):
    await visit(memory)
    await page.get_by_role("link", name="ada").click()
    await page.get_by_role("link", name=FACT).click()

    for _ in ("arrival", "reload"):
        await expect(page.locator("mark")).to_have_text(FACT)
        await expect(page.locator(".turn.user mark")).to_be_in_viewport()
        await page.reload()
    assert "bees" not in page.url


async def test_a_sentence_is_followed_when_it_moves_and_quoted_when_it_is_gone(page, visit, rest, memory, source):
    await rest("POST", f"{source}/items:clear")
    await visit(memory, actor="ada")
    await page.get_by_role("link", name=FACT).click()
    await expect(page.get_by_text(f"It said: {FACT}")).to_be_visible()

    await rest.append(source, user(f"{'Well. ' * 5000}{FACT}"))
    await page.reload()
    await expect(page.locator("mark")).to_be_in_viewport()


async def test_entries_form_a_tree_and_are_searched_with_scores(page, visit, rest, memory):
    await rest.remember(memory, "ada", "/home/garden/bees.md", f"# Hives\n- {FACT}\n```\n# code\n```\n## Honey\nSweet.")
    await rest.remember(memory, "ada", "/work.md", "I teach chemistry.")
    await visit(memory, actor="ada")
    tree = page.get_by_role("navigation", name="Entries")
    await expect(tree.locator("summary, a")).to_have_text(["home", "garden", "bees.md", "work.md"])
    await expect(page.get_by_role("heading", level=3)).to_have_text(["Hives", "Honey"])

    await page.get_by_label("Search").fill("chemistry")
    await page.keyboard.press("Enter")

    await expect(page.locator(".result").first).to_have_text(re.compile(r"/work.md.*Score \d\.\d+.*I teach chemistry"))


async def test_an_entry_is_edited_pinned_and_deleted_and_each_is_undone(page, visit, press, rest, memory):
    entry = await rest.remember(memory, "ada", "/drinks.md", "Likes tea.\nDislikes milk.")
    await visit(entry["name"])

    await press("Edit")
    await page.get_by_label("Content").fill("Likes coffee.\nDislikes milk.")
    await press("Save")
    await expect(page.locator("del")).to_have_text("Likes tea.")
    await expect(page.locator("ins").first).to_have_text("Likes coffee.")
    assert await rest.memory_text(memory, "ada") == "Likes coffee.\nDislikes milk."
    await press("Undo")
    await expect(page.locator(".facts li")).to_have_text(["Likes tea.", "Dislikes milk."])

    await press("Pin")
    await expect(page.get_by_role("button", name="Unpin")).to_be_visible()
    assert (await rest("GET", entry["name"]))["pinned"]

    await press("Delete")
    await expect(page.get_by_text("Nothing is remembered")).to_be_visible()
    await page.get_by_role("link", name="History", exact=True).click()
    await press("Undo")
    await expect(page.get_by_text("The change was undone.")).to_be_visible()
    assert await rest.memory_text(memory, "ada") == entry["content"]


async def test_an_edit_never_overwrites_a_newer_write_and_keeps_the_draft(page, visit, press, rest, memory):
    entry = await rest.remember(memory, "ada", "/drinks.md", "Likes tea.")
    await visit(entry["name"])
    await press("Edit")
    await page.get_by_label("Content").fill("My draft.")
    await rest("PATCH", entry["name"], {"content": "Likes cocoa."})

    await press("Save")

    await expect(page.get_by_role("alert")).to_contain_text("Someone has changed")
    await expect(page.get_by_label("Content")).to_have_value("My draft.")
    assert await rest.memory_text(memory, "ada") == "Likes cocoa."


async def test_a_draft_and_the_keyboards_place_survive_a_write_to_another_entry(page, visit, press, rest, memory):
    for path in ("/a.md", "/b.md"):
        await rest.remember(memory, "ada", path, FACT)
    await visit(memory, actor="ada")
    await press("Edit")
    await page.get_by_label("Content").fill("My draft.")

    await press("Pin")

    await expect(page.locator(".card", has_text="Pinned")).to_be_focused()
    await expect(page.get_by_label("Content")).to_have_value("My draft.")


async def test_an_actor_is_erased_only_after_confirming(page, visit, press, rest, memory):
    for actor in ("ada", "bo"):
        await rest.remember(memory, actor, "/notes.md", FACT)
    await visit(memory, actor="ada")

    await press("Erase")
    await press("Cancel")
    assert await rest.entries(memory, "ada")

    await press("Erase")
    await press("Erase", page.get_by_role("dialog"))
    await expect(page.get_by_text("was erased")).to_be_visible()
    assert [actor["actor_id"] for actor in await rest.every(f"{memory}/actors", "actors")] == ["bo"]


async def test_a_diff_holds_both_texts_in_order(page):
    chance = random.Random(0)
    pairs = [[chance.choices("abcdef", k=chance.randrange(8)) for _ in range(2)] for _ in range(300)]
    await page.goto("/console/")

    diffs = await page.evaluate(
        """async (pairs) => {
            const { diffLines } = await import("/console/static/ui/line-diff.js");
            return pairs.map((pair) => diffLines(...pair.map((lines) => lines.join("\\n"))));
        }""",
        pairs,
    )

    for (before, after), diff in zip(pairs, diffs, strict=True):
        assert [line["text"] for line in diff if line["kind"] != "added"] == before
        assert [line["text"] for line in diff if line["kind"] != "removed"] == after
