import asyncio
import os
import re

from playwright.async_api import expect

from tests.support.api import eventually, unique, user

HOSTILE = '<img src="/loaded.png" onerror="document.title=1"><script>document.title=1</script> ![x](/loaded.png)'


async def test_a_token_signs_in_for_one_tab_and_a_wrong_one_shows_the_servers_message(
    page, visit, press, stack, rest, sessions
):
    await visit("session-stores", token="wrong")
    await expect(page.get_by_role("alert")).to_have_text((await rest.using("wrong").refusal("GET", "caller")).message)

    await page.keyboard.type(stack.token)
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("heading", name="Session stores")).to_be_visible()
    await page.reload()
    await expect(page.get_by_role("link", name=sessions.split("/")[1])).to_be_visible()

    async with await page.context.new_page() as other_tab:
        await other_tab.goto(page.url)
        await expect(other_tab.get_by_label("Token")).to_be_visible()

    await press("Sign out")
    await expect(page.get_by_label("Token")).to_be_visible()


async def test_a_refusal_says_whom_to_ask_and_a_dead_token_signs_out(page, visit, press, rest, sessions):
    principal, stranger = await rest.principal()
    await visit(sessions, token=stranger.token)
    await expect(page.get_by_role("alert")).to_contain_text("an admin can grant you READ")

    await rest.grant(sessions, principal, "READ")
    await press("Try again")
    await expect(page.get_by_text("No sessions yet")).to_be_visible()

    await visit("no/such/thing")
    await expect(page.get_by_role("heading", name="Not found")).to_be_visible()

    await rest("DELETE", f"principals/{principal['name']}")
    await eventually(lambda: is_refused(stranger))
    await page.get_by_role("link", name="Pipelines").click()
    await expect(page.get_by_label("Token")).to_be_visible()


async def is_refused(api):
    status, _ = await api.send("GET", "caller")
    return status == 401


async def test_a_store_is_created_by_keyboard_alone(page, visit, rest):
    store_id = unique("typed")
    await rest.memory_store()
    await visit("memory-stores")
    await expect(page.get_by_role("heading", name="Memory stores")).to_be_visible()

    await page.keyboard.press("Tab")
    await page.keyboard.press("Enter")
    await expect(page.get_by_label("Id")).to_be_focused()
    await page.keyboard.type(f"{store_id}\n")

    await expect(page.get_by_text("No memory yet")).to_be_visible()
    await rest("GET", f"memory-stores/{store_id}")
    await page.go_back()
    await expect(page.get_by_role("link", name=store_id)).to_be_visible()


async def test_hostile_text_stays_text_and_every_page_fits_a_narrow_window(page, visit, rest, sessions, memory, model):
    text, actor = HOSTILE + " " + "wide" * 60, '<b>"\\&' + "long" * 40
    session = await rest.session(sessions, actor, user(text), {"unknown": text}, metadata={"<i>": text})
    entry = await rest.remember(memory, actor, "/<i>/<b>.md", f"# {text}\n{text}", description=text)
    [fact] = await rest.every(f"{entry['name']}/facts", "facts")
    pipeline = await rest.pipeline(sessions, memory, instructions=text)
    run = await rest.run(pipeline)
    await page.set_viewport_size({"width": 360, "height": 700})

    for name, query, shown in [
        (sessions, {"actor": actor}, actor),
        (session, {}, HOSTILE),
        (memory, {"actor": actor, "search": "script"}, HOSTILE),
        (entry["name"], {}, HOSTILE),
        (f"{memory}/changes", {}, HOSTILE),
        (f"{memory}/facts", {"actor": actor}, HOSTILE),
        (fact["name"], {}, HOSTILE),
        ("context", {"actor": actor, "memory_store": memory}, "wide"),
        ("erase", {"actor": actor}, actor),
        (pipeline, {}, HOSTILE),
        (run["name"], {}, actor),
        ("principals/admin", {}, "Tokens"),
        ("", {}, "Overview"),
    ]:
        await visit(name, **query)
        await expect(page.locator("main")).to_contain_text(shown)
        assert await page.locator("main").locator("img, script, b, i").count() == 0, name
        assert await page.evaluate("document.documentElement.scrollWidth") <= 360, name


async def test_it_follows_the_systems_colour_scheme(page):
    reds = {}
    for scheme in ("light", "dark"):
        await page.emulate_media(color_scheme=scheme)
        reds[scheme] = await page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")

    assert reds["dark"] < 50 < 200 < reds["light"]


async def test_a_bad_value_is_shown_at_its_field_in_the_forms_words(page, visit, press, memory):
    await visit("memory-stores")
    await press("New memory store")

    for store_id, problem in {"Not OK": "^Id must", memory.split("/")[1]: "^Another memory store has this id"}.items():
        await page.get_by_label("Id", exact=True).fill(store_id)
        await press("Create")
        await expect(page.locator("[aria-invalid]")).to_be_focused()
        await expect(page.get_by_role("alert")).to_have_text(re.compile(problem))


async def test_an_empty_stores_snippet_is_copied_and_works(page, visit, press, stack, rest, sessions, memory):
    await page.context.grant_permissions(["clipboard-read"])
    for store in (sessions, memory):
        await visit(store)
        await press("Copy")
        snippet = await page.evaluate("navigator.clipboard.readText()")
        shell = await asyncio.create_subprocess_shell(
            snippet, env={"PATH": os.environ["PATH"], "AFTERTURN_TOKEN": stack.token}
        )
        assert await shell.wait() == 0

    assert await rest.history(f"{sessions}/sessions/first") == [user("I am allergic to peanuts.")]
    assert await rest.memory_text(memory, "user-1") == "Is allergic to peanuts."


async def test_an_actors_token_is_turned_away_at_sign_in(page, visit, rest, memory):
    await visit(memory, token=(await rest.as_actor("ada", memory)).token)

    await expect(page.locator(".sign-in").get_by_role("alert")).to_contain_text("for one actor")
