"""Finding sessions and actors by part of an id, and how a session began."""

import pytest

from tests.support.api import DENIED, assistant, user

IDS = ["Order-50%_a", "order-51", "žák"]


@pytest.mark.parametrize(
    ("part", "found"), [("ORDER-5", IDS[:2]), ("%", IDS[:1]), ("_", IDS[:1]), ("žá", IDS[2:]), ("\\", []), ("", IDS)]
)
async def test_an_id_is_found_by_any_part(api, sessions, memory, part, found):
    for each in IDS:
        await api.session(sessions, each, session_id=each)
        await api.remember(memory, each, "/a.md", "Tea.")
    query = {"id_contains": part, "page_size": 1}
    listed = await api.every(f"{sessions}/sessions", "sessions", order_by="create_time", **query)
    assert [session["session_id"] for session in listed] == found
    for store in (sessions, memory):
        assert [actor["actor_id"] for actor in await api.every(f"{store}/actors", "actors", **query)] == found


async def test_an_actor_token_finds_only_its_own(api, sessions):
    for actor in ("ada", "bo"):
        await api.session(sessions, actor, user(f"I am {actor}."), session_id=f"chat-{actor}")
    ada = await api.as_actor("ada", sessions)
    listed = await ada.every(f"{sessions}/sessions", "sessions", id_contains="chat", show_opening="true")
    assert [session["opening"] for session in listed] == ["I am ada."]
    assert await ada.refusal("GET", f"{sessions}/actors", id_contains="b") == DENIED


async def test_an_opening_is_the_users_first_message_on_one_line(api, sessions):
    rules = {"role": "system", "content": "Be brief."}
    await api.session(sessions, "a", user("Two\n  lines."), user("Later."))
    await api.session(sessions, "a", rules, assistant("Hello."), *[42] * 20, user("Late."))
    await api.session(sessions, "a", rules, assistant("Anyone there?"))
    await api.session(sessions, "a", user("long " * 20_000))
    await api.session(sessions, "a", user("x" * (1 << 20)), user("Past the limit."))
    cleared = await api.session(sessions, "a", user("Gone."))
    await api("POST", f"{cleared}/items:clear")

    listed = await api.every(
        f"{sessions}/sessions", "sessions", order_by="create_time", show_opening="true", page_size=4
    )
    openings = ["Two lines.", "Late.", "Anyone there?", "long " * 39 + "long…", None, None]
    assert [session.get("opening") for session in listed] == openings
    assert not any("opening" in session for session in await api.every(f"{sessions}/sessions", "sessions"))
