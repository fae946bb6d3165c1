"""Background embedding through an endpoint that fails, stalls and changes its model."""

import pytest
from aiohttp import web
from prometheus_client import REGISTRY

from afterturn.memory.search import indexer
from afterturn.search import encoder
from tests.search.calls import ACTOR, embedded, paths, write
from tests.search.endpoint import serving_embeddings
from tests.support.api import eventually
from tests.support.stack import running

HOBBIES = {"/bees": "Keeps bees", "/cello": "Plays cello"}


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    for name in ("IDLE_SECONDS", "RETRY_SECONDS", "UPKEEP_SECONDS"):
        monkeypatch.setattr(indexer, name, 0.05)
    monkeypatch.setattr(indexer, "LEASE", indexer.LEASE / 20)
    monkeypatch.setattr(encoder, "REST_SECONDS", 0)


@pytest.fixture
async def endpoint():
    async with serving_embeddings() as served:
        yield served


@pytest.fixture
def replica(database_url, endpoint):
    def start(model="bag-64", **settings):
        roles = ("memory", "gateway")
        return running(database_url, roles, embedding_base_url=endpoint.url, embedding_model=model, **settings)

    return start


@pytest.fixture
async def server(replica):
    async with replica() as stack:
        yield stack


@pytest.fixture
async def store(server):
    return await server.rest.memory_store()


def refuse(texts):
    return web.json_response({"error": {"message": f"cannot embed {texts}"}}, status=400)


async def dimensions(stack):
    return sorted(row[0] for row in await stack.db.fetch("SELECT vector_dims(embedding) FROM memory.embeddings"))


async def until_asked(endpoint, text):
    async def asked():
        return text in endpoint.texts

    await eventually(asked)


async def test_an_edit_while_the_embedder_is_down_matches_by_its_new_words_only(server, store, endpoint, caplog):
    entries = await write(server.rest, store, {"/hobby": "Keeps bees", "/home": "Lives in Leeds"})
    await embedded(server)
    assert (await paths(server.rest, store, "apiary"))[0] == "/hobby"
    fallbacks = REGISTRY.get_sample_value("afterturn_search_keyword_fallbacks_total")

    endpoint.fault = refuse
    await server.rest("PATCH", entries["/hobby"]["name"], {"content": "Plays cello"})
    assert await paths(server.rest, store, "cello") == ["/hobby"]
    assert await paths(server.rest, store, "bees") == []
    assert REGISTRY.get_sample_value("afterturn_search_keyword_fallbacks_total") == fallbacks + 2
    assert "searching by keywords alone" in caplog.text
    assert "cello" not in str([vars(record) for record in caplog.records])

    endpoint.fault = lambda texts: None
    await embedded(server)
    assert (await paths(server.rest, store, "instrument"))[0] == "/hobby"
    assert await dimensions(server) == [64, 64]


async def test_a_fresh_write_is_found_by_meaning_before_the_indexer_reaches_it(replica, monkeypatch):
    monkeypatch.setattr(indexer, "JOBS_PER_ROUND", 0)
    monkeypatch.setattr(encoder, "CATCH_UP_SECONDS", 60)
    async with replica() as server:
        store = await server.rest.memory_store()
        await write(server.rest, store, HOBBIES)
        assert await paths(server.rest, store, "apiary") == ["/bees", "/cello"]
        assert await dimensions(server) == []


async def test_nonsense_from_the_endpoint_means_keywords(server, store, endpoint):
    await write(server.rest, store, HOBBIES)
    await embedded(server)
    wrong_dimension = '{"data": [{"embedding": [1, 0]}]}'
    for answer in ("<html>", "{}", "[]", '{"data": []}', '{"data": [{"embedding": null}]}', wrong_dimension):
        endpoint.fault = lambda texts, answer=answer: web.json_response(text=answer)
        assert await paths(server.rest, store, "bees") == ["/bees"], answer


async def test_a_server_starts_and_searches_while_the_endpoint_hangs(replica, endpoint):
    endpoint.answering.clear()
    async with replica(embedding_query_timeout_seconds=0.5) as server:
        store = await server.rest.memory_store()
        await write(server.rest, store, HOBBIES)
        assert await paths(server.rest, store, "bees") == ["/bees"]
        endpoint.answering.set()

        async def found_by_meaning():
            return await paths(server.rest, store, "apiary") == ["/bees", "/cello"]

        await eventually(found_by_meaning)


async def test_two_models_serve_side_by_side_until_the_old_one_is_dropped(replica, endpoint):
    async with replica("bag-64") as old:
        store = await old.rest.memory_store()
        await write(old.rest, store, {"/bees": "Keeps bees"})
        await embedded(old)
        endpoint.fault = lambda texts: refuse(texts) if "Keeps bees" in texts else None
        async with replica("bag-96") as new:
            assert await paths(new.rest, store, "bees") == ["/bees"]
            assert await paths(new.rest, store, "apiary") == []
            endpoint.fault = lambda texts: None
            await write(old.rest, store, {"/cello": "Plays cello"})
            await embedded(new)
            assert await dimensions(new) == [64, 64, 96, 96]
            for server in (old, new):
                assert await paths(server.rest, store, "apiary") == ["/bees", "/cello"]
                assert await paths(server.rest, store, "instrument") == ["/cello", "/bees"]

    async with replica("bag-96") as new:
        await new.db.execute("UPDATE memory.embedding_models SET use_time = 'epoch' WHERE name LIKE 'bag-64 %'")

        async def dropped():
            return await dimensions(new) == [96, 96]

        await eventually(dropped)


async def test_an_edit_embeds_only_the_lines_that_changed(server, store, endpoint):
    entries = await write(server.rest, store, {"/a": "Keeps bees\nLikes tea"})
    await embedded(server)
    endpoint.texts.clear()
    await server.rest("PATCH", entries["/a"]["name"], {"content": "Plays cello\nKeeps bees"})
    await embedded(server)
    assert set(endpoint.texts) == {"Plays cello"}
    assert len(await dimensions(server)) == 2


async def test_an_erasure_during_embedding_leaves_no_vector(server, store, endpoint):
    endpoint.answering.clear()
    await write(server.rest, store, {"/a": "Keeps bees"})
    await until_asked(endpoint, "Keeps bees")
    await server.rest("POST", f"{store}/actors:erase", {"actor_id": ACTOR})
    endpoint.answering.set()
    await embedded(server)
    assert await dimensions(server) == []


async def test_work_that_a_stopped_replica_had_claimed_is_taken_over(replica, endpoint):
    async with replica() as first:
        store = await first.rest.memory_store()
        endpoint.answering.clear()
        await write(first.rest, store, {"/bees": "Keeps bees"})
        await until_asked(endpoint, "Keeps bees")
    endpoint.answering.set()
    async with replica() as second:
        await embedded(second)
        assert await paths(second.rest, store, "apiary") == ["/bees"]


async def test_a_text_that_the_endpoint_refuses_holds_up_no_other_entry(server, store, endpoint):
    endpoint.fault = lambda texts: refuse(texts) if "Poison" in texts else None
    await write(server.rest, store, {"/bees": "Keeps bees", "/poison": "Poison", "/cello": "Plays cello"})

    async def others_embedded():
        return len(await dimensions(server)) == 2

    await eventually(others_embedded)
    assert (await paths(server.rest, store, "poison"))[0] == "/poison"


async def test_prefixes_and_only_our_own_key_are_sent(replica, endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-another-host")
    for key in (None, "ours"):
        async with replica(embedding_api_key=key, embedding_query_prefix="q: ", embedding_document_prefix="d: ") as s:
            store = await s.rest.memory_store()
            await write(s.rest, store, {"/a": "Keeps bees"})
            await embedded(s)
            await paths(s.rest, store, "honey")
    assert {"d: Keeps bees", "q: honey"} <= set(endpoint.texts)
    assert endpoint.authorizations == {"Bearer none", "Bearer ours"}


async def test_a_long_write_to_one_actor_holds_up_no_other_of_the_same_round(server, store):
    for actor in ("first", "busy"):
        await server.rest.remember(store, actor, "/hobby", "Keeps bees")
    await embedded(server)
    await server.db.execute("DELETE FROM memory.embeddings")

    async with server.db.transaction() as writer:
        await writer.execute("SELECT FROM memory.actors WHERE actor_id = 'busy' FOR NO KEY UPDATE")
        await server.db.execute(
            """INSERT INTO memory.embedding_queue (model_uid, actor_uid, owner)
               SELECT model.uid, actor_uid, 'facts/' || id FROM memory.embedding_models model, memory.facts"""
        )
        assert await eventually(lambda: dimensions(server)) == [64]
        await server.rest.remember(store, "first", "/home", "Lives in Leeds")
    await embedded(server)
    assert await dimensions(server) == [64] * 3
