"""The two routes under a session: extraction and the transcript."""

import pytest

from tests.pipelines.scripts import LONG_HISTORY, PARROT, TORTOISE, counts, said
from tests.support.api import DENIED, INVALID, MISSING, assistant, user
from tests.support.scripted_model import Refusal


async def test_extraction_writes_one_session_and_moves_no_checkpoint(api, model, sessions, memory, pipeline):
    session = await api.session(sessions, "a", user(TORTOISE))
    await api.session(sessions, "a", user(PARROT))
    body = {"memory_store": memory.split("/")[1], "instructions": "Mind the pets."}
    extraction = await api("POST", f"{session}/extractions", body)
    assert extraction["entries"] == await api.entries(memory, "a")
    assert await api.memory_text(memory, "a") == TORTOISE and "Mind the pets." in model.shown("scripted")
    assert "entries" not in await api("POST", f"{session}/extractions", body)
    assert counts(await api.run(pipeline), "sessions_read") == (2,)
    assert await api.memory_text(memory, "a") == f"{TORTOISE}\n{PARROT}"


@pytest.mark.parametrize("dry_run", [True, False])
async def test_extraction_covers_a_session_of_several_windows(rest, model, sessions, memory, dry_run):
    session = await rest.session(sessions, "a", *said(LONG_HISTORY))
    entries = (await rest("POST", f"{session}/extractions", {"memory_store": memory, "dry_run": dry_run}))["entries"]
    assert sorted(line for entry in entries for line in entry["content"].splitlines()) == LONG_HISTORY
    assert all(entry["name"].startswith(memory) and entry["actor_id"] == "a" and entry["path"] for entry in entries)
    assert len(await rest.entries(memory, "a")) == (0 if dry_run else len(entries))


async def test_extraction_respects_an_erasure(rest, model, sessions, memory):
    session = await rest.session(sessions, "a", user(TORTOISE))
    await rest("POST", f"{memory}/actors:erase", {"actor_id": "a"})
    await rest.append(session, user(PARROT))
    await rest("POST", f"{session}/extractions", {"memory_store": memory})
    assert await rest.memory_text(memory, "a") == PARROT and "Zorblat" not in model.shown()


async def test_extraction_refusals(api, model, sessions, memory):
    session = await api.session(sessions, "a", user(TORTOISE))
    route, body = f"{session}/extractions", {"memory_store": memory}
    assert await api.refusal("POST", route) == INVALID
    assert await api.refusal("POST", f"{sessions}/sessions/none/extractions", body) == MISSING
    principal, reader = await api.principal()
    assert await reader.refusal("GET", f"{session}/transcript") == DENIED
    for store in (sessions, memory):
        await api.grant(store, principal, "READ")
    assert await reader.refusal("POST", route, body | {"dry_run": True}) == DENIED
    model.script = lambda prompt: Refusal(401)
    refusal = await api.refusal("POST", route, body)
    assert refusal == "400 FAILED_PRECONDITION" and "AFTERTURN_LLM_API_KEY" in refusal.message


async def test_a_transcript_shows_items_as_turns_from_any_point(api, sessions):
    call = {"type": "function_call", "name": "weather", "arguments": "{}", "call_id": "c"}
    session = await api.session(sessions, "a", user("Rain \ud800?"), call, 42, assistant("No."))
    items = await api.every(f"{session}/transcript", "transcript_items", order_by="create_time asc", page_size=3)
    assert [item.get("turns") for item in items] == [
        [{"role": "USER", "text": "Rain \ufffd?"}],
        [{"role": "TOOL_CALL", "text": "{}", "tool_name": "weather"}],
        None,
        [{"role": "ASSISTANT", "text": "No."}],
    ]
    assert [item.get("unreadable", False) for item in items] == [False, False, True, False]
    earlier = await api("GET", f"{session}/transcript", start_item_id=items[1]["item_id"])
    assert earlier["transcript_items"] == [items[1], items[0]]
