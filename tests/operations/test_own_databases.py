"""Each service on a database of its own."""

import subprocess
from contextlib import AsyncExitStack

import pytest

from tests.support.api import eventually, user
from tests.support.processes import free_port
from tests.support.stack import create_database, running

GROUPS = {"sessions": ["sessions"], "memory": ["memory"], "recall": ["recall"], "pipelines": ["pipelines", "worker"]}


@pytest.fixture(scope="module")
async def apart(postgres):
    """A gateway, and each service's database URL."""
    urls, ports = {name: await create_database(postgres) for name in GROUPS}, {name: free_port() for name in GROUPS}
    addresses = {f"{name}_address": f"127.0.0.1:{port}" for name, port in ports.items()}
    async with AsyncExitStack() as stack:
        for name, roles in GROUPS.items():
            own = {"grpc_port": ports[name], "access_database_url": urls["sessions"]}
            await stack.enter_async_context(running(urls[name], roles, **own, **addresses))
        yield (await stack.enter_async_context(running(None, ["gateway"], **addresses))).rest, urls


async def test_a_conversation_becomes_context_and_is_erased_from_every_database(apart, postgres):
    admin, urls = apart
    _, api = await admin.principal()
    sessions, memory = await api.session_store(), await api.memory_store()
    await api("PATCH", sessions, {"searchable": True})
    await api.session(sessions, "a", user("I am allergic to quinces."))
    await api.run(await api.pipeline(sessions, memory))

    async def holders():
        dumps = {name: subprocess.check_output([postgres.bin_dir / "pg_dump", url]) for name, url in urls.items()}
        return {name for name, dump in dumps.items() if b"quinces" in dump}

    async def indexed():
        context = await api("POST", "context:build", {"actor_id": "a", "query": "quinces", "session_store": sessions})
        return "quinces" in context.get("text", "")

    async def erased():
        return not await holders()

    await eventually(indexed)
    assert "quinces" in (await api("POST", "context:build", {"actor_id": "a", "memory_store": memory}))["text"]
    assert await holders() == {"sessions", "memory", "recall"}
    for store in (sessions, memory):
        await api("POST", f"{store}/actors:erase", {"actor_id": "a"})
    await eventually(erased)


async def test_tokens_and_grants_are_revoked_in_a_service_that_does_not_hold_the_principals(apart):
    admin, _ = apart
    memory, (holder, api) = await admin.memory_store(), await admin.principal()
    name = f"principals/{holder['name']}"

    async def becomes(status, caller):
        async def answers_so():
            return (await caller.send("GET", f"{memory}/entries", actor_id="a"))[0] == status

        await eventually(answers_so, 10)

    await admin.grant(memory, holder, "WRITE")
    await admin.grant(memory, {"name": holder["name"]}, "WRITE")
    token = await admin("POST", f"{name}/tokens")
    await becomes(200, admin.using(token["token"]))
    await admin("DELETE", token["name"])
    await becomes(401, admin.using(token["token"]))
    await admin("DELETE", name)
    await becomes(401, api)

    await admin("POST", "principals", holder)
    namesake = admin.using((await admin("POST", f"{name}/tokens"))["token"])
    assert await namesake.refusal("GET", f"{memory}/entries", actor_id="a") == "403 PERMISSION_DENIED"
    await admin.grant(memory, holder, "READ")
    assert (await namesake("GET", f"{memory}/permissions/self"))["permission"] == "READ"
    listed = await admin.every(f"{memory}/permissions", "memory_store_permissions")
    assert listed == [{"principal": holder, "permission": "READ"}]
