"""Writes this release's folder under releases/. Run once, when releasing."""

import asyncio
import json
import shutil
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from urllib.parse import parse_qsl

from afterturn.db.embedded import embedded_postgres
from tests.compatibility.names import public_names
from tests.support.api import assistant, eventually, user
from tests.support.stack import running

RELEASES = Path(__file__).parent / "releases"
SESSIONS, MEMORY = "session-stores/chats", "memory-stores/notes"
SESSION = f"{SESSIONS}/sessions/first"
ODD_ITEM = rb'{"z":1.0,"a":["\u0000\ud83d",123456789012345678901234567890]}'


async def fill(api):
    """Something in every table that outlives a run. Returns the paths whose answers are recorded."""
    chats = {"description": "Chats", "metadata": {"k": "v"}, "searchable": True}
    await api("POST", "session-stores", chats, session_store_id="chats")
    await api("POST", "memory-stores", {"display_name": "Notes"}, managed_memory_store_id="notes")
    await api("POST", "principals", {"name": "reader", "principal_type": "USER"})
    await api("POST", "principals/reader/tokens")
    for store in (SESSIONS, MEMORY):
        await api.grant(store, {"name": "reader", "principal_type": "USER"}, "READ")

    await api.session(SESSIONS, "ana", "cleared", session_id="first", metadata={"app": "shop"})
    await api("POST", f"{SESSION}/items:clear")
    await api.append(SESSION, user("I am allergic to peanuts."), assistant("Noted."), user("I live in Lisbon."))
    odd = b'{"items":[{"data":%s,"dedupe_key":"odd","event_time":"2024-03-10T12:00:00Z"}]}' % ODD_ITEM
    await api("POST", f"{SESSION}/items:append", odd)
    await api.append(SESSION, "popped", request_id="r")
    await api("POST", f"{SESSION}/items:pop", {"request_id": "r"})
    await api.session(SESSIONS, "ana", session_id="child", parent_session_id="first")
    await api("POST", f"{SESSIONS}/sessions:fork", {"source_session_id": "first", "actor_id": "ana", "session_id": "f"})
    await api.session(SESSIONS, "erased", user("I always prefer email over phone calls."), session_id="gone")
    await api.remember(MEMORY, "ana", "/pets.md", "Keeps bees", description="Animals", pinned=True)

    pipeline = await api.pipeline(SESSIONS, MEMORY, max_tokens_per_run=1000, time_zone="Europe/Lisbon")
    first_run = await api.run(pipeline)
    await give_a_past(api, pipeline)
    (lisbon,) = [entry for entry in await api.entries(MEMORY, "ana") if "Lisbon" in entry["content"]]
    await api("DELETE", lisbon["name"])
    await api("POST", f"{MEMORY}/actors:erase", {"actor_id": "erased"})
    await api.append(SESSION, user("I work as a nurse."))
    dry_run = await api.run(pipeline, dry_run=True)

    entries = [entry["name"] for entry in await api.entries(MEMORY, "ana")]
    changes = [change["name"] for change in await api.every(f"{MEMORY}/changes", "memory_changes")]
    return [
        *("session-stores", "memory-stores", "memory-pipelines", "principals", "principals/reader/tokens"),
        *(f"{store}/{part}" for store in (SESSIONS, MEMORY) for part in ("permissions", "actors")),
        *(f"{SESSIONS}/sessions", f"{SESSION}/items", f"{SESSIONS}/sessions/f/items", f"{pipeline}/runs"),
        *(f"{run['name']}/actors" for run in (first_run, dry_run)),
        *entries,
        *(f"{entry}/facts" for entry in entries),
        *changes,
        *(f"{MEMORY}/facts?actor_id={actor}&show_past=true" for actor in ("ana", "bo")),
    ]


async def give_a_past(api, pipeline):
    """An actor with a superseded, an expired and an expiring fact, a replayed message, a promise and a token."""
    session = await api.session(SESSIONS, "bo", session_id="moves", time_zone="Europe/Prague")
    promise = assistant("I will send your refund on Friday.")
    for said in ("I live in Brno.", "I moved to Utrecht."):
        await api.append(session, user(said), promise)
        await api.finished((await api("POST", f"{pipeline}:distil", {"actor_id": "bo"}))["name"])
    await api("POST", f"{session}/items:clear")
    await api.append(session, user("I moved to Utrecht."), promise)
    soon = (datetime.now(UTC) + timedelta(seconds=1)).isoformat()
    for text, end in (("Is in York", soon), ("Has a voucher", "2999-01-01T00:00:00Z")):
        await api("POST", f"{MEMORY}/facts", {"actor_id": "bo", "text": text, "expire_time": end})

    async def expired():
        return "York" not in await api.memory_text(MEMORY, "bo")

    await eventually(expired)
    await api.as_actor("bo", SESSIONS, MEMORY)


async def get(api, target):
    path, _, query = target.partition("?")
    return await api("GET", path, **dict(parse_qsl(query)))


async def indexed_context(api):
    request = {"actor_id": "bo", "query": "when is my refund?", "session_store": SESSIONS, "memory_store": MEMORY}
    context = await api("POST", "context:build", request)
    return not context.get("pending_items") and context["text"]


async def afterturn(stack, *arguments):
    variables = {"AFTERTURN_URL": stack.url, "AFTERTURN_TOKEN": stack.token}
    await asyncio.to_thread(subprocess.run, [sys.executable, "-m", "afterturn", *arguments], env=variables, check=True)


async def record(release):
    release.mkdir(parents=True)
    shutil.copy(files("afterturn.v1") / "descriptors.binpb", release)
    (release / "names.txt").write_text("".join(f"{name}\n" for name in sorted(public_names())))
    with tempfile.TemporaryDirectory() as folder:
        async with embedded_postgres(Path(folder, "postgres")) as postgres:
            async with running(postgres.url) as stack:
                answers = {path: await get(stack.rest, path) for path in await fill(stack.rest)}
                (release / "answers.json").write_text(json.dumps(answers, indent=1) + "\n")
                await afterturn(stack, "export", "chats", "notes", "--output", release / "export.jsonl")
                await eventually(lambda: stack.db.fetchval("SELECT count(*) = 0 FROM memory.embedding_queue"))
                await eventually(lambda: indexed_context(stack.rest))
            dump = [postgres.bin_dir / "pg_dump", "--no-owner", "--file", release / "database.sql", postgres.url]
            subprocess.run(dump, check=True)


if __name__ == "__main__":
    asyncio.run(record(RELEASES / version("afterturn")))
