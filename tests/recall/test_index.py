"""The index through a stalled embedder, a new one, several replicas, kill -9, and databases that go back in time."""

import asyncio
from datetime import timedelta

import aiohttp
import pytest
from prometheus_client import REGISTRY

from afterturn.recall.indexing import duty, indexer, vectors
from tests.recall.calls import context, context_now, search_now, texts
from tests.search.endpoint import serving_embeddings
from tests.support.api import Api, RestTransport, eventually, user
from tests.support.processes import ADMIN_TOKEN, serve
from tests.support.stack import running


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(duty, "_IDLE_SECONDS", 0.1)
    monkeypatch.setattr(indexer, "_BACKLOG_SECONDS", 0.1)
    monkeypatch.setattr(vectors, "_CHECK_IN_SECONDS", 0.1)
    monkeypatch.setattr(vectors, "_LEASE", timedelta(seconds=0.5))


@pytest.fixture
async def endpoint():
    async with serving_embeddings() as served:
        yield served


@pytest.fixture
def replica(database_url, endpoint):
    def start(model="bag-64", roles=("sessions", "memory", "gateway"), **settings):
        return running(database_url, roles, embedding_base_url=endpoint.url, embedding_model=model, **settings)

    return start


async def test_words_are_found_while_the_embedder_fails_and_the_backlog_shows(replica, endpoint):
    async with replica() as stack:
        endpoint.fault = lambda _: aiohttp.web.json_response({"error": {}}, status=400)
        chats = await stack.rest.session_store(searchable=True)
        await stack.rest.session(chats, "ana", user("I keep bees."), user("I play the cello."))

        async def found_by_words():
            reply = await search_now(stack.rest, chats, "bees")
            return reply["results"] and REGISTRY.get_sample_value("afterturn_recall_backlog") == 2 and reply

        assert (await eventually(found_by_words))["pending_items"] == 2
        assert "I keep bees." in (await context_now(stack.rest, "bees", session_store=chats))["text"]
        endpoint.fault = lambda _: None
        assert await texts(stack.rest, chats, "cello", page_size=1) == ["I play the cello."]


async def test_replicas_share_the_work_and_a_new_embedder_replaces_the_vectors(replica, endpoint):
    notes = [f"Note {number} is about bees." for number in range(60)]
    async with replica() as first, replica() as second:
        chats = await first.rest.session_store(searchable=True)
        await asyncio.gather(*(first.rest.session(chats, "ana", *map(user, notes[start::5])) for start in range(5)))
        for each in (first, second):
            assert await texts(each.rest, chats, "apiary 7", page_size=1) == [notes[7]]
        assert await first.db.fetchval("SELECT count(*) FROM recall.messages") == len(notes)
        async with replica("bag-32") as new:
            assert len(await texts(new.rest, chats, "apiary")) == 10
            assert await new.db.fetchval("SELECT array_agg(DISTINCT octet_length(vectors)) FROM recall.messages") == [
                64
            ]
            assert (await search_now(first.rest, chats, "note 7"))["results"][0]["text"] == notes[7]


async def test_a_role_of_its_own_loses_nothing_to_kill_9(replica, database_url, endpoint):
    recall = serve(
        "recall", "gateway", database_url=database_url, embedding_base_url=endpoint.url, embedding_model="bag-64"
    )
    async with replica(roles=("sessions", "memory"), recall_address=recall.address) as stack:
        recall.configure(sessions_address=stack.address, memory_address=stack.address)
        chats, memory = await stack.grpc.session_store(searchable=True), await stack.grpc.memory_store()
        await stack.grpc("POST", f"{memory}/facts", {"actor_id": "ana", "text": "Keeps bees.", "standing": True})
        async with recall:
            endpoint.answering.clear()
            await stack.grpc.session(chats, "ana", *(user(f"Note {number}.") for number in range(100)))
            await eventually(lambda: stack.db.fetchval("SELECT count(*) FROM recall.messages"))
            await recall.kill()
            endpoint.answering.set()
            # As if the dead process's leases had run out.
            await stack.db.execute("UPDATE recall.messages SET claim_end_time = now()")
            await recall.start()
            api = Api(RestTransport(stack.rest.transport.http, recall.url), ADMIN_TOKEN)
            built = await context(api, "note 99", session_store=chats, memory_store=memory)
        assert await stack.db.fetchval("SELECT count(vectors) FROM recall.messages") == 100
    assert "Note 99." in built["text"] and "Keeps bees." in built["text"]


@pytest.mark.parametrize("schemas", [("sessions",), ("recall",), ("sessions", "recall")])
async def test_a_database_that_went_back_in_time_is_followed(replica, schemas):
    tables = {"sessions": ("sessions", "items"), "recall": ("stores", "sessions", "messages")}
    restored = [f"{schema}.{table}" for schema in schemas for table in tables[schema]]
    async with replica() as stack:
        chats = await stack.rest.session_store(searchable=True)
        session = await stack.rest.session(chats, "ana", user("note one"))
        await texts(stack.rest, chats, "note")
        await stack.db.execute(";".join(f"CREATE TABLE saved_{n} AS TABLE {table}" for n, table in enumerate(restored)))
        await stack.rest.append(session, user("note two"))
        await texts(stack.rest, chats, "note")
        await stack.db.execute(
            "SET LOCAL session_replication_role = replica;"
            + ";".join(
                f"DELETE FROM {table}; INSERT INTO {table} OVERRIDING SYSTEM VALUE TABLE saved_{n}"
                for n, table in enumerate(restored)
            )
        )
        await stack.rest.append(session, user("note three"))
        expected = {item["content"] for item in await stack.rest.history(session)}
        assert {each["text"] for each in (await search_now(stack.rest, chats, "note"))["results"]} <= expected
        assert set(await texts(stack.rest, chats, "note")) == expected


async def test_a_memory_role_that_cannot_reach_sessions_builds_from_facts(replica):
    async with replica(roles=("memory", "gateway")) as stack:
        memory = await stack.rest.memory_store()
        await stack.rest("POST", f"{memory}/facts", {"actor_id": "ana", "text": "Keeps bees.", "standing": False})
        assert "Keeps bees." in (await context(stack.rest, "apiary", memory_store=memory))["text"]
        refusal = await stack.rest.refusal("POST", "context:build", {"actor_id": "ana", "session_store": "chats"})
        assert refusal == "400 FAILED_PRECONDITION" and "AFTERTURN_SESSIONS_ADDRESS" in refusal.message
