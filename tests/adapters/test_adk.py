import asyncio

import pytest
from google.adk.errors import StaleSessionError
from google.adk.errors.already_exists_error import AlreadyExistsError
from google.adk.errors.session_not_found_error import SessionNotFoundError
from google.adk.events import Event, EventActions
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.sessions import InMemorySessionService
from google.adk.sessions.base_session_service import GetSessionConfig
from google.genai import types

from afterturn.adapters.adk import MemoryService, SessionService
from tests.support.client_fixtures import listed

USER = {"app_name": "app", "user_id": "a"}
KEY = {**USER, "session_id": "s"}


def event(part="Hello", state=None, **fields):
    content = types.Content(role="user", parts=[types.Part(text=part) if isinstance(part, str) else part])
    return Event(author="user", content=content, actions=EventActions(state_delta=state or {}), **fields)


@pytest.fixture
def service(client, sessions):
    return SessionService(client, sessions)


async def test_state_and_events_match_adks_own_service(service):
    picture = types.Part.from_bytes(data=b"\xff\x00", mime_type="image/png")
    events = [
        event(picture, {"own": None, "user:name": "B", "app:mode": {"n": 10**20}, "temp:scratch": 1}),
        event(partial=True),
        event("Bye", {"more": [1.5]}),
    ]

    async def play(service):
        keys = [KEY, {**KEY, "session_id": "t"}, {**KEY, "user_id": "b"}, {**KEY, "app_name": "other"}]
        session = await service.create_session(**KEY, state={"own": 1, "kept": 2, "user:name": "A", "temp:x": 3})
        for key in keys[1:]:
            await service.create_session(**key)
        for original in events:
            await service.append_event(session, original.model_copy(deep=True))
        found = [session, *[await service.get_session(**key) for key in keys]]
        lists = [await service.list_sessions(**scope) for scope in (USER, {"app_name": "app"})]
        return (
            [(each.state, each.events) for each in found],
            [{(each.user_id, each.id) for each in listing.sessions} for listing in lists],
            await service.get_user_state(**USER),
        )

    assert await play(service) == await play(InMemorySessionService())
    assert [each.id for each in (await service.list_sessions(**USER)).sessions] == ["t", "s"]


async def test_taken_stale_and_deleted_sessions(service):
    session = await service.create_session(**KEY)
    with pytest.raises(AlreadyExistsError):
        await service.create_session(**KEY)
    stale = await service.get_session(**KEY)
    await asyncio.gather(*(service.append_event(session, event(str(n))) for n in range(5)))
    with pytest.raises(StaleSessionError):
        await service.append_event(stale, event(state={"user:name": "lost"}))
    fresh = await service.get_session(**KEY)
    assert (fresh.events, fresh.state, stale.events) == (session.events, {}, [])
    await service.delete_session(**KEY)
    assert await service.get_session(**KEY) is None
    with pytest.raises(SessionNotFoundError):
        await service.append_event(session, event())


async def test_shared_state_loses_no_key_and_is_erased_with_its_user(client, sessions, service):
    await asyncio.gather(*(service.create_session(**USER, state={f"user:{n}": n, f"app:{n}": n}) for n in range(6)))
    assert len((await service.create_session(**USER)).state) == 12
    await client.erase_sessions(sessions, "a")
    assert (await service.create_session(**USER)).state == {f"app:{n}": n for n in range(6)}


async def test_a_window_keeps_the_state_and_never_splits_a_call_from_its_response(service):
    call = types.Part(function_call=types.FunctionCall(id="c", name="look"))
    response = types.Part(function_response=types.FunctionResponse(id="c", name="look", response={}))
    events = [event(part, {"step": n}, timestamp=n + 1) for n, part in enumerate(["first", call, response, "last"])]
    await service.append_events(await service.create_session(**KEY), events)
    for window, expected in [
        ({"num_recent_events": 0}, []),
        ({"num_recent_events": 2}, events[3:]),
        ({"num_recent_events": 3}, events[1:]),
        ({"num_recent_events": 9, "after_timestamp": 2}, events[1:]),
    ]:
        session = await service.get_session(**KEY, config=GetSessionConfig(**window))
        assert (session.events, session.state) == (expected, {"step": 3})


@pytest.mark.parametrize("kept_elsewhere", [False, True])
async def test_a_session_is_added_to_memory_once(client, sessions, memory, service, kept_elsewhere):
    service = InMemorySessionService() if kept_elsewhere else service
    memories, session = MemoryService(client, memory, sessions), await service.create_session(**KEY)
    await service.append_event(session, event("I am allergic to peanuts."))
    for _ in range(2):
        await memories.add_session_to_memory(session)
    (found,) = (await memories.search_memory(**USER, query="allergies " * 1000)).memories
    assert found.content.parts[0].text.count("peanuts") == 1
    assert [stored.item_count for stored in await listed(client.list_sessions(sessions))] == [1]


async def test_memories_are_added_and_deleted_for_one_user(client, memory):
    memories = MemoryService(client, memory)
    await memories.add_memory(**USER, memories=[MemoryEntry(content=event("Keeps bees").content)])
    assert (await memories.search_memory(app_name="app", user_id="b", query="bees")).memories == []
    (found,) = (await memories.search_memory(**USER, query="bees")).memories
    await memories.delete_memory(app_name="app", user_id="b", memory_id=found.id)
    assert [kept.id for kept in (await memories.search_memory(**USER, query="bees")).memories] == [found.id]
    await memories.delete_memory(**USER, memory_id=found.id)
    assert (await memories.search_memory(**USER, query="bees")).memories == []
