import asyncio

from playwright.async_api import expect

from tests.support.api import assistant, eventually, user


async def test_an_actor_or_a_session_is_found_by_part_of_its_id(page, visit, rest, sessions, memory):
    await rest.session(sessions, "Grace ", assistant("Hello."), user("Where is my parcel?"), session_id="chat")
    await asyncio.gather(*(rest.session(sessions, f"A{number}", session_id=f"chat-{number}") for number in range(101)))
    await visit(sessions)
    await page.get_by_label("Part of").focus()
    for _ in ("Find", "the actors", "the sessions", "the next page"):
        await page.keyboard.press("Tab")
    await expect(page.get_by_role("link", name="Next page")).to_be_focused()

    async def find(text):
        await page.get_by_label("Part of").fill(text)
        await page.keyboard.press("Enter")

    await find("T-100")
    await expect(page.locator("tbody a")).to_have_text(["chat-100"])
    await find("chat")
    await expect(page.locator("tbody tr").first.get_by_role("link")).to_have_text("chat")
    await find("grac")
    await page.get_by_role("link", name="Grace␣").click()
    await expect(page.locator("tbody tr")).to_contain_text(["Where is my parcel?"])

    for actor in ("Grace", "ada"):
        await rest.remember(memory, actor, "/notes.md", "Keeps bees.")
    await visit(memory)
    await find("race")
    await expect(page.locator("tbody a")).to_have_text(["Grace"])


async def test_a_store_is_made_searchable_and_a_result_opens_at_its_message(page, visit, press, rest, sessions):
    chatter = [{"role": "system", "content": "Be kind."}] * 40
    await rest.session(sessions, "ada", *chatter, user("My bees swarmed in May."), *chatter)
    await rest.session(sessions, "bo", user("My bees are calm."))
    await visit(sessions, actor="ada")
    await press("Make searchable")
    await press("Index it")
    await expect(page.get_by_label("Search conversations")).to_be_visible()

    async def is_found():
        return "results" in await rest("POST", f"{sessions}/items:search", {"actor_id": "ada", "query": "bees"})

    await eventually(is_found)
    await page.get_by_label("Search conversations").fill("bees")
    await page.keyboard.press("Enter")
    await expect(page.locator(".fact")).to_have_text(["My bees swarmed in May."])
    await page.locator(".fact").click()

    message = page.get_by_role("article").filter(has_text="swarmed")
    await expect(message).to_be_focused()
    await expect(message).to_be_in_viewport()
