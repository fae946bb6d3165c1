"""One agent turn on each store: read the last 50 items as Python values, then append 2.

A store is an async context manager that gives `open_session()`, which gives that session's `turn()`.
"""

import json
import random
import string
import uuid
from contextlib import asynccontextmanager

import aiohttp
import asyncpg
import grpc
import msgspec

from afterturn.v1 import sessions_pb2 as pb
from afterturn.v1.sessions_pb2_grpc import SessionStoreStub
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
    async def open_session():
        session = await create(uuid.uuid4().hex)
        await append(session, HISTORY)

        async def turn():
            assert len(await read(session)) == TAIL
            await append(session, PAIR)

        return turn

    return open_session


async def _itself(session_id):
    return session_id


@asynccontextmanager
async def bare_asyncpg(database_url):
    """The floor: no network hop, no token, no session row and no protection against repeats."""

    async def read(session):
        rows = await pool.fetch("SELECT data FROM items WHERE session = $1 ORDER BY id DESC LIMIT $2", session, TAIL)
        return [msgspec.json.decode(row[0]) for row in rows]

    async def append(session, items):
        texts = [msgspec.json.encode(item).decode() for item in items]
        await pool.execute("INSERT INTO items (session, data) SELECT $1, unnest($2::text[])", session, texts)

    async def keep(_connection):
        pass

    async with asyncpg.create_pool(database_url, min_size=POOL_SIZE, max_size=POOL_SIZE, reset=keep) as pool:
        await pool.execute("CREATE TABLE items (id bigserial, session text, data text, PRIMARY KEY (session, id))")
        yield _turns(_itself, read, append)


def _engine(database_url):
    from sqlalchemy.ext.asyncio import create_async_engine

    return create_async_engine(database_url.replace("postgresql:", "postgresql+asyncpg:"), pool_size=POOL_SIZE)


@asynccontextmanager
async def openai_sqlalchemy(database_url):
    from agents.extensions.memory import SQLAlchemySession

    async def create(session_id):
        return SQLAlchemySession(session_id, engine=engine)

    engine = _engine(database_url)
    await SQLAlchemySession("setup", engine=engine, create_tables=True).get_items()
    yield _turns(create, lambda session: session.get_items(TAIL), lambda session, items: session.add_items(items))
    await engine.dispose()


@asynccontextmanager
async def google_adk(database_url):
    from google.adk.events import Event
    from google.adk.sessions import DatabaseSessionService
    from google.adk.sessions.base_session_service import GetSessionConfig
    from google.genai.types import Content, Part

    async def create(session_id):
        return [await service.create_session(app_name="bench", user_id=session_id, session_id=session_id)]

    async def read(held):
        names = {"app_name": "bench", "user_id": held[0].id, "session_id": held[0].id}
        held[0] = await service.get_session(**names, config=GetSessionConfig(num_recent_events=TAIL))
        return held[0].events

    async def append(held, items):
        for item in items:
            event = Event(author=item["role"], content=Content(role="user", parts=[Part(text=item["content"])]))
            await service.append_event(held[0], event)

    engine = _engine(database_url)
    service = DatabaseSessionService(db_engine=engine)
    yield _turns(create, read, append)
    await engine.dispose()


@asynccontextmanager
async def langgraph(database_url):
    """The state is trimmed to 50 messages, or its cost would grow with every turn."""
    from langgraph.checkpoint.base import empty_checkpoint
    from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
    from psycopg.rows import dict_row
    from psycopg_pool import AsyncConnectionPool

    async def create(session_id):
        # A saver each, since one saver runs one statement at a time.
        config = {"configurable": {"thread_id": session_id, "checkpoint_ns": ""}}
        return {"saver": AsyncPostgresSaver(pool), "config": config, "messages": [], "version": None}

    async def read(thread):
        saved = await thread["saver"].aget_tuple(thread["config"])
        thread["messages"] = saved.checkpoint["channel_values"]["messages"]
        return thread["messages"]

    async def append(thread, items):
        thread["version"] = thread["saver"].get_next_version(thread["version"], None)
        versions, values = {"messages": thread["version"]}, {"messages": (thread["messages"] + items)[-TAIL:]}
        checkpoint = empty_checkpoint() | {"channel_values": values, "channel_versions": versions}
        await thread["saver"].aput(thread["config"], checkpoint, {}, versions)

    options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
    async with AsyncConnectionPool(database_url, min_size=POOL_SIZE, kwargs=options, open=False) as pool:
        await AsyncPostgresSaver(pool).setup()
        yield _turns(create, read, append)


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


@asynccontextmanager
async def afterturn_client(server):
    async def create(session_id):
        return (await client.create_session(STORE, actor_id=session_id)).session_id

    async def read(session):
        return [item.data for item in await client.last_items(STORE, session, TAIL)]

    async with server.client() as client:
        yield _turns(create, read, lambda session, items: client.append(STORE, session, items))


@asynccontextmanager
async def afterturn_grpc(server):
    token = [("authorization", f"Bearer {ADMIN_TOKEN}")]

    async def create(session_id):
        request = pb.CreateSessionRequest(parent=f"session-stores/{STORE}", session={"actor_id": session_id})
        return (await stub.CreateSession(request, metadata=token)).name

    async def read(session):
        request = pb.ListSessionItemsRequest(parent=session, page_size=TAIL, item_format=pb.ITEM_FORMAT_JSON_PAGE)
        page = await stub.ListSessionItems(request, metadata=token)
        return [item["data"] for item in msgspec.json.decode(page.session_items_json)]

    async def append(session, items):
        new = [pb.SessionItem(data_json=msgspec.json.encode(item)) for item in items]
        request = pb.AppendSessionItemsRequest(parent=session, items=new, request_id=uuid.uuid4().hex)
        request.item_format = pb.ITEM_FORMAT_IDS_ONLY
        await stub.AppendSessionItems(request, metadata=token)

    async with grpc.aio.insecure_channel(server.address) as channel:
        stub = SessionStoreStub(channel)
        yield _turns(create, read, append)
