"""Processes die and connections break under concurrent writers."""

import asyncio
import itertools
import os
import signal
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from urllib.parse import parse_qs, urlsplit

import aiohttp
import pytest

from afterturn.db.embedded import embedded_postgres
from afterturn.server.serve import serving
from afterturn.server.settings import ServerSettings
from tests.support.api import Api, RestTransport, eventually, unique
from tests.support.processes import ADMIN_TOKEN, serve
from tests.support.stack import running


class Writers:
    """Each appends numbered pairs to a shared session, and repeats an append until it is acknowledged."""

    def __init__(self, api, session):
        self.api, self.session = api, session
        self.acknowledged = [0] * 6
        self.stopping = False
        self.tasks = [asyncio.create_task(self.write(writer)) for writer in range(len(self.acknowledged))]

    async def write(self, writer):
        for number in itertools.takewhile(lambda _: not self.stopping, itertools.count()):
            body = {"items": [{"data": [writer, number, half]} for half in (0, 1)], "request_id": f"{writer}-{number}"}
            await eventually(lambda body=body: self.attempt(body))
            self.acknowledged[writer] += 1

    async def attempt(self, body):
        with suppress(aiohttp.ClientError):
            status, answer = await self.api.send("POST", f"{self.session}/items:append", body)
            assert status in (200, 503), answer
            return status == 200

    async def progress(self):
        target = min(self.acknowledged) + 5

        async def reached():
            return min(self.acknowledged) >= target or any(task.done() for task in self.tasks)

        await eventually(reached)

    async def stop_and_check(self):
        self.stopping = True
        await asyncio.gather(*self.tasks)
        history = await self.api.history(self.session)
        assert [[*item[:2], 1] for item in history[::2]] == history[1::2]
        for writer, count in enumerate(self.acknowledged):
            assert [number for author, number, _ in history[::2] if author == writer] == list(range(count))


async def test_no_acknowledged_item_is_lost_when_the_service_or_postgres_is_killed(tmp_path):
    async with (
        embedded_postgres(tmp_path / "postgres") as postgres,
        serve("sessions", "gateway", database_url=postgres.url) as server,
        aiohttp.ClientSession() as http,
    ):
        api = Api(RestTransport(http, server.url), ADMIN_TOKEN)
        writers = Writers(api, await api.session(await api.session_store(), "a"))
        await writers.progress()
        await server.kill()
        await server.start()
        await writers.progress()
        os.kill(postgres.pid, signal.SIGKILL)
        await postgres.start()
        await writers.progress()
        await postgres.stop()
        await postgres.start()
        await writers.progress()
        await writers.stop_and_check()


class Cutter:
    """A proxy that, once armed with some text, passes a request holding it on, and drops the answer."""

    def __init__(self, connect, is_answer):
        self.connect, self.is_answer = connect, is_answer
        self.marker = None

    async def relay(self, client_reader, client_writer):
        server_reader, server_writer = await self.connect()
        doomed = False

        async def pump(reader, writer):
            nonlocal doomed
            with suppress(ConnectionError):
                while chunk := await reader.read(1 << 16):
                    if writer is server_writer and self.marker and self.marker in chunk:
                        doomed, self.marker = True, None
                    elif writer is client_writer and doomed and self.is_answer(chunk):
                        break
                    writer.write(chunk)
            client_writer.close()
            server_writer.close()

        await asyncio.gather(pump(client_reader, server_writer), pump(server_reader, client_writer))


@asynccontextmanager
async def cut_before_postgres_answers(database_url):
    url = urlsplit(database_url)
    socket = "{host[0]}/.s.PGSQL.{port[0]}".format(**parse_qs(url.query))
    # Postgres says that it is ready again only after the commit.
    cutter = Cutter(lambda: asyncio.open_unix_connection(socket), lambda chunk: chunk.endswith(b"Z\0\0\0\5I"))
    async with await asyncio.start_server(cutter.relay, "127.0.0.1", 0) as proxy:
        proxied = f"postgresql://{url.username}@127.0.0.1:{proxy.sockets[0].getsockname()[1]}{url.path}?sslmode=disable"
        async with running(proxied, ["sessions", "gateway"]) as stack:
            yield stack.rest, cutter


@asynccontextmanager
async def cut_before_the_service_answers(database_url):
    async with running(database_url, ["sessions"]) as service:
        port = service.runtime.grpc_port
        cutter = Cutter(lambda: asyncio.open_connection("127.0.0.1", port), lambda chunk: b"item_id" in chunk)
        async with await asyncio.start_server(cutter.relay, "127.0.0.1", 0) as proxy:
            address = f"127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
            async with running(None, ["gateway"], sessions_address=address) as gateway:
                yield gateway.rest, cutter


@pytest.mark.parametrize("arrangement", [cut_before_postgres_answers, cut_before_the_service_answers])
async def test_a_lost_answer_invites_a_retry_only_when_that_is_safe(database_url, arrangement):
    async with arrangement(database_url) as (api, cutter):
        session = await api.session(await api.session_store(), "a")
        first, second = unique("first"), unique("second")
        append = ("POST", f"{session}/items:append")

        cutter.marker = first.encode()
        assert await api.refusal(*append, {"items": [{"data": first}]}) == "504 DEADLINE_EXCEEDED"
        cutter.marker = second.encode()
        assert await api.refusal(*append, {"items": [{"data": second}], "request_id": "r"}) == "503 UNAVAILABLE"
        assert await api.history(session) == [first, second]
        await api.append(session, second, request_id="r")
        assert await api.history(session) == [first, second]


async def test_a_locked_session_does_not_hold_up_the_others(database_url):
    async with running(database_url, ["sessions", "gateway"], database_pool_size=3) as stack:
        api, store = stack.rest, await stack.rest.session_store()
        locked = await api.session(store, "locked")
        async with stack.db.transaction() as connection:
            await connection.execute("SELECT FROM sessions.sessions WHERE actor_id = 'locked' FOR UPDATE")
            waiting = [asyncio.create_task(api.append(locked, n)) for n in range(10)]
            assert await api.history(await api.session(store, "free", 1)) == [1]
            assert not any(task.done() for task in waiting)
        await asyncio.gather(*waiting)


async def newest(api, session):
    return [item["data"] for item in (await api("GET", f"{session}/items"))["session_items"]]


async def test_replicas_start_together_and_see_each_others_writes(database_url):
    async with AsyncExitStack() as stack:
        settings = ServerSettings(database_url=database_url, admin_token=ADMIN_TOKEN, port=0, grpc_port=None)
        starting = [stack.enter_async_context(serving(["sessions", "gateway"], settings)) for _ in range(2)]
        ports = [runtime.port for runtime in await asyncio.gather(*starting)]
        http = await stack.enter_async_context(aiohttp.ClientSession())
        one, other = (Api(RestTransport(http, f"http://127.0.0.1:{port}"), ADMIN_TOKEN) for port in ports)
        store = await one.session_store()
        session = await one.session(store, "a", 1, session_id="s")
        assert await newest(other, session) == [1]
        await one.append(session, 2)
        await other.append(session, 3)
        assert await newest(other, session) == [3, 2, 1]
        await one("POST", f"{session}/items:pop")
        assert await newest(other, session) == [2, 1]
        await one("DELETE", store)
        await one("POST", "session-stores", session_store_id=store.partition("/")[2])
        await one.session(store, "a", 3, session_id="s")
        assert await newest(other, session) == [3]
