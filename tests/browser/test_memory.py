import re

import pytest
from playwright.async_api import expect

from tests.support.api import assistant, user
from tests.support.scripted_model import note, notes, review

FACT = "I keep bees."


@pytest.fixture
async def source(rest, sessions, memory, model):
    """A session in which FACT was said amid much else, and has been distilled."""
    chatter = [assistant(f"Remark {number}.") for number in range(150)]
    items = [*chatter, assistant(f"You may say: {FACT}"), user(f"I live in Ghent. {FACT} I cycle to work."), *chatter]
    session = await rest.session(sessions, "ada", *items, session_id="ada:50%")
    await rest.run(await rest.pipeline(sessions, memory))
    return session


async def test_clicking_a_fact_opens_the_conversation_at_its_sentence_whatever_goes_above_it(
    page, visit, rest, memory, source
):
    await visit(memory)
    await page.get_by_role("link", name="ada").click()
    await page.get_by_role("link", name=FACT).click()

    await expect(page.locator(".turn.user mark")).to_have_text(FACT)
    await expect(page.locator("mark")).to_be_in_viewport()

    [entry] = await rest.entries(memory, "ada")
    await rest("PATCH", entry["name"], {"content": entry["content"].partition("Ghent.\n")[2]})
    await page.reload()
    await expect(page.locator(".turn.user mark")).to_have_text(FACT)
    await expect(page.locator("mark")).to_be_in_viewport()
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
    await rest.remember(
        memory, "ada", "/home/garden/bees.md", f"# Hives\n- {FACT}\n```\n# code\n```\n## Honey\nOK\n# Wax"
    )
    await rest.remember(memory, "ada", "/work.md", "I teach chemistry.")
    await visit(memory, actor="ada")
    tree = page.get_by_role("navigation", name="Entries")
    await expect(tree.locator("summary, a")).to_have_text(["home", "garden", "bees.md", "work.md"])
    await expect(page.get_by_role("heading", level=3)).to_have_text(["Hives", "Honey", "Wax"])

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
    await press("Undo", page.get_by_role("dialog"))
    await expect(page.locator(".facts p")).to_have_text(["Likes tea.", "Dislikes milk."])

    await press("Pin")
    await expect(page.get_by_role("button", name="Unpin")).to_be_visible()
    assert (await rest("GET", entry["name"]))["pinned"]

    await press("Delete")
    await expect(page.get_by_text("Nothing is remembered")).to_be_visible()
    await page.get_by_role("link", name="History", exact=True).click()
    await press("Undo")
    await press("Undo", page.get_by_role("dialog"))
    await expect(page.get_by_text("The change was undone.")).to_be_visible()
    assert await rest.memory_text(memory, "ada") == entry["content"]


async def test_an_undo_lists_every_entry_it_takes_and_can_be_redone(page, visit, press, rest, sessions, memory, model):
    found = notes(note(FACT, 1, path="/bees.md"), note("I teach chemistry.", 2, path="/work.md"))
    model.script = lambda prompt: review() if prompt.is_merge else found
    await rest.session(sessions, "ada", user(f"{FACT} I teach chemistry."))
    await rest.run(await rest.pipeline(sessions, memory))
    bees, work = sorted(await rest.entries(memory, "ada"), key=lambda entry: entry["path"])
    await rest("PATCH", work["name"], {"pinned": True})
    await visit(bees["name"])
    dialog = page.get_by_role("dialog")

    await press("Undo")
    await expect(dialog.get_by_role("listitem")).to_contain_text(["/work.mdPinnedWill be deleted", FACT])
    assert len(await rest.entries(memory, "ada")) == 2
    await press("Undo", dialog)
    await expect(page.get_by_text("Undone", exact=True)).to_be_visible()
    assert not await rest.entries(memory, "ada")

    await press("Redo")
    await press("Redo", dialog)
    await expect(page.get_by_text("The change was redone.")).to_be_visible()
    restored = {entry["path"]: entry.get("pinned") for entry in await rest.entries(memory, "ada")}
    assert restored == {"/bees.md": None, "/work.md": True}


async def test_a_double_click_deletes_one_entry_whose_link_then_leads_to_its_history(page, visit, press, rest, memory):
    first, *_ = [await rest.remember(memory, "ada", f"/{letter}.md", FACT) for letter in "abc"]
    await visit(memory, actor="ada")
    delete = page.get_by_role("button", name="Delete")

    await delete.first.click()
    await expect(delete).to_have_count(2)
    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)
    await visit(first["name"])
    await page.get_by_role("link", name="This entry's history").click()
    await expect(page.get_by_role("article")).to_have_count(2)

    assert len(await rest.entries(memory, "ada")) == 2


async def test_a_search_result_opens_at_its_fact_and_back_returns_to_the_place(page, visit, rest, memory):
    lines = [f"Visited town {number}." for number in range(150)]
    entry = await rest.remember(memory, "ada", "/long.md", "\n".join([*lines[:100], FACT, *lines[100:]]))
    await visit(memory, actor="ada", search="bees")

    await page.locator(".result").get_by_role("link").click()
    row = page.get_by_role("listitem").filter(has_text=FACT)
    await expect(row).to_be_focused()
    await expect(row).to_be_in_viewport()

    story = page.get_by_role("listitem").filter(has_text="town 40.").get_by_role("link")
    await story.click()
    await expect(page.get_by_role("heading", name="Fact")).to_be_visible()
    await page.go_back()
    await expect(story).to_be_focused()
    await expect(story).to_be_in_viewport()

    await rest("PATCH", entry["name"], {"content": "Nothing else."})
    await page.reload()
    await expect(page.get_by_text("no longer in this entry")).to_be_visible()


async def test_a_long_list_is_one_stop_for_the_keyboard(page, visit, rest, memory):
    for number in range(25):
        await rest.remember(memory, "ada", f"/{number:02}.md", FACT)
    await visit(memory, actor="ada")
    await page.get_by_role("link", name="History").focus()

    await page.keyboard.press("Tab")
    await expect(page.get_by_label("Search")).to_be_focused()
    for key in ("Tab", "Tab", "End", "ArrowUp"):
        await page.keyboard.press(key)
    await expect(page.get_by_role("link", name="23.md", exact=True)).to_be_focused()
    await page.keyboard.press("Tab")
    await expect(page.get_by_role("link", name="/00.md")).to_be_focused()


async def test_a_reader_is_offered_no_write(page, visit, rest, memory):
    entry = await rest.remember(memory, "ada", "/notes.md", FACT)
    principal, reader = await rest.principal()
    await rest.grant(memory, principal, "READ")
    await visit(entry["name"], token=reader.token)
    writes = page.locator("main").locator("button, .button").filter(has_not_text=re.compile("Search|agent see"))

    await expect(page.locator("ins")).to_have_text(FACT)
    await expect(writes).to_have_count(0)
    await page.get_by_role("link", name="Story", exact=True).click()
    await expect(page.get_by_role("heading", name="Fact")).to_be_visible()
    await expect(writes).to_have_count(0)
