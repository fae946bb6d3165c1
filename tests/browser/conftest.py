import asyncio
import os
import re
import shutil
from urllib.parse import quote, urlencode

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.api import user
from tests.support.scripted_model import keep_everything, scripted_model
from tests.support.stack import create_database, running

# Only a failing test waits this long, or one on a machine that is far too busy.
PATIENCE_MILLISECONDS = 120_000
OPEN = "url => { history.pushState(null, '', url); dispatchEvent(new Event('navigate')) }"
FORGET_VISITOR = """async () => {
    (await import("/console/static/ui/drafts.js")).dropDrafts();
    document.querySelector("dialog")?.remove();
    sessionStorage.clear();
}"""

expect.set_options(timeout=PATIENCE_MILLISECONDS)


@pytest.fixture(scope="session")
async def endpoint():
    async with scripted_model() as model:
        yield model


@pytest.fixture
def model(endpoint):
    """Keeps every sentence until a test gives it another script."""
    yield endpoint
    endpoint.script = keep_everything


@pytest.fixture(scope="session")
async def stack(postgres, endpoint):
    async with running(await create_database(postgres), llm_model="scripted", llm_base_url=endpoint.url) as shared:
        yield shared


@pytest.fixture
async def pipeline(rest, sessions, memory, model):
    await rest.session(sessions, "ada", user("I keep bees."))
    await rest.session(sessions, "bo", user("I teach chemistry."))
    return await rest.pipeline(sessions, memory)


@pytest.fixture(scope="session")
async def tab(stack):
    """One for all tests, since loading the console costs more than most of them. Some reload it, to cover that too."""
    chromium = shutil.which("chromium")
    assert chromium, "These tests need `chromium` on PATH. On Debian: apt-get install chromium"
    async with async_playwright() as playwright:
        # Chromium's sandbox refuses to run as root.
        browser = await playwright.chromium.launch(
            executable_path=chromium, chromium_sandbox=os.geteuid() != 0, args=["--disable-gpu"]
        )
        context = await browser.new_context(base_url=stack.url, locale="en-US")
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        shared = await context.new_page()
        await shared.goto("/console/")
        yield shared


@pytest.fixture
async def page(tab):
    """Fails its test on a script error or a breach of the security policy, such as a request to another server."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda line: "Content Security Policy" in line.text and faults.append(line.text),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    await tab.set_viewport_size({"width": 1280, "height": 720})
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    await tab.unroute_all(behavior="ignoreErrors")
    await tab.wait_for_load_state()
    await tab.evaluate(FORGET_VISITOR)
    await tab.evaluate(OPEN, "/console/")
    assert not faults


@pytest.fixture
def visit(page, stack):
    """Follows a link to a resource, and signs in the first time."""
    is_first = True

    async def open_link(name, token=stack.token, **query):
        nonlocal is_first
        await page.evaluate(OPEN, f"/console/{quote(name)}?{urlencode(query)}".removesuffix("?"))
        await page.wait_for_selector("main:not([inert])")
        if is_first:
            is_first = False
            await page.get_by_label("Token").fill(token)
            await page.keyboard.press("Enter")

    return open_link


@pytest.fixture
def press(page):
    async def press_button(name, within=page):
        await within.get_by_role("button", name=name, exact=True).first.click()

    return press_button


@pytest.fixture
def hold(page):
    """Holds back the page's next request that matches, as a slow network would, until the event is set."""

    async def hold_request(pattern):
        release = asyncio.Event()

        async def delay(route):
            await release.wait()
            await route.continue_()

        await page.route(re.compile(pattern), delay, times=1)
        return release

    return hold_request
