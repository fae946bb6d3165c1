"""Every RPC, over each transport, with each kind of token. A new RPC fails here until its rule is stated."""

import json
from string import Template

import grpc
import pytest

from afterturn.rpc.methods import METHODS, PUBLIC_METHODS
from afterturn_gateway.routes import RouteTable
from tests.support.api import unique, user
from tests.support.processes import ADMIN_TOKEN, INTERNAL_TOKEN

# The owner created the stores and the pipeline. The reader and the writer hold grants on both stores.
ANYONE = ("stranger", "reader", "writer", "admin", "owner")
READERS = ("reader", "writer", "owner")
WRITERS = ("writer", "owner")
MANAGERS = ("admin", "owner")
ADMINS = ("admin",)

ROUTES = RouteTable(PUBLIC_METHODS)
ENTRY = {"actor_id": "ana", "path": "/new.md", "content": "text"}
GRANT = {"principal": {"name": "someone"}, "permission": "READ"}
PAIR = {"session_store": "$sessions", "memory_store": "$spare_memory"}
APPEND = {"name": "$session", "items": [{"data": 1}], "request_id": "batch"}


def store_rules(collection, store, id_parameter):
    return [
        (ANYONE, "POST", f"{collection}?{id_parameter}=$new", {}),
        (ANYONE, "GET", collection, None),
        (ANYONE, "GET", store, None),
        (ANYONE, "GET", f"{store}/permissions/self", None),
        (MANAGERS, "PATCH", store, {"description": "new"}),
        (MANAGERS, "GET", f"{store}/permissions", None),
        (MANAGERS, "POST", f"{store}/permissions:grant", GRANT),
        (MANAGERS, "POST", f"{store}/permissions:revoke", GRANT),
        (READERS, "GET", f"{store}/actors", None),
    ]


# In an order in which each still finds what it names.
RULES = [
    (ANYONE, "GET", "caller", None),
    (ANYONE, "POST", "caller/tokens:exchange", {}),
    (ANYONE, "POST", "actor-tokens", {"actor_id": "ana", "stores": ["$memory"]}),
    (ANYONE, "DELETE", "$actor_token", None),
    (ANYONE, "POST", "actors:erase", {"actor_id": "nobody"}),
    (ADMINS, "POST", "principals", {"name": "$new"}),
    (ADMINS, "GET", "principals", None),
    (ADMINS, "GET", "$principal", None),
    (ADMINS, "POST", "$principal/tokens", {}),
    (ADMINS, "GET", "$principal/tokens", None),
    (ADMINS, "DELETE", "$token", None),
    (ADMINS, "DELETE", "$principal", None),
    *store_rules("session-stores", "$sessions", "session_store_id"),
    *store_rules("memory-stores", "$memory", "managed_memory_store_id"),
    (READERS, "GET", "$sessions/sessions", None),
    (READERS, "GET", "$session", None),
    (READERS, "GET", "$session/items", None),
    (READERS, "POST", "$sessions/sessions:batchRead", {"names": ["$session"]}),
    (WRITERS, "POST", "$sessions/sessions:batchAppend", {"appends": [APPEND]}),
    (READERS, "GET", "$session/transcript", None),
    (READERS, "GET", "$memory/entries?actor_id=ana", None),
    (READERS, "POST", "$memory/entries:search", {"actor_id": "ana", "query": "text"}),
    (READERS, "POST", "$sessions/items:search", {"actor_id": "ana", "query": "text"}),
    (READERS, "POST", "context:build", {"actor_id": "ana", "session_store": "$sessions"}),
    (READERS, "POST", "context:build", {"actor_id": "ana", "memory_store": "$memory"}),
    (READERS, "GET", "$entry", None),
    (READERS, "GET", "$entry/facts", None),
    (READERS, "GET", "$memory/facts?actor_id=ana", None),
    (READERS, "GET", "$fact", None),
    (READERS, "GET", "$memory/changes", None),
    (READERS, "GET", "$change", None),
    (READERS, "GET", "$memory/proposals?actor_id=ana", None),
    (ANYONE, "GET", "memory-pipelines", None),
    (WRITERS, "POST", "memory-pipelines", PAIR),
    (MANAGERS, "GET", "$pipeline", None),
    (MANAGERS, "PATCH", "$pipeline", {"display_name": "new"}),
    (MANAGERS, "GET", "$pipeline/runs", None),
    (MANAGERS, "GET", "$run", None),
    (MANAGERS, "GET", "$run/actors", None),
    (MANAGERS, "POST", "$run:cancel", {}),
    (MANAGERS, "POST", "$run:apply", {}),
    (MANAGERS, "POST", "$run:revert", {}),
    (MANAGERS, "POST", "$pipeline/run", {}),
    (MANAGERS, "POST", "$pipeline:distil", {"actor_id": "ana"}),
    (MANAGERS, "DELETE", "$pipeline", None),
    (WRITERS, "POST", "$session/extractions", {"memory_store": "$memory", "dry_run": True}),
    (WRITERS, "POST", "$sessions/sessions", {"actor_id": "ana"}),
    (WRITERS, "POST", "$sessions/sessions:fork", {"source_session_id": "chat", "actor_id": "ana"}),
    (WRITERS, "PATCH", "$session", {"metadata": {"a": "b"}}),
    (WRITERS, "POST", "$session/items:append", {"items": [{"data": 1}]}),
    (WRITERS, "POST", "$session/items:pop", {}),
    (WRITERS, "POST", "$session/items:clear", {}),
    (WRITERS, "DELETE", "$session", None),
    (WRITERS, "POST", "$sessions/actors:erase", {"actor_id": "ana"}),
    (WRITERS, "POST", "$memory/entries", ENTRY),
    (WRITERS, "POST", "$memory/entries:put", {"entry": ENTRY}),
    (WRITERS, "POST", "$memory/facts", {"actor_id": "ana", "text": "text"}),
    (WRITERS, "POST", "$memory/facts:import", {"actor_id": "ana"}),
    (WRITERS, "PATCH", "$fact", {"text": "new"}),
    (WRITERS, "DELETE", "$fact", None),
    (WRITERS, "PATCH", "$entry", {"content": "new"}),
    (WRITERS, "POST", "$change:revert", {}),
    (WRITERS, "DELETE", "$entry", None),
    (WRITERS, "POST", "$memory/actors:erase", {"actor_id": "ana"}),
    (MANAGERS, "DELETE", "$sessions", None),
    (MANAGERS, "DELETE", "$memory", None),
]
# What an actor token may call. Of all else it is refused.
ACTOR_READS = {
    *("GetSessionStore", "GetSession", "ListSessions", "ListSessionItems", "ListTranscriptItems", "SearchItems"),
    *("GetMemoryStore", "GetEntry", "ListEntries", "SearchEntries", "ListFacts", "ListActorFacts", "GetFact"),
    *("ListChanges", "GetChange", "BuildContext", "BatchReadSessions"),
}
ACTOR_WRITES = {
    *("CreateSession", "UpdateSession", "DeleteSession", "ForkSession", "AppendSessionItems", "PopSessionItem"),
    *("ClearSessionItems", "CreateEntry", "PutEntry", "UpdateEntry", "DeleteEntry", "CreateFact", "UpdateFact"),
    *("DeleteFact", "ImportFacts", "RevertChange", "BatchAppendSessionItems"),
}
INTERNAL_SERVICES = {"SessionFeed", "MemoryLedger", "FactRecall"}


@pytest.fixture
async def world(api):
    """A token for each kind of caller, and the names that the rules refer to."""
    principals = {kind: await api.principal() for kind in ("stranger", "reader", "writer", "owner", "spare")}
    owner = principals["owner"][1]
    sessions = await owner.session_store(searchable=True)
    memory, spare_memory = await owner.memory_store(), await owner.memory_store()
    for store in (sessions, memory, spare_memory):
        await owner.grant(store, principals["reader"][0], "READ")
        await owner.grant(store, principals["writer"][0], "WRITE")
    pipeline, spare = await owner.pipeline(sessions, memory), f"principals/{principals.pop('spare')[0]['name']}"
    names = {"sessions": sessions, "memory": memory, "spare_memory": spare_memory, "pipeline": pipeline}
    names |= {
        "run": (await owner.run(pipeline))["name"],
        "session": await owner.session(sessions, "ana", user("Hello."), session_id="chat"),
        "entry": (await owner.remember(memory, "ana", "/old.md", "text"))["name"],
        "fact": (await owner("POST", f"{memory}/facts", {"actor_id": "ana", "text": "text"}))["name"],
        "change": (await owner.every(f"{memory}/changes", "memory_changes"))[0]["name"],
        "principal": spare,
        "token": (await api("POST", f"{spare}/tokens"))["name"],
        "actor_token": (await api("POST", "actor-tokens", {"actor_id": "ana", "stores": [memory]}))["name"],
        "new": unique("new"),
    }
    return {"admin": ADMIN_TOKEN} | {kind: calls.token for kind, (_, calls) in principals.items()}, names


async def status(api, token, names, verb, target, body):
    path, _, query = Template(target).substitute(names).partition("?")
    payload = Template(json.dumps(body)).substitute(names).encode() if body is not None else b""
    return (await api.transport.send(token, verb, f"/api/2.0/agents/{path}", query, payload))[0]


def method_of(names, verb, target):
    path = Template(target).substitute(names).partition("?")[0]
    return ROUTES.find(verb, f"/api/2.0/agents/{path}".encode())[0].method


def expected_of_actors(names, request):
    """The statuses for a request about ana: as ben, as ana with READ, and as ana with WRITE."""
    method, target = method_of(names, *request[:2]).descriptor.name, request[1]
    if method not in ACTOR_READS | ACTOR_WRITES:
        return {403}, {403}, {403}
    names_a_resource = target == "$session" or target.startswith(("$session/", "$entry", "$fact", "$change"))
    return (
        {403 if "ana" in str(request) else 404 if names_a_resource else 200},
        {200 if method in ACTOR_READS else 403},
        {200, 409} if method == "RevertChange" else {200},
    )


async def test_every_rpc_has_a_rule(world):
    stated = {method_of(world[1], verb, target).name for _, verb, target, _ in RULES}
    assert stated == {method.name for method in METHODS if method.service.name not in INTERNAL_SERVICES}


async def test_every_rpc_holds_an_actor_token_to_its_actor(api, world):
    tokens, names = world
    owner, stores = api.using(tokens["owner"]), [names["sessions"], names["memory"]]
    reading, writing, another, elsewhere, by_reader, by_admin = [
        (await maker.as_actor(actor, *its_stores, permission=permission)).token
        for maker, actor, its_stores, permission in [
            (owner, "ana", stores, "READ"),
            (owner, "ana", stores, "WRITE"),
            (owner, "ben", stores, "WRITE"),
            (owner, "ana", [names["spare_memory"]], "WRITE"),
            (api.using(tokens["reader"]), "ana", stores, "WRITE"),
            (api, "ana", stores, "WRITE"),
        ]
    ]
    for _, *request in RULES:
        of_ben, of_reader, of_writer = expected_of_actors(names, request)
        expected = {elsewhere: {403}, by_admin: {403}, another: of_ben}
        expected |= {reading: of_reader, by_reader: of_reader, writing: of_writer}
        for number, (token, wanted) in enumerate(expected.items()):
            assert await status(api, token, names, *request) in wanted, (number, request)


async def test_every_rpc_refuses_all_others(api, world):
    tokens, names = world
    for allowed, *request in RULES:
        for token in ("", "aft_unknown", INTERNAL_TOKEN):
            assert await status(api, token, names, *request) == 401, (token, request)
        for kind in set(ANYONE) - set(allowed):
            assert await status(api, tokens[kind], names, *request) == 403, (kind, request)


async def test_every_rpc_admits_those_it_should(api, world):
    tokens, names = world
    for allowed, *request in RULES:
        first, *others = [await status(api, tokens[kind], names, *request) for kind in allowed]
        # 400 and 409 speak of a run's or an entry's state, and 404 of what the first caller deleted.
        depends_on_state = request[1].startswith(("$run:", "$change:", "$pipeline/run"))
        # To all but its maker and admins, an actor token does not exist.
        usual = 404 if request[1] == "$actor_token" else 200
        assert first in ((200, 400, 409) if depends_on_state else (usual,)), request
        assert set(others) <= {200, 400, 404, 409}, request


@pytest.mark.parametrize(
    ("metadata", "refusal"),
    [
        ([], "UNAUTHENTICATED"),
        ([("authorization", f"Bearer {INTERNAL_TOKEN}")], "UNAUTHENTICATED"),
        ([("afterturn-internal-token", ADMIN_TOKEN.encode().hex()), ("afterturn-acting-for", "1")], "UNAUTHENTICATED"),
        ([("afterturn-internal-token", ""), ("afterturn-acting-for", "1")], "UNAUTHENTICATED"),
        ([("authorization", f"Bearer {ADMIN_TOKEN}"), ("afterturn-acting-for", "1")], "PERMISSION_DENIED"),
    ],
)
async def test_internal_rpcs_refuse_every_client(stack, metadata, refusal):
    for method in METHODS:
        if method.service.name in INTERNAL_SERVICES:
            assert method.http is None
            with pytest.raises(grpc.aio.AioRpcError) as failure:
                await stack.channel.unary_unary(method.path)(b"", metadata=metadata)
            assert failure.value.code().name == refusal, method.name


async def test_the_gateway_takes_no_internal_header(stack):
    headers = {"afterturn-internal-token": INTERNAL_TOKEN.encode().hex(), "afterturn-acting-for": "1"}
    async with stack.rest.transport.http.get(f"{stack.url}/api/2.0/agents/caller", headers=headers) as reply:
        assert reply.status == 401
