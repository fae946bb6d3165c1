"""Fixtures and steps for the tests of the Python client and of what is built on it."""

import asyncio

import pytest

from afterturn import Client
from tests.support.api import unique
from tests.support.relay import relay_to


async def listed(elements):
    return [element async for element in elements]


async def distil(client, pipeline):
    run = await client.wait_for_run((await client.run_pipeline(pipeline.name)).name)
    assert (run.state, run.stats.items_unreadable) == ("SUCCEEDED", 0), run
    return run


async def memory_of(client, store, actor_id):
    return {entry.path: entry.content async for entry in client.list_entries(store, actor_id=actor_id)}


@pytest.fixture
async def client(stack):
    async with Client(stack.url, token=stack.token) as client:
        yield client


@pytest.fixture
async def relay(stack):
    async with relay_to(stack.url) as relay:
        yield relay


@pytest.fixture
async def relayed_client(stack, relay):
    async with Client(relay.url, token=stack.token, retries=2) as client:
        yield client


@pytest.fixture
async def searchable(client):
    return (await client.create_session_store(unique("s"), searchable=True)).name


async def indexed(client, store, actor_id):
    async with asyncio.timeout(120):
        while (await client.search_conversations(store, "anything", actor_id=actor_id)).pending_items:
            await asyncio.sleep(0.1)
