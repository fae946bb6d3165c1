"""End users who sign in at the operator's issuer, from an MCP client or from a page."""

import asyncio
import ssl

import httpx2
import mcp
import pytest
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client

from tests.security.test_every_rpc import RULES, expected_of_actors, status, world
from tests.support.api import DENIED, MISSING
from tests.support.stack import create_database, running

__all__ = ["world"]

PAGE = "https://app.example"


@pytest.fixture(scope="module")
async def stack(postgres, listening_issuer, certificates):
    settings = {"oidc_issuer": listening_issuer.url, "oidc_ca_file": certificates.ca_file, "cors_origins": PAGE}
    settings |= {"oidc_actor_claim": "sub", "oidc_actor_principal": "users", "oidc_shared_actor_ids": "team, all"}
    async with running(await create_database(postgres), **settings) as trusting:
        await trusting.rest("POST", "principals", {"name": "users", "admin": True})
        yield trusting


@pytest.fixture
async def memory(rest):
    store = await rest.memory_store()
    await rest.grant(store, {"name": "users"}, "WRITE")
    return store


async def test_a_jwt_is_one_actor_within_the_principals_grants(rest, issuer, memory, sessions):
    theirs, shared = [await rest.remember(memory, actor, "/me.md", "Keeps bees") for actor in ("ben", "team")]
    # The name of a principal means nothing here.
    own = rest.using(issuer.token(sub="users"))
    assert (await own("POST", f"{memory}/facts", {"text": "Rows"}))["actor_id"] == "users"
    assert await own.refusal("GET", theirs["name"]) == MISSING
    assert await own("GET", shared["name"]) == shared
    for path in (sessions, f"{sessions}/sessions", "principals", "memory-stores"):
        assert await own.refusal("GET", path) == DENIED
    assert await own.refusal("POST", "actor-tokens", {"actor_id": "ben", "stores": [memory]}) == DENIED
    assert await rest.using(issuer.token(sub="")).refusal("GET", f"{memory}/entries") == "401 UNAUTHENTICATED"


@pytest.mark.parametrize("api", ["grpc"], indirect=True)
async def test_every_rpc_holds_a_jwt_to_its_actor(api, issuer, world):
    names = world[1]
    for store in ("sessions", "memory"):
        await api.grant(names[store], {"name": "users"}, "WRITE")
    for _, *request in RULES:
        of_ben, _, of_ana = expected_of_actors(names, request)
        assert await status(api, issuer.token(sub="ben"), names, *request) in of_ben, request
        assert await status(api, issuer.token(sub="ana"), names, *request) in of_ana, request


async def test_the_official_mcp_client_signs_in(stack, rest, issuer, certificates, memory):
    theirs = await rest.remember(memory, "ben", "/ben.md", "Keeps bees")
    trust, visits = ssl.create_default_context(cafile=certificates.ca_file), []

    def http(**options):
        return httpx2.AsyncClient(verify=trust, trust_env=False, timeout=60, **options)

    async def open_url(url):
        visits.append(asyncio.create_task(browser.get(url)))

    auth = BrowserAuth("test", http_client_factory=http, open_url=open_url)
    async with (
        asyncio.timeout(60),
        http(follow_redirects=True) as browser,
        http(auth=auth) as signed_in,
        mcp.Client(streamable_http_client(f"{stack.url}/mcp/{memory}", http_client=signed_in)) as server,
    ):
        assert "recall" in server.instructions
        assert not (await server.call_tool("remember", {"fact": "Rows on Sundays."})).is_error
        assert "Sundays" in (await server.call_tool("recall", {"query": "rows"})).content[0].text
        (listed,) = (await server.list_resources()).resources
        assert "Sundays" in (await server.read_resource(listed.uri)).contents[0].text
        with pytest.raises(mcp.MCPError, match="no such entry"):
            await server.read_resource(f"memory://entries/{theirs['name'].rpartition('/')[2]}")
        await asyncio.gather(*visits)
    assert "Sundays" in await rest.memory_text(memory, "ana")


@pytest.mark.parametrize(("origin", "allowed", "mcp_status"), [(PAGE, PAGE, 401), ("https://other.example", None, 403)])
async def test_only_listed_origins_are_let_in(stack, memory, origin, allowed, mcp_status):
    http, headers = stack.rest.transport.http, {"Origin": origin, "Access-Control-Request-Headers": "authorization"}
    async with http.options(f"{stack.url}/api/2.0/agents/{memory}", headers=headers) as reply:
        assert reply.headers.get("Access-Control-Allow-Origin") == allowed
        assert reply.headers.get("Access-Control-Allow-Headers") == (allowed and "authorization")
    async with http.post(f"{stack.url}/mcp/{memory}", headers=headers) as reply:
        assert (reply.status, reply.headers.get("Access-Control-Allow-Origin")) == (mcp_status, allowed)
