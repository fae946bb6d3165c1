"""Calls that share an RPC between roles behave as if each had come alone."""

import asyncio

import grpc
import pytest

from afterturn.access.call import Credentials
from afterturn.errors import DeadlineExceeded, PermissionDenied
from afterturn.server import metadata, relay
from afterturn.v1 import session_feed_pb2, sessions_pb2
from tests.support.api import eventually
from tests.support.processes import INTERNAL_TOKEN
from tests.support.stack import running


@pytest.fixture
async def gateway(stack):
    """In front of the shared stack."""
    async with running(None, ["gateway"], sessions_address=stack.address) as apart:
        yield apart


async def test_each_call_keeps_its_own_token_and_answer(gateway, sessions):
    api = gateway.rest
    names = await asyncio.gather(*(api.session(sessions, "a", n) for n in range(70)))
    _, stranger = await api.principal()
    callers = [api, stranger, api.using("wrong")]
    answers = await asyncio.gather(*(callers[n % 3].send("GET", f"{name}/items") for n, name in enumerate(names)))
    assert [status for status, _ in answers] == [(200, 403, 401)[n % 3] for n in range(70)]
    assert all(b'"data":%d,' % n in body for n, (status, body) in enumerate(answers) if status == 200)


async def test_a_slow_call_holds_up_no_other_and_ends_at_its_own_deadline(gateway, stack, sessions):
    locked, free = [await gateway.rest.session(sessions, actor, 1) for actor in ("relay-locked", "free")]

    def pop(session, timeout):
        request, token = sessions_pb2.PopSessionItemRequest(parent=session), Credentials(f"Bearer {stack.token}")
        return asyncio.create_task(
            gateway.runtime.router.call(request, sessions_pb2.PopSessionItemResponse, token, timeout)
        )

    async def nothing_waits():
        return not await stack.db.fetchval("SELECT count(*) FROM pg_locks WHERE NOT granted")

    async with stack.db.transaction() as connection:
        await connection.execute("SELECT FROM sessions.sessions WHERE actor_id = 'relay-locked' FOR UPDATE")
        hurried, abandoned, quick = pop(locked, 0.2), pop(locked, None), pop(free, None)
        assert (await quick).HasField("item")
        with pytest.raises(DeadlineExceeded):
            await hurried
        assert not abandoned.done()
        abandoned.cancel()
        await asyncio.sleep(0.1)
        await eventually(nothing_waits)
    assert await gateway.rest.history(locked) == [1]


async def test_the_relay_is_no_way_into_an_internal_method(stack, sessions):
    call = relay.Call(
        path="/afterturn.v1.SessionFeed/OpenFeed",
        metadata={"authorization": f"Bearer {stack.token}", "afterturn-acting-for": "1"},
        request=session_feed_pb2.OpenFeedRequest(store=sessions).SerializeToString(),
        timeout_seconds=30,
    )
    with pytest.raises(PermissionDenied):
        await relay.RelayClient(stack.channel, metadata.as_role(INTERNAL_TOKEN.encode().hex())).call(call)


@pytest.mark.parametrize("shown", [[], metadata.as_role("00")])
async def test_the_relay_is_refused_without_the_internal_token(stack, shown):
    call = relay.Call(
        path="/afterturn.v1.SessionStore/ListSessionStores",
        metadata={"authorization": f"Bearer {stack.token}"},
        timeout_seconds=30,
    )
    for _ in range(50):
        with pytest.raises(grpc.aio.AioRpcError) as refusal:
            await relay.RelayClient(stack.channel, shown).call(call)
        assert refusal.value.code() is grpc.StatusCode.UNAUTHENTICATED


@pytest.mark.parametrize("token", [None, "another-internal-token"])
async def test_a_gateway_works_without_the_internal_token(stack, sessions, token):
    async with running(None, ["gateway"], sessions_address=stack.address, internal_token=token) as gateway:
        names = await asyncio.gather(*(gateway.rest.session(sessions, "a", n) for n in range(10)))
        assert await gateway.rest.history(names[3]) == [3]
