import pytest
from langchain_core.messages import HumanMessage
from playwright.async_api import expect

from tests.support.api import assistant, user
from tests.support.databricks_saver import channel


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
    await expect(page.locator(".folded pre")).to_be_hidden()
    await page.get_by_text("forecast").click()
    await expect(page.locator(".folded pre")).to_be_visible()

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

    await page.get_by_role("article").filter(has_text="Two.").get_by_role("button", name="Fork").dblclick()

    await expect(page.get_by_text("Forked from")).to_be_visible()
    assert await rest.history(page.url.partition("/console/")[2]) == [user("One."), assistant("Two.")]
    assert len(await rest.every(f"{sessions}/sessions", "sessions")) == 3


async def test_a_long_session_is_read_a_page_at_a_time_from_either_end(page, visit, press, rest, sessions):
    await visit(await rest.session(sessions, "ada", *(user(f"Line {number}.") for number in range(5000))))
    lines = page.locator(".turn .text")
    await expect(page.get_by_text("Line 4999.")).to_be_in_viewport()
    await expect(lines).to_have_count(100)

    await press("Show earlier")
    await expect(lines).to_have_text([f"Line {number}." for number in range(4800, 5000)])
    await expect(page.get_by_text("Line 4900.")).to_be_in_viewport()

    await page.get_by_text("Line 4850.").click()
    await page.evaluate("document.querySelector('.brand').click()")
    await expect(page.get_by_role("heading", name="Overview")).to_be_visible()
    await page.go_back()
    await expect(page.get_by_text("Line 4850.")).to_be_in_viewport()

    await page.get_by_role("link", name="Go to the start").click()
    await press("Show later")
    await expect(lines).to_have_text([f"Line {number}." for number in range(200)])


async def test_files_refusals_and_results_show_where_they_belong(page, visit, rest, sessions):
    def claude(role, *blocks):
        return {"type": role, "uuid": str(blocks), "message": {"role": role, "content": blocks}}

    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}}
    calls = [{"type": "tool_use", "id": city, "name": "forecast", "input": city} for city in ("Ghent", "Porto")]
    items = [
        claude("user", image, image),
        user([{"type": "input_file", "filename": "lease.pdf"}]),
        assistant([{"type": "refusal", "refusal": "I cannot read that."}]),
        claude("assistant", *calls),
        claude("user", {"type": "tool_result", "tool_use_id": "Porto", "content": "No data", "is_error": True}),
        claude("user", {"type": "tool_result", "tool_use_id": "Ghent", "content": "Rain"}),
        {"type": "mcp_call", "id": "hosted", "name": "find", "arguments": "coat", "output": "In the hall"},
    ]
    await visit(await rest.session(sessions, "ada", *items))

    await expect(page.locator(".marked")).to_have_text(
        ["Image", "Image", "Filelease.pdf", "RefusalI cannot read that."]
    )
    await expect(page.locator(".folded")).to_contain_text(["GhentResultRain", "PortoResultNo data", "In the hall"])
    await expect(page.locator(".folded", has_text="Failed")).to_contain_text("Porto")
    await expect(page.get_by_text("bookkeeping")).to_have_count(0)


async def test_a_long_langgraph_session_forks_at_the_chosen_message(page, visit, press, rest, sessions):
    messages = [HumanMessage(f"Message {number}.", id=str(number)) for number in range(40)]
    steps = [
        [channel(messages[: number + 1]), {"event_type": "channel_data"}, {"event_type": "checkpoint", "id": number}]
        for number in range(40)
    ]
    await visit(await rest.session(sessions, "ada", *(item for step in steps for item in step)))

    await press("Show earlier")
    await expect(page.get_by_role("button", name="Show earlier")).to_be_hidden()
    await expect(page.locator(".turn .text")).to_have_text([message.content for message in messages])
    await press("Fork", page.get_by_role("article").filter(has_text="Message 3."))

    await expect(page.get_by_text("Forked from")).to_be_visible()
    assert (await rest.history(page.url.partition("/console/")[2]))[-3:] == steps[3]


async def test_a_reader_cannot_fork_and_a_link_to_an_erased_session_leads_on(page, visit, rest, sessions):
    session = await rest.session(sessions, "ada", user("Hello."), user("Forget that."))
    popped = (await rest("POST", f"{session}/items:pop"))["item"]
    principal, reader = await rest.principal()
    await rest.grant(sessions, principal, "READ")
    await visit(session, token=reader.token, item="cut-short")
    await expect(page.get_by_role("link", name="Open the page afresh")).to_be_visible()
    await visit(session, item=popped["item_id"])
    await expect(page.locator("main button")).to_have_text(["Raw JSON"])
    await expect(page.get_by_text("The message is no longer")).to_be_visible()
    await page.get_by_role("link", name="ada").click()
    await expect(page.get_by_text("can change that")).to_be_visible()
    await expect(page.locator("main").locator("button, .button")).to_have_text(["What will my agent see?"])

    await rest("POST", f"{sessions}/actors:erase", {"actor_id": "ada"})
    await page.go_back()
    await expect(page.get_by_role("alert")).to_contain_text("its actor erased")
    await page.get_by_role("link", name="Go to").click()
    await expect(page.get_by_text("No sessions yet")).to_be_visible()
