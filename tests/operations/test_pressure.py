"""Overload, deadlines and draining, with calls held up by a lock in the database."""

import asyncio
import signal
from contextlib import asynccontextmanager

import aiohttp
import asyncpg
import pytest

from tests.support.api import Api, RestTransport, eventually
from tests.support.processes import ADMIN_TOKEN, serve
from tests.support.scrape import total
from tests.support.stack import running

WAITING = """SELECT count(*) FROM pg_locks
             WHERE NOT granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""


@asynccontextmanager
async def sessions_locked(database_url):
    """Yields a function that returns once that many statements are waiting for the lock."""
    connection = await asyncpg.connect(database_url)

    async def waiting(count):
        async def reached():
            return await connection.fetchval(WAITING) == count

        await eventually(reached)

    try:
        await connection.execute("BEGIN; LOCK sessions.items IN EXCLUSIVE MODE")
        yield waiting
    finally:
        await connection.close()


async def new_session(api):
    return await api.session(await api.session_store(), "ana")


async def test_a_full_server_refuses_at_once_and_stores_nothing_it_refused(database_url):
    async with running(database_url, ["gateway", "sessions"], max_concurrent_requests=1) as stack:
        api, http = stack.rest, stack.rest.transport.http
        session = await new_session(api)
        async with sessions_locked(database_url) as waiting:
            admitted = asyncio.create_task(api.append(session, "admitted"))
            await waiting(1)
            body = {"items": [{"data": "refused"}]}
            async with http.post(f"{stack.url}/api/2.0/agents/{session}/items:append", json=body) as reply:
                assert (reply.status, reply.headers["Retry-After"]) == (429, "1")
            assert await stack.grpc.refusal("POST", f"{session}/items:append", body) == "429 RESOURCE_EXHAUSTED"
            async with http.get(f"{stack.url}/readyz") as reply:
                assert reply.status == 200
        await admitted
        assert await api.history(session) == ["admitted"]


async def test_a_deadline_crosses_the_gateway_and_cancels_the_statement(database_url):
    async with (
        running(database_url, ["sessions"]) as service,
        running(None, ["gateway"], sessions_address=service.address) as gateway,
    ):
        session, http = await new_session(gateway.rest), gateway.rest.transport.http
        headers = {"Authorization": f"Bearer {gateway.token}", "X-Server-Timeout": "3"}
        url = f"{gateway.url}/api/2.0/agents/{session}/items:append"
        async with sessions_locked(database_url) as waiting:
            call = asyncio.ensure_future(http.post(url, json={"items": [{"data": "late"}]}, headers=headers))
            await waiting(1)
            async with await call as reply:
                assert reply.status == 504
            await waiting(0)
        assert await gateway.rest.history(session) == []


async def test_sigterm_closes_the_port_and_finishes_the_call_in_progress(database_url):
    async with serve("gateway", "sessions", database_url=database_url) as server, aiohttp.ClientSession() as http:
        api = Api(RestTransport(http, server.url), ADMIN_TOKEN)
        session = await new_session(api)

        async def is_closed():
            with pytest.raises(aiohttp.ClientError):
                while True:
                    await server.get("/healthz")

        async with sessions_locked(database_url) as waiting:
            call = asyncio.create_task(api.append(session, "in progress"))
            await waiting(1)
            server.signal(signal.SIGTERM)
            await is_closed()
        assert [item["data"] for item in await call] == ["in progress"]
        assert await server.wait() == 0


async def test_a_rolling_restart_fails_no_call_that_is_retried_once(database_url):
    first, second = (serve("sessions", database_url=database_url) for _ in range(2))
    addresses = f"ipv4:{first.address},{second.address}"
    async with first, second, running(None, ["gateway"], sessions_address=addresses) as gateway:
        api, done = gateway.rest, asyncio.Event()

        async def write():
            session, count = await new_session(api), 0
            while not done.is_set():
                body = {"items": [{"data": count}], "request_id": str(count)}
                if (await api.send("POST", f"{session}/items:append", body))[0] == 503:
                    await api("POST", f"{session}/items:append", body)
                count += 1
                await asyncio.sleep(0.02)
            assert await api.history(session) == list(range(count))

        writers = [asyncio.create_task(write()) for _ in range(4)]
        try:
            for replica in (first, second):
                await eventually(lambda replica=replica: appends(replica))
                assert await replica.stop() == 0
                await replica.start()
                await eventually(lambda replica=replica: appends(replica))
        finally:
            done.set()
            await asyncio.gather(*writers)


async def appends(replica):
    return await total(replica, "afterturn_request_seconds_count", method="SessionStore.AppendSessionItems")
