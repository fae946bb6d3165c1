import pytest
from playwright.async_api import expect

from tests.support.api import unique, user


@pytest.fixture
async def actor(rest, sessions, memory):
    actor = unique("ada")
    for each in (actor, "bo"):
        await rest.session(sessions, each, user("I keep bees."))
        await rest.remember(memory, each, "/notes.md", "Keeps bees.")
    return actor


async def actors_in(rest, store):
    return [actor["actor_id"] for actor in await rest.every(f"{store}/actors", "actors")]


async def test_an_actor_is_erased_wherever_the_caller_may_write(page, visit, press, rest, sessions, memory, actor):
    read_only = await rest.memory_store()
    await rest.remember(read_only, actor, "/notes.md", "Keeps bees.")
    principal, eraser = await rest.principal()
    for store, permission in {sessions: "WRITE", memory: "WRITE", read_only: "READ"}.items():
        await rest.grant(store, principal, permission)

    await visit("erase", token=eraser.token, actor=f"{actor} ")
    await expect(page.locator(".empty")).to_contain_text("No such actor")
    await expect(page.locator(".empty")).to_contain_text(f"{actor}␣")
    await page.get_by_role("link", name=actor).click()
    await press("Erase everywhere")
    await expect(page.get_by_role("dialog").get_by_role("listitem")).to_contain_text(["1 session", "1 entry, history"])
    await press("Erase", page.get_by_role("dialog"))

    await expect(page.locator("#toast")).to_contain_text("Not reached")
    await expect(page.locator("tbody tr")).to_contain_text(["Stays"])
    assert [await actors_in(rest, store) for store in (sessions, memory, read_only)] == [["bo"], ["bo"], [actor]]


async def test_an_erasure_shows_its_result_though_its_dialog_was_closed(
    page, visit, press, hold, rest, sessions, memory, actor
):
    principal, eraser = await rest.principal()
    await rest.grant(sessions, principal, "WRITE")
    await visit(sessions, token=eraser.token, actor=actor)
    await page.get_by_role("link", name="Erase…").click()
    await press("Erase only here")
    dialog = page.get_by_role("dialog")

    async def erase_and_close():
        release = await hold("actors:erase")
        await press("Erase", dialog)
        await page.keyboard.press("Escape")
        await expect(page.get_by_text("Still working")).to_be_visible()
        release.set()

    await rest("POST", f"{sessions}/permissions:revoke", {"principal": principal})
    await erase_and_close()
    await expect(dialog.get_by_role("alert")).to_contain_text("WRITE")

    await rest.grant(sessions, principal, "WRITE")
    await erase_and_close()
    await expect(page.locator("#toast")).to_contain_text(f"{actor} was erased from the session store")
    assert [await actors_in(rest, store) for store in (sessions, memory)] == [["bo"], [actor, "bo"]]
