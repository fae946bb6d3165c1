"""Afterturn inside the test process, on real sockets and a real Postgres."""

import os
import uuid
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from unittest import mock

import aiohttp
import asyncpg
import grpc

from afterturn.server.runtime import Runtime
from afterturn.server.serve import ROLES, serving
from afterturn.server.settings import ServerSettings
from tests.support.api import Api, GrpcTransport, RestTransport
from tests.support.processes import ADMIN_TOKEN, INTERNAL_TOKEN


@dataclass
class Stack:
    runtime: Runtime
    url: str
    address: str
    channel: grpc.aio.Channel
    # Both call as the admin.
    rest: Api
    grpc: Api
    token: str = ADMIN_TOKEN

    @property
    def db(self):
        return self.runtime.db


async def create_database(postgres):
    """The URL of a new, empty database."""
    name = f"test_{uuid.uuid4().hex}"
    connection = await asyncpg.connect(postgres.url)
    try:
        await connection.execute(f"CREATE DATABASE {name}")
    finally:
        await connection.close()
    return postgres.url.replace("/postgres?", f"/{name}?")


@asynccontextmanager
async def running(database_url, roles=tuple(ROLES), **settings):
    """Keywords are settings, read as the roles start: `llm_model="x"` stands for AFTERTURN_LLM_MODEL=x."""
    settings = {"admin_token": ADMIN_TOKEN, "internal_token": INTERNAL_TOKEN, "drain_seconds": 2, **settings}
    settings = {"database_url": database_url, "port": 0, "grpc_port": 0, **settings}
    variables = {f"AFTERTURN_{name.upper()}": str(value) for name, value in settings.items() if value is not None}
    async with AsyncExitStack() as stack:
        with mock.patch.dict(os.environ, variables):
            runtime = await stack.enter_async_context(serving(roles, ServerSettings.load()))
        url, address = f"http://127.0.0.1:{runtime.port}", f"127.0.0.1:{runtime.grpc_port}"
        http = await stack.enter_async_context(aiohttp.ClientSession())
        unlimited = [("grpc.max_receive_message_length", -1)]
        channel = await stack.enter_async_context(grpc.aio.insecure_channel(address, unlimited))
        rest, over_grpc = Api(RestTransport(http, url), ADMIN_TOKEN), Api(GrpcTransport(channel), ADMIN_TOKEN)
        yield Stack(runtime, url, address, channel, rest, over_grpc)
