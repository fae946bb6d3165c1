"""Searching conversations, and what leaves the index."""

import random

import pytest

from tests.recall.calls import JUNE, MARCH, REFUND, said, search, search_now, texts
from tests.support.api import INVALID, assistant, eventually, user


async def indexed(stack, store):
    """Every sentence that the database holds of the store."""
    rows = await stack.db.fetch(
        "SELECT unnest(sentences) FROM recall.messages JOIN recall.stores USING (store_uid) WHERE name = $1", store
    )
    return sorted(row[0] for row in rows)


async def until_indexed(stack, store, sentences):
    async def holds():
        return await indexed(stack, store) == sentences

    await eventually(holds)


async def test_a_message_is_found_by_meaning_with_its_place_and_time(api, chats):
    session = await said(api, chats, MARCH, user("The weather is lovely."), assistant(REFUND))
    await said(api, chats, MARCH, assistant("Your money is on its way back."), actor="someone-else")
    best, *others = await search(api, chats, "when do I get my money back?")
    item_id = (await api.items(session))[1]["item_id"]
    assert best | {"score": 0} == {
        "session": session,
        "item_id": item_id,
        "role": "assistant",
        "text": REFUND,
        "event_time": MARCH,
        "score": 0,
    }
    assert len(others) == 1


async def test_filters(rest, chats):
    await said(rest, chats, MARCH, user("Tea in March."), assistant("Tea it is."), session_id="spring")
    await said(rest, chats, JUNE, user("Tea in June."))
    assert await texts(rest, chats, "tea", start_time=JUNE) == ["Tea in June."]
    assert await texts(rest, chats, "tea", end_time=JUNE, role="USER") == ["Tea in March."]
    assert await texts(rest, chats, "tea", session_id="spring", role="assistant") == ["Tea it is."]
    assert await texts(rest, chats, "tea", session_id="missing") == []
    assert len(await texts(rest, chats, "tea", page_size=2)) == 2


@pytest.mark.parametrize(
    "fields", [{"role": "system"}, {"page_size": -1}, {"query": ""}, {"start_time": JUNE, "end_time": MARCH}]
)
async def test_a_bad_search_names_its_field(rest, chats, fields):
    refusal = await rest.refusal("POST", f"{chats}/items:search", {"actor_id": "ana", "query": "x", **fields})
    assert refusal == INVALID and next(iter(fields)) in refusal.message


async def test_only_what_was_said_is_indexed_and_no_secret_even_when_repeated_later(stack, rest, chats):
    session = await rest.session(
        chats,
        "ana",
        {"role": "system", "content": "Be brief."},
        user("We ship on Mondays. My password is plum-Tiger-4471."),
        {"type": "function_call_output", "call_id": "c", "output": "a dump"},
        42,
    )
    await until_indexed(stack, chats, ["We ship on Mondays."])
    await rest.append(session, assistant("Fine. Do change plum-Tiger-4471 soon."))
    await until_indexed(stack, chats, ["Fine.", "We ship on Mondays."])


async def test_a_replay_and_a_fork_are_found_once_and_the_fork_outlives_its_source(rest, chats):
    message = {**assistant(REFUND), "id": "msg_8f3a2c71d9e04b"}
    session = await rest.session(chats, "ana", message, message, assistant(REFUND), session_id="first")
    fork = await rest("POST", f"{chats}/sessions:fork", {"source_session_id": "first", "actor_id": "ana"})
    assert [result["session"] for result in await search(rest, chats, "refund")] == [session]
    await rest("DELETE", session)
    assert [result["session"] for result in await search(rest, chats, "refund")] == [fork["session"]["name"]]


async def test_a_long_message_is_one_result_with_the_part_that_matches(rest, chats):
    filler = [f"Paragraph {number} is about the weather in the mountains." for number in range(60)]
    await rest.session(chats, "ana", assistant(" ".join([*filler[:40], REFUND, *filler[40:]])))
    (text,) = await texts(rest, chats, "RF-7781")
    assert REFUND in text and len(text) <= 1202


async def test_what_is_removed_leaves_the_database_without_anyone_searching(stack, rest, chats):
    popped, cleared, deleted = [await rest.session(chats, "ana", user(f"{n} a"), user(f"{n} b")) for n in range(3)]
    await rest.session(chats, "erased", user("3 a"))
    await until_indexed(stack, chats, ["0 a", "0 b", "1 a", "1 b", "2 a", "2 b", "3 a"])
    await rest("POST", f"{popped}/items:pop")
    await rest("POST", f"{cleared}/items:clear")
    await rest("DELETE", deleted)
    await rest("POST", f"{chats}/actors:erase", {"actor_id": "erased"})
    await until_indexed(stack, chats, ["0 a"])
    await rest("DELETE", chats)
    await until_indexed(stack, chats, [])


async def test_searchable_can_be_turned_on_and_off(stack, rest, sessions):
    await rest.session(sessions, "ana", user("Hello there."))
    for _ in range(2):
        refusal = await rest.refusal("POST", f"{sessions}/items:search", {"actor_id": "ana", "query": "hello"})
        assert refusal == "400 FAILED_PRECONDITION" and "searchable" in refusal.message
        assert (await rest("PATCH", sessions, {"searchable": True}))["searchable"]
        assert (await rest("PATCH", sessions, {"description": "Chats"}))["searchable"]
        assert await texts(rest, sessions, "hello") == ["Hello there."]
        await rest("PATCH", sessions, {}, update_mask="searchable")
        await until_indexed(stack, sessions, [])


async def test_no_order_of_writes_lets_a_removed_message_be_found(rest, chats):
    chance, held = random.Random(3), {await rest.session(chats, "ana"): [] for _ in range(3)}
    for step in range(80):
        session, action = chance.choice(list(held)), chance.choice(["append"] * 4 + ["pop", "pop", "clear", "delete"])
        if action == "append":
            held[session].append(f"note {step}")
            await rest.append(session, user(held[session][-1]))
        elif action == "delete":
            await rest("DELETE", session)
            held[await rest.session(chats, "ana", session_id=session.rpartition("/")[2])] = []
        else:
            await rest("POST", f"{session}/items:{action}")
            del held[session][-1 if action == "pop" else 0 :]
        there = {text for session_texts in held.values() for text in session_texts}
        reply = await search_now(rest, chats, "note", page_size=100)
        found = {result["text"] for result in reply["results"]}
        assert found <= there and (reply["pending_items"] or found == there)
        if chance.random() < 0.4:
            assert set(await texts(rest, chats, "note", page_size=100)) == there
