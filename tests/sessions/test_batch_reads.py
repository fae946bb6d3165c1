import asyncio

from tests.support.api import INVALID, MISSING


async def read(api, store, starts):
    body = {"names": list(starts), "start_item_ids": list(starts.values())}
    return (await api("POST", f"{store}/sessions:batchRead", body)).get("session_reads", [])


def data_of(found):
    return [item["data"] for item in found.get("session_items", [])]


async def test_each_session_is_read_from_its_own_start(api, sessions):
    first, second = await api.session(sessions, "a", 1, 2, 3), await api.session(sessions, "b", 4, 5)
    empty, items = await api.session(sessions, "c"), await api.items(first)
    starts = {first: items[1]["item_id"], f"{sessions}/sessions/absent": "", second: items[1]["item_id"], empty: ""}
    # At once, so that they share a statement.
    *_, found, alone = await asyncio.gather(*(read(api, sessions, each) for each in [starts] * 3 + [{first: ""}]))
    assert [(each["actor_id"], data_of(each)) for each in found] == [("a", [2, 3]), ("b", [4, 5]), ("c", [])]
    assert alone[0]["session_items"] == items
    session = await api("GET", first)
    assert all(found[0][field] == session[field] for field in ("session_id", "revision", "last_activity_time"))


async def test_many_or_large_items_are_left_to_a_listing(api, sessions):
    for items in (range(201), ["x" * 65536, 1]):
        session = await api.session(sessions, "a", *items)
        (whole,) = await read(api, sessions, {session: ""})
        (rest,) = await read(api, sessions, {session: (await api.items(session))[1]["item_id"]})
        assert whole["items_omitted"] and data_of(whole) == []
        assert "items_omitted" not in rest and data_of(rest) == list(items[1:])


async def test_many_sessions_share_the_room_of_one_answer(api, sessions):
    session = await api.session(sessions, "a", "x" * 40_000)
    for others, omitted in ((5, False), (6, True)):
        (found,) = await read(api, sessions, {session: ""} | {f"{sessions}/sessions/{n}": "" for n in range(others)})
        assert found.get("items_omitted", False) == omitted


async def test_refusals(api, sessions):
    session, other = await api.session(sessions, "a", 1), await api.session_store()
    for store, body in [
        (other, {"names": [session]}),
        (sessions, {"names": [session] * 33}),
        (sessions, {"names": [session], "start_item_ids": ["", ""]}),
    ]:
        assert await api.refusal("POST", f"{store}/sessions:batchRead", body) == INVALID
    assert await read(api, other, {f"{other}/sessions/absent": ""}) == []
    await api("DELETE", other)
    assert await api.refusal("POST", f"{other}/sessions:batchRead", {"names": [f"{other}/sessions/absent"]}) == MISSING
