import pytest
from playwright.async_api import expect

from tests.support.api import assistant, user


async def test_a_conversation_shows_with_tools_folded_and_exact_json_a_click_away(page, visit, press, rest, sessions):
    call = {"type": "function_call", "name": "forecast", "arguments": '{"city": "Ghent"}', "call_id": "1"}
    claude = {"type": "assistant", "uuid": "u", "message": {"role": "assistant", "content": "Bring a coat."}}
    session = await rest.session(sessions, "ada")
    exact = b'{"role":"user","content":"Will it rain, {or} not?","2":1.0,"1":12345678901234567890123}'
    await rest("POST", f"{session}/items:append", b'{"items":[{"data":%s}]}' % exact)
    await rest.append(session, call, claude, ["in no known format"])
    await visit(session)

    await expect(page.locator(".turn .text")).to_have_text(["Will it rain, {or} not?", "Bring a coat."])
    await expect(page.get_by_text('"in no known format"')).to_be_visible()
    await expect(page.get_by_text("Ghent")).to_be_hidden()
    await page.get_by_text("forecast").click()
    await expect(page.get_by_text("Ghent")).to_be_visible()

    await press("Raw JSON")
    await expect(page.get_by_text('"Will it rain, {or} not?", "2": 1.0, "1": 12345678901234567890123')).to_be_visible()


async def test_a_message_that_a_framework_stores_again_shows_once(page, visit, rest, sessions):
    said = [{"type": "human", "data": {"content": "Yes.", "id": message_id}} for message_id in ("first", "second")]
    await visit(await rest.session(sessions, "ada", said[0], said[0], said[0], said[1]))

    await expect(page.get_by_text("2 items of reasoning or bookkeeping")).to_be_visible()
    await expect(page.get_by_text("Yes.")).to_have_count(2)


@pytest.mark.parametrize("session_id", ["tenant:zákazník 50%41.js", "a:fork"])
async def test_a_session_with_an_odd_id_is_reached_reloaded_and_forked(page, visit, press, rest, sessions, session_id):
    await rest.session(sessions, "ada", user("One."), assistant("Two."), user("Three."), session_id=session_id)
    await rest.session(sessions, "bo", session_id="other")
    await visit(sessions)
    await page.get_by_role("link", name="ada", exact=True).click()
    await expect(page.get_by_role("link", name="other")).to_be_hidden()
    await page.get_by_role("link", name=session_id).click()
    await page.reload()

    await press("Fork", page.get_by_role("article").filter(has_text="Two."))

    await expect(page.get_by_text("Forked from")).to_be_visible()
    assert await rest.history(page.url.partition("/console/")[2]) == [user("One."), assistant("Two.")]


async def test_a_long_session_is_read_a_page_at_a_time_from_either_end(page, visit, press, rest, sessions):
    await visit(await rest.session(sessions, "ada", *(user(f"Line {number}.") for number in range(5000))))
    lines = page.locator(".turn .text")
    await expect(page.get_by_text("Line 4999.")).to_be_in_viewport()
    await expect(lines).to_have_count(100)

    await press("Show earlier")
    await expect(lines).to_have_text([f"Line {number}." for number in range(4800, 5000)])
    await expect(page.get_by_text("Line 4900.")).to_be_in_viewport()

    await page.get_by_role("link", name="Go to the start").click()
    await press("Show later")
    await expect(lines).to_have_text([f"Line {number}." for number in range(200)])
