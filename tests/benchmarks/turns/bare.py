"""A bare turn, with no framework: read the last 50 items as Python values, then append 2.

A store is an async context manager that gives `open_session()`, which gives that session's `turn()`.
"""

import json
import random
import string
import uuid
from contextlib import asynccontextmanager

import aiohttp
import msgspec

from tests.support.processes import ADMIN_TOKEN

TAIL = 50
POOL_SIZE = 16
STORE = "bench"

_letters = random.Random(0)


def message(role):
    """600 bytes as JSON."""
    frame = len(json.dumps({"role": role, "content": ""}))
    return {"role": role, "content": "".join(_letters.choices(string.ascii_lowercase + " " * 5, k=600 - frame))}


PAIR = [message("user"), message("assistant")]
HISTORY = [message(role) for role in ("user", "assistant") * (TAIL // 2)]


def _turns(create, read, append):
    async def open_session(messages=TAIL):
        session = await create(uuid.uuid4().hex)
        await append(session, HISTORY[:messages])

        async def turn():
            assert len(await read(session)) == TAIL
            await append(session, PAIR)

        return turn

    return open_session


@asynccontextmanager
async def sqlalchemy_engine(database_url):
    from sqlalchemy.ext.asyncio import create_async_engine

    engine = create_async_engine(database_url.replace("postgresql:", "postgresql+asyncpg:"), pool_size=POOL_SIZE)
    yield engine
    await engine.dispose()


@asynccontextmanager
async def openai_sqlalchemy(database_url):
    from agents.extensions.memory import SQLAlchemySession

    async def create(session_id):
        return SQLAlchemySession(session_id, engine=engine)

    async with sqlalchemy_engine(database_url) as engine:
        await SQLAlchemySession("setup", engine=engine, create_tables=True).get_items()
        yield _turns(create, lambda session: session.get_items(TAIL), lambda session, items: session.add_items(items))


class Rest:
    """Plain aiohttp."""

    def __init__(self, http, server):
        self.http, self.sessions = http, f"{server.url}/api/2.0/agents/session-stores/{STORE}/sessions"

    async def call(self, verb, path, body=None):
        async with self.http.request(verb, self.sessions + path, data=body and msgspec.json.encode(body)) as reply:
            assert reply.status == 200, await reply.text()
            return msgspec.json.decode(await reply.read())

    async def create(self, session_id, actor=None):
        return (await self.call("POST", f"?session_id={session_id}", {"actor_id": actor or session_id}))["session_id"]

    async def read(self, session):
        return [
            item["data"] for item in (await self.call("GET", f"/{session}/items?page_size={TAIL}"))["session_items"]
        ]

    async def append(self, session, items):
        body = {"items": [{"data": item} for item in items], "request_id": uuid.uuid4().hex}
        await self.call("POST", f"/{session}/items:append", body)


@asynccontextmanager
async def rest_calls(server):
    async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {ADMIN_TOKEN}"}) as http:
        yield Rest(http, server)


@asynccontextmanager
async def afterturn_rest(server):
    async with rest_calls(server) as calls:
        yield _turns(calls.create, calls.read, calls.append)


def store(place):
    """Takes a database's URL or a server."""
    return openai_sqlalchemy(place) if isinstance(place, str) else afterturn_rest(place)
