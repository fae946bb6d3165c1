import asyncio
import json

import pytest

from tests.support.api import INVALID, MISSING

EXACT_TEXTS = [
    *("null", "false", "0", '""', "[]", "{}", "-0.0", "2.50", "1E400", "12345678901234567890123", "9" * 5000),
    '{"b": 1, "a": [ 2 ],"b":3}',
    r'"nul \u0000, half \ud83e, the other half \uDD8A, whole \ud83e\udd8a, not one \\ud83e, \/"',
    r'{"\udc00":"[[[[{"}',
    '"příliš 记忆 🦊 \u2028"',
    "[" * 200 + "]" * 200,
    json.dumps("[" * 500),
]


@pytest.mark.parametrize("text", EXACT_TEXTS, ids=lambda text: ascii(text[:20]))
async def test_data_keeps_its_exact_text(api, sessions, text):
    session = await api.session(sessions, "a")
    expected = f'"data":{text},'.encode()
    _, echo = await api.send("POST", f"{session}/items:append", f'{{"items": [ {{"data" : {text} }} ]}}'.encode())
    _, page = await api.send("GET", f"{session}/items")
    _, popped = await api.send("POST", f"{session}/items:pop")
    assert expected in echo and expected in page and expected in popped


@pytest.mark.parametrize(
    ("items", "cause"),
    [
        (b"[]", "items is required"),
        (b'[{"data":1},{"dedupe_key":"k"}]', "items[1].data is required"),
        (b'[{"data":' + b"[" * 201 + b"]" * 201 + b"}]", "200"),
        (b'[{"data":"' + b"x" * (16 << 20) + b'"}]', "16 MiB"),
        (b"[" + b",".join([b'{"data":1}'] * 20_001) + b"]", "20,000"),
        (b'[{"data":1,"dedupe_key":"a\\u0000"}]', "NUL"),
        (b'[{"data":1,"event_time":"yesterday"}]', "items[0].event_time"),
        (b'[{"data":1,"event_time":"0001-01-01T00:00:00Z"}]', "1000 to 8999"),
    ],
    ids=["none", "no data", "deep", "large", "many", "NUL key", "time", "zero time"],
)
async def test_a_refused_append_names_its_cause_and_stores_nothing(api, sessions, items, cause):
    session = await api.session(sessions, "a")
    refusal = await api.refusal("POST", f"{session}/items:append", b'{"items":%s}' % items)
    assert refusal == INVALID and cause in refusal.message
    assert await api("GET", f"{session}/items") == {}


async def test_an_append_returns_what_a_list_does(api, sessions):
    session = await api.session(sessions, "a")
    items = [{"data": 1, "event_time": "2019-03-10T13:00:00+01:00", "dedupe_key": "k"}, {"data": None}]
    answer = await api("POST", f"{session}/items:append", {"items": items})
    assert answer["session_items"] == await api.items(session)
    assert answer["session_items"][0]["event_time"] == "2019-03-10T12:00:00Z"
    assert answer["revision"] == (await api("GET", session))["revision"] == "2"


@pytest.mark.parametrize("time", ["1000-01-01T00:00:00Z", "8999-12-31T23:59:59.999999Z"])
async def test_event_times_at_the_ends_of_their_range(api, sessions, time):
    session = await api.session(sessions, "a")
    await api("POST", f"{session}/items:append", {"items": [{"data": 1, "event_time": time}]})
    assert (await api.items(session))[0]["event_time"] == time


async def test_pages_in_both_orders(api, sessions):
    session = await api.session(sessions, "a", *range(25))
    newest = await api("GET", f"{session}/items")
    assert [item["data"] for item in newest["session_items"]] == list(range(24, 14, -1))
    oldest_first = await api.every(f"{session}/items", "session_items", page_size=4, order_by="create_time asc")
    assert [item["data"] for item in oldest_first] == list(range(25))
    assert "next_page_token" not in await api("GET", f"{session}/items", page_size=25)


async def test_a_page_can_start_at_an_item(api, sessions):
    session = await api.session(sessions, "a", *range(9))
    start = (await api.items(session))[4]["item_id"]
    for order, expected in (("asc", [4, 5, 6, 7, 8]), ("desc", [4, 3, 2, 1, 0])):
        query = {"start_item_id": start, "order_by": f"create_time {order}", "page_size": 2}
        assert [item["data"] for item in await api.every(f"{session}/items", "session_items", **query)] == expected
    assert await api.refusal("GET", f"{await api.session(sessions, 'a')}/items", start_item_id=start) == INVALID


async def test_a_page_token_works_only_where_it_came_from(api, sessions):
    session = await api.session(sessions, "a", 1, 2, 3, session_id="s")
    token = (await api("GET", f"{session}/items", page_size=1))["next_page_token"]
    other = await api.session(sessions, "a", 1, 2, 3)
    assert await api.refusal("GET", f"{other}/items", page_token=token) == INVALID
    assert await api.refusal("GET", f"{session}/items", page_token=token, order_by="create_time asc") == INVALID
    await api("DELETE", session)
    await api.session(sessions, "a", 1, 2, 3, session_id="s")
    assert await api.refusal("GET", f"{session}/items", page_token=token) == INVALID


async def test_a_page_ends_early_past_3_mib_and_always_holds_an_item(api, sessions):
    sizes = [1 << 20, 1 << 20, 1 << 20, 5 << 20, 1]
    session = await api.session(sessions, "a", *("x" * size for size in sizes))
    pages, query = [], {"order_by": "create_time asc"}
    while query.get("page_token", True):
        page = await api("GET", f"{session}/items", **query)
        pages.append([len(item["data"]) for item in page["session_items"]])
        query["page_token"] = page.get("next_page_token")
    assert pages == [sizes[:2], sizes[2:3], sizes[3:4], sizes[4:]]


async def test_concurrent_appends_stay_whole_and_in_time_order(api, sessions):
    session = await api.session(sessions, "a")
    await asyncio.gather(*(api.append(session, n, n) for n in range(30)))
    items = await api.items(session)
    data, times = [item["data"] for item in items], [item["create_time"] for item in items]
    assert data[::2] == data[1::2] and sorted(data[::2]) == list(range(30))
    assert times == sorted(times)


async def test_create_time_never_goes_back_when_the_clock_does(rest, stack, sessions):
    session = await rest.session(sessions, "a", 1, session_id="ahead-of-the-clock")
    ahead = "UPDATE sessions.sessions SET last_activity_time = '2999-01-01Z' WHERE session_id = 'ahead-of-the-clock'"
    await stack.db.execute(ahead)
    assert (await rest.append(session, 2))[0]["create_time"] == "2999-01-01T00:00:00Z"


async def test_pop_and_clear(api, sessions):
    session = await api.session(sessions, "a", 1, 2, 3)
    before = await api.items(session)
    assert await api("POST", f"{session}/items:pop") == {"item": before[-1]}
    assert await api("POST", f"{session}/items:clear") == {}
    assert await api("POST", f"{session}/items:pop") == {}
    (new,) = await api.append(session, 4)
    assert new["item_id"] not in [item["item_id"] for item in before]
    assert (await api("GET", session))["item_count"] == "1"


async def test_a_missing_session_is_not_found(api, sessions):
    session = f"{sessions}/sessions/absent"
    assert await api.refusal("GET", f"{session}/items") == MISSING
    for verb in ("append", "pop", "clear"):
        assert await api.refusal("POST", f"{session}/items:{verb}", {"items": [{"data": 1}]}) == MISSING
