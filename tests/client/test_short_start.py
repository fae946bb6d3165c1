import asyncio

import pytest

from afterturn import Client, errors
from tests.support.api import unique


async def test_many_at_once_get_one_pipeline(client):
    chats, memories = unique("s"), unique("m")
    pipelines = await asyncio.gather(*(client.set_up(chats, memories) for _ in range(8)))
    assert len({pipeline.name for pipeline in pipelines}) == 1
    assert pipelines[0].dreamer_policy.trigger == "ALWAYS_ON"
    assert (await client.get_session_store(chats)).searchable


async def test_what_exists_keeps_its_settings_and_becomes_searchable(client):
    chats = await client.create_session_store(unique("s"), description="Support")
    memories = await client.create_memory_store(unique("m"))
    pipeline = await client.create_pipeline(chats.name, memories.name, time_zone="Europe/Prague")
    assert await client.set_up(chats.name, memories.name) == pipeline
    chats = await client.get_session_store(chats.name)
    assert (chats.description, chats.searchable) == ("Support", True)


async def test_the_pipeline_of_a_deleted_store_is_not_taken(client):
    chats, memories = unique("s"), unique("m")
    old = await client.set_up(chats, memories)
    await client.delete_memory_store(memories)
    new = await client.set_up(chats, memories)
    assert old.name != new.name == (await client.set_up(chats, memories)).name


async def test_the_pipeline_of_another_principal(client):
    pipeline = await client.set_up(unique("s"), unique("m"))
    other = unique("p")
    await client.create_principal(other)
    for store in (pipeline.session_store, pipeline.memory_store):
        await client.grant(store, other, "WRITE")
    async with Client(client.url, token=(await client.create_token(other)).token) as theirs:
        with pytest.raises(errors.PermissionDenied, match="only its creator or an admin"):
            await theirs.set_up(pipeline.session_store, pipeline.memory_store)
