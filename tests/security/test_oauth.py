import asyncio
import os

import pytest
from databricks.sdk import WorkspaceClient

from tests.support.api import eventually, unique
from tests.support.stack import running

UNAUTHENTICATED = "401 UNAUTHENTICATED"
GRANT = {"grant_type": "client_credentials"}


@pytest.fixture
async def agent(rest):
    """A name with colons, as a Kubernetes service account has, and a token."""
    name = unique("system:serviceaccount:agent")
    await rest("POST", "principals", {"name": name})
    return name, await rest("POST", f"principals/{name}/tokens")


async def ask(stack, data, **headers):
    async with stack.rest.transport.http.post(f"{stack.url}/oidc/v1/token", data=data, headers=headers) as reply:
        assert reply.headers["Cache-Control"] == "no-store"
        return reply.status, await reply.json()


async def exchange(stack, name, secret):
    return await ask(stack, GRANT | {"client_id": name, "client_secret": secret})


async def stops_working(calls):
    async def refused():
        return (await calls.send("GET", "caller"))[0] == 401

    return await eventually(refused)


async def test_the_databricks_sdk_signs_in_with_a_client_id_and_secret(stack, agent, monkeypatch, tmp_path):
    name, token = agent
    for variable in [variable for variable in os.environ if variable.startswith("DATABRICKS_")]:
        monkeypatch.delenv(variable)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("DATABRICKS_HOST", stack.url)
    monkeypatch.setenv("DATABRICKS_AUTH_TYPE", "oauth-m2m")
    monkeypatch.setenv("DATABRICKS_CLIENT_ID", name)
    monkeypatch.setenv("DATABRICKS_CLIENT_SECRET", token["token"])

    def caller():
        return WorkspaceClient().api_client.do("GET", "/api/2.0/agents/caller")["name"]

    assert await asyncio.to_thread(caller) == name
    monkeypatch.setenv("DATABRICKS_CLIENT_SECRET", "aft_wrong")
    with pytest.raises(ValueError, match="invalid_client"):
        await asyncio.to_thread(caller)


async def test_an_access_token_lasts_an_hour_and_dies_with_its_secret(stack, api, agent):
    name, token = agent
    _, answer = await exchange(stack, name, token["token"])
    assert answer["expires_in"] == 3600
    calls = api.using(answer["access_token"])
    assert (await calls("GET", "caller"))["name"] == name
    assert [listed["name"] for listed in await api.every(f"principals/{name}/tokens", "tokens")] == [token["name"]]
    await api("DELETE", token["name"])
    assert await stops_working(calls)


async def test_an_access_token_neither_outlives_its_secret_nor_renews_itself(stack, rest, agent):
    name, _ = agent
    short = await rest("POST", f"principals/{name}/tokens", {"ttl": "600s"})
    _, answer = await exchange(stack, name, short["token"])
    assert 0 < answer["expires_in"] <= 600
    assert (await exchange(stack, name, answer["access_token"]))[0] == 401


async def test_changing_the_admins_token_ends_those_exchanged_for_it(database_url):
    async with running(database_url, ["gateway", "sessions"]) as before:
        _, answer = await exchange(before, "admin", before.token)
    async with running(database_url, ["gateway", "sessions"], admin_token="another") as after:
        assert await after.rest.using(answer["access_token"]).refusal("GET", "caller") == UNAUTHENTICATED


@pytest.mark.parametrize(
    ("data", "headers", "expected"),
    [
        (GRANT, {}, (401, "invalid_client")),
        (GRANT | {"client_id": "admin"}, {}, (401, "invalid_client")),
        (GRANT, {"Authorization": "Basic a"}, (401, "invalid_client")),
        (GRANT | {"client_id": "\0", "client_secret": "é\n"}, {}, (401, "invalid_client")),
        ({"grant_type": "password"}, {}, (400, "unsupported_grant_type")),
        (b"\xff\xfe=&&%", {}, (400, "unsupported_grant_type")),
        (b"a" * 20_000, {}, (400, "invalid_request")),
    ],
    ids=range(7),
)
async def test_a_bad_request_gets_oauths_own_error(stack, data, headers, expected):
    status, answer = await ask(stack, data, **headers)
    assert (status, answer["error"]) == expected


async def test_the_secret_must_be_the_named_principals(stack, agent):
    assert (await exchange(stack, "admin", agent[1]["token"]))[0] == 401


async def test_discovery_follows_a_proxy_that_ends_tls(stack):
    url = f"{stack.url}/oidc/.well-known/oauth-authorization-server"
    async with stack.rest.transport.http.get(url, headers={"X-Forwarded-Proto": "https"}) as reply:
        assert (await reply.json())["token_endpoint"] == f"https://127.0.0.1:{stack.runtime.port}/oidc/v1/token"
