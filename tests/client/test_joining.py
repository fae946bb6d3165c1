"""Calls that are made at the same moment share a request, and each still gets the answer it would get alone."""

import asyncio

import pytest
from aiohttp import web

from afterturn import Client, errors
from tests.support.relay import LOSE_THE_ANSWER


@pytest.fixture
async def ids(client, sessions):
    return [(await client.create_session(sessions, name, actor_id=name)).session_id for name in ("a", "b %41", "č")]


async def held(client, store, ids):
    return [[item.data for item in await client.last_items(store, each, 100)] for each in ids]


async def test_appends_share_a_request_and_happen_once(client, relay, relayed_client, sessions, ids):
    relay.faults.append(LOSE_THE_ANSWER)
    done = await asyncio.gather(*(relayed_client.append(sessions, each, [each, "\ud83d"]) for each in ids))
    assert relay.requests == 2
    assert await held(client, sessions, ids) == [[each, "\ud83d"] for each in ids]
    for each, appended in zip(ids, done, strict=True):
        stored = [(item.item_id, item.create_time) for item in await client.last_items(sessions, each, 2)]
        assert (appended.revision, [(item.item_id, item.create_time) for item in appended.items]) == (2, stored)


@pytest.mark.parametrize(
    ("session_id", "items", "options", "error"),
    [
        ("absent", [1], {}, errors.NotFound),
        ("a", [1], {"expected_revision": 0}, errors.Aborted),
        ("a", [], {}, errors.InvalidArgument),
        ("a/b", [1], {}, errors.InvalidArgument),
    ],
)
async def test_a_bad_append_fails_alone(client, sessions, ids, session_id, items, options, error):
    bad, good = await asyncio.gather(
        client.append(sessions, session_id, items, **options), client.append(sessions, "č", [2]), return_exceptions=True
    )
    assert type(bad) is error and good.revision == 2
    assert await held(client, sessions, ids) == [[], [], [2]]


async def test_an_actor_token_reaches_only_its_own_in_a_shared_request(stack, client, sessions, ids):
    token = (await client.create_actor_token("a", [sessions], permission="WRITE")).token
    async with Client(stack.url, token=token) as own:
        done = await asyncio.gather(*(own.append(sessions, each, [1]) for each in ids), return_exceptions=True)
    assert [type(each) for each in done[1:]] == [errors.NotFound] * 2
    assert await held(client, sessions, ids) == [[1], [], []]


async def test_a_locked_session_does_not_keep_the_others_waiting(stack, client, sessions, ids, monkeypatch):
    monkeypatch.setattr("afterturn.sessions.handlers.batch_appends._APPEND_SECONDS", 0.2)
    async with stack.db.transaction() as connection:
        await connection.execute("SELECT FROM sessions.sessions WHERE session_id = 'a' FOR UPDATE")
        locked, *free = [asyncio.create_task(client.append(sessions, each, [1])) for each in ids]
        await asyncio.gather(*free)
        assert not locked.done()
    await locked
    assert await held(client, sessions, ids) == [[1]] * 3


async def test_an_outage_reaches_all_and_a_cancelled_call_none(stack, relay, sessions, ids):
    async with Client(relay.url, token=stack.token, retries=0) as client:
        relay.faults.append(web.Response(status=503))
        done = await asyncio.gather(*(client.append(sessions, each, [1]) for each in ids), return_exceptions=True)
        assert [type(each) for each in done] == [errors.Unavailable] * 3
        first, *others = [asyncio.create_task(client.append(sessions, each, [2])) for each in ids]
        while relay.requests < 2:
            await asyncio.sleep(0)
        first.cancel()
        assert [appended.revision for appended in await asyncio.gather(*others)] == [2, 2]


async def test_each_read_has_its_own_start(client, relay, relayed_client, sessions, ids):
    second = (await client.append(sessions, "a", [1, 2])).items[1].item_id
    calls = [{"a": second}, {"a": None, "absent": None}, {"a": None, "č": None}, {"absent": None}]
    found = await asyncio.gather(*(relayed_client.read_sessions(sessions, starts) for starts in calls))
    data = [{each: [item.data for item in read.items] for each, read in reads.items()} for reads in found]
    assert data == [{"a": [2]}, {"a": [1, 2]}, {"a": [1, 2], "č": []}, {}]
    assert relay.requests == 2
