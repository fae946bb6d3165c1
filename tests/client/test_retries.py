import socket

import pytest
from aiohttp import web

from afterturn import Client, errors
from tests.support.client_fixtures import memory_of
from tests.support.relay import LOSE_THE_ANSWER


async def test_append_and_pop_happen_once_when_the_answer_is_lost(relay, relayed_client, sessions):
    client = relayed_client
    await client.create_session(sessions, "s", actor_id="a")
    relay.faults.append(LOSE_THE_ANSWER)
    assert len((await client.append(sessions, "s", [1, 2, 3])).items) == 3
    relay.faults.append(LOSE_THE_ANSWER)
    assert (await client.pop(sessions, "s")).data == 3
    assert [item.data async for item in client.list_items(sessions, "s")] == [1, 2]


async def test_a_write_that_cannot_be_repeated_is_not(relay, relayed_client, memory):
    relay.faults.append(LOSE_THE_ANSWER)
    with pytest.raises(errors.DeadlineExceeded):
        await relayed_client.put_entry(memory, "/log.md", "once", actor_id="a", append=True)
    assert await memory_of(relayed_client, memory, "a") == {"/log.md": "once"}


async def test_any_call_is_repeated_when_the_server_did_nothing(relay, relayed_client, sessions):
    relay.faults += [web.Response(status=429, headers={"Retry-After": "0"}), web.Response(status=503)]
    assert (await relayed_client.create_session(sessions, actor_id="a")).actor_id == "a"
    assert relay.requests == 3


async def test_a_lost_answer_is_not_reported_as_nothing_done(relay, relayed_client, sessions):
    await relayed_client.create_session(sessions, "s", actor_id="a")
    relay.faults += [LOSE_THE_ANSWER, web.Response(status=503), web.Response(status=503)]
    with pytest.raises(errors.DeadlineExceeded):
        await relayed_client.append(sessions, "s", [1])


@pytest.mark.parametrize("status", [200, 302, 404])
async def test_another_kind_of_server_is_named_as_such(relay, relayed_client, status):
    relay.faults.append(web.Response(status=status, text="<html>", headers={"Location": "/login"}))
    with pytest.raises(errors.ApiError, match="as Afterturn would") as raised:
        await relayed_client.get_session_store("chats")
    assert not isinstance(raised.value, errors.NotFound)


async def test_no_server():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        async with Client(f"http://127.0.0.1:{unused.getsockname()[1]}", token="t", retries=0) as client:
            with pytest.raises(errors.Unavailable, match=r"cannot reach http://127\.0\.0\.1"):
                await client.get_caller()
