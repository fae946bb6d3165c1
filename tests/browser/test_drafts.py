import pytest
from playwright.async_api import expect

from tests.support.api import eventually


@pytest.fixture
async def entry(rest, memory):
    return await rest.remember(memory, "ada", "/drinks.md", "Likes tea.\r\nDislikes milk.\r\nDrinks water.")


@pytest.fixture
def content(page):
    return page.get_by_label("Content")


@pytest.fixture
def edit(visit, press, content, entry):
    async def start(text, **signing_in):
        await visit(entry["name"], **signing_in)
        await press("Edit")
        await content.fill(text)

    return start


async def test_an_edit_is_merged_with_a_newer_write_and_keeps_line_endings(page, press, rest, entry, edit, content):
    await edit("Likes coffee.\nDislikes milk.\nDrinks water.")
    await rest("PATCH", entry["name"], {"content": "Likes tea.\r\nDrinks water.\r\nLikes cocoa."})

    await press("Save")
    await expect(page.locator("form").locator("del, ins")).to_have_text(["Dislikes milk.", "Likes cocoa."])
    await press("Use only mine")
    await expect(content).to_have_value("Likes coffee.\nDislikes milk.\nDrinks water.")
    await press("Use both")
    await rest("PATCH", entry["name"], {"pinned": True})
    await press("Save")

    await expect(content).to_be_hidden()
    await expect(page.get_by_role("article").first.locator("del, ins")).to_have_text(["Likes tea.", "Likes coffee."])
    assert (await rest("GET", entry["name"]))["content"] == "Likes coffee.\r\nDrinks water.\r\nLikes cocoa."


async def test_typing_during_a_slow_save_is_kept(page, press, hold, rest, entry, edit, content):
    await edit("One.")
    release = await hold("update_mask")
    await press("Save")
    await content.fill("One. Two.")
    release.set()

    await expect(page.get_by_text("Saved, but not what you have typed since")).to_be_visible()
    await press("Save")
    await expect(content).to_be_hidden()
    assert (await rest("GET", entry["name"]))["content"] == "One. Two."


async def test_a_draft_of_a_deleted_entry_can_be_saved_anew(page, press, rest, entry, edit, content):
    await edit("My draft.")
    await rest("DELETE", entry["name"])

    await press("Save")
    await expect(page.get_by_role("alert")).to_contain_text("has been deleted")
    await press("Save")

    await expect(content).to_be_hidden()
    assert (await rest("GET", entry["name"]))["content"] == "My draft."


async def test_leaving_a_draft_asks_first(page, visit, press, memory, entry, content):
    await visit(memory, actor="ada")
    await page.get_by_role("link", name="/drinks.md").click()
    await expect(page.get_by_role("heading", name="History")).to_be_visible()
    await press("Edit")
    await content.fill("My draft.")
    here = page.url

    for leave in ("location.reload()", "history.back()", "document.querySelector('.brand').click()"):
        async with page.expect_event("dialog") as asked:
            await page.evaluate(f"setTimeout(() => {leave})")
        await (await asked.value).dismiss()
        await expect(page).to_have_url(here)
        await expect(content).to_have_value("My draft.")

    page.once("dialog", lambda question: question.accept())
    await page.get_by_role("link", name="History", exact=True).click()
    await expect(content).to_be_hidden()


async def test_a_draft_waits_for_its_author_and_is_gone_for_anyone_else(
    page, press, stack, rest, memory, edit, content
):
    principal, author = await rest.principal()
    await rest.grant(memory, principal, "WRITE")
    tokens = f"principals/{principal['name']}/tokens"

    async def revoke_and_save(api):
        async def is_refused():
            return (await api.send("GET", "caller"))[0] == 401

        for each in await rest.every(tokens, "tokens"):
            await rest("DELETE", each["name"])
        await eventually(is_refused)
        await press("Save")

    async def sign_in(token):
        await page.get_by_label("Token").fill(token)
        await press("Sign in")

    await edit("My draft.", token=author.token)
    await revoke_and_save(author)
    author = rest.using((await rest("POST", tokens))["token"])
    await sign_in(author.token)
    await expect(content).to_have_value("My draft.")

    await revoke_and_save(author)
    await sign_in(stack.token)
    await press("Edit")
    await expect(content).to_have_value("Likes tea.\nDislikes milk.\nDrinks water.")


async def test_a_draft_and_the_keyboards_place_survive_a_write_to_another_entry(page, visit, press, rest, memory):
    for path in ("/a.md", "/b.md"):
        await rest.remember(memory, "ada", path, "I keep bees.")
    await visit(memory, actor="ada")
    await press("Edit")
    await page.get_by_label("Content").fill("My draft.")

    await press("Pin")

    await expect(page.locator(".card", has_text="Pinned")).to_be_focused()
    await expect(page.get_by_label("Content")).to_have_value("My draft.")
