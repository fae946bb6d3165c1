import asyncio

import pytest

from afterturn.sessions import retention
from tests.support.api import unique


async def test_a_repeated_append_returns_the_first_result(api, sessions):
    session = await api.session(sessions, "a")
    first, *repeats = await asyncio.gather(*(api.append(session, 1, 2, request_id="r") for _ in range(6)))
    assert repeats == [first] * 5
    assert await api.append(session, "something", "else", "entirely", request_id="r") == first
    await api("POST", f"{session}/items:clear")
    assert await api.append(session, 1, 2, request_id="r") == first
    assert await api.history(session) == []


async def test_a_repeat_is_not_held_to_the_revision_that_it_moved(api, sessions):
    session = await api.session(sessions, "a")
    first = await api.append(session, 1, request_id="r", expected_revision=1)
    assert await api.append(session, 1, request_id="r", expected_revision=1) == first


async def test_a_repeated_pop_takes_nothing_more(api, sessions):
    session = await api.session(sessions, "a")
    assert await api("POST", f"{session}/items:pop", {"request_id": "early"}) == {}
    await api.append(session, 1, 2, request_id="r")
    assert await api("POST", f"{session}/items:pop", {"request_id": "early"}) == {}
    first, second = [await api("POST", f"{session}/items:pop", {"request_id": "r"}) for _ in range(2)]
    assert first == second and first["item"]["data"] == 2
    assert await api.history(session) == [1]


@pytest.mark.parametrize("verb", ["append", "pop", "clear"])
@pytest.mark.parametrize("stale", [0, 1, 3])
async def test_a_wrong_revision_changes_nothing(api, sessions, verb, stale):
    session = await api.session(sessions, "a", 1)
    body = {"items": [{"data": 2}], "expected_revision": stale}
    refusal = await api.refusal("POST", f"{session}/items:{verb}", body)
    assert refusal == "409 ABORTED" and "revision 2" in refusal.message
    assert await api.history(session) == [1]


async def test_a_dedupe_key_is_stored_once_while_its_item_stays(api, sessions):
    session = await api.session(sessions, "a")

    async def append(*keys, **fields):
        items = [{"data": index, "dedupe_key": key} for index, key in enumerate(keys)]
        answer = await api("POST", f"{session}/items:append", {"items": items, **fields})
        return [item["data"] for item in answer["session_items"]]

    assert await append("x", "", "x", "", "y") == [0, 1, 3, 4]
    assert await append("y", "z", request_id="r") == await append("y", "z", request_id="r") == [1]
    revision = (await api("GET", session))["revision"]
    assert await append("x", "z") == []
    assert (await api("GET", session))["revision"] == revision
    await api("POST", f"{session}/items:pop")
    assert await append("x", "z") == [1]


async def test_receipts_last_24_hours(rest, stack, sessions):
    session, young, old = await rest.session(sessions, "a"), unique("young"), unique("old")
    for request_id, age in ((young, "23 hours"), (old, "25 hours")):
        await rest.append(session, request_id, request_id=request_id)
        backdate = "UPDATE sessions.append_receipts SET create_time = now() - $1::text::interval WHERE request_id = $2"
        await stack.db.execute(backdate, age, request_id)
    await retention.sweep(stack.db, retention.RetentionSettings())
    for request_id in (young, old):
        await rest.append(session, request_id, request_id=request_id)
    assert await rest.history(session) == [young, old, old]


async def test_appends_that_share_a_commit_keep_their_own_outcomes(rest, sessions):
    names = [await rest.session(sessions, "a") for _ in range(12)]
    await rest.append(names[3], "first", request_id="r")
    await rest("DELETE", names[7])

    def body(n):
        items = [{"data": [n, i], "dedupe_key": "k" if n % 3 == 2 else ""} for i in range(n % 4 + 1)]
        return {"items": items, "request_id": "r", "expected_revision": 9 if n == 5 else None}

    answers = await asyncio.gather(
        *(rest.send("POST", f"{name}/items:append", body(n)) for n, name in enumerate(names))
    )
    assert [status for status, _ in answers] == [{5: 409, 7: 404}.get(n, 200) for n in range(12)]
    for n in set(range(12)) - {7}:
        stored = [[n, i] for i in range(1 if n % 3 == 2 else n % 4 + 1)]
        assert await rest.history(names[n]) == {3: ["first"], 5: []}.get(n, stored)
