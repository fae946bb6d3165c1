import asyncio

import pytest

from tests.support.api import DENIED, INVALID, MISSING, eventually, unique

UNAUTHENTICATED = "401 UNAUTHENTICATED"


async def stops_working(api, status, *call):
    async def refused():
        return (await api.send(*call))[0] == status

    await eventually(refused)


async def test_a_grant_works_at_once_and_is_never_lowered(api, sessions):
    session = await api.session(sessions, "a", 1)
    principal, agent = await api.principal()
    assert (await agent("GET", f"{sessions}/permissions/self"))["permission"] == "PERMISSION_LEVEL_UNSPECIFIED"
    assert await agent.refusal("GET", f"{session}/items") == DENIED
    assert await agent.refusal("GET", f"{sessions}/sessions/absent") == DENIED
    await api.grant(sessions, principal, "READ")
    assert await agent.history(session) == [1]
    assert await agent.refusal("POST", f"{session}/items:pop") == DENIED
    for permission in ("WRITE", "READ"):
        await api.grant(sessions, principal, permission)
    await agent.append(session, 2)
    for _ in range(2):
        assert await api("POST", f"{sessions}/permissions:revoke", {"principal": principal}) == {}
    await stops_working(agent, 403, "GET", f"{session}/items")


async def test_a_grant_may_come_before_its_principal_and_respects_its_type(api, sessions):
    name = unique("later")
    await api.grant(sessions, {"name": name, "principal_type": "USER"}, "WRITE")
    await api.grant(sessions, {"name": name, "principal_type": "SERVICE_PRINCIPAL"}, "READ")
    await api("POST", "principals", {"name": name, "principal_type": "SERVICE_PRINCIPAL"})
    agent = api.using((await api("POST", f"principals/{name}/tokens"))["token"])
    assert (await agent("GET", f"{sessions}/permissions/self"))["permission"] == "READ"
    assert len(await api.every(f"{sessions}/permissions", "session_store_permissions", page_size=1)) == 2


async def test_a_reused_name_inherits_nothing(api, sessions):
    principal, first = await api.principal()
    own = await first.session_store()
    await api.grant(sessions, principal, "WRITE")
    await api("DELETE", f"principals/{principal['name']}")
    await stops_working(first, 401, "GET", "caller")
    await api("POST", "principals", principal)
    second = api.using((await api("POST", f"principals/{principal['name']}/tokens"))["token"])
    assert [await second.refusal("GET", f"{store}/sessions") for store in (sessions, own)] == [DENIED] * 2

    await api.grant(sessions, principal, "WRITE")
    await api("DELETE", sessions)
    await api("POST", "session-stores", session_store_id=sessions.partition("/")[2])
    assert await second.refusal("GET", f"{sessions}/sessions") == DENIED


async def test_an_admin_manages_a_store_but_does_not_read_it(api):
    _, owner = await api.principal()
    store = await owner.session_store()
    assert await api.refusal("GET", f"{store}/sessions") == DENIED
    await api.grant(store, {"name": "admin"}, "READ")
    assert await api("GET", f"{store}/sessions") == {}
    assert await api("DELETE", store) == {}


async def test_tokens_are_shown_once_and_stored_hashed(api, stack):
    principal, _ = await api.principal()
    tokens = f"principals/{principal['name']}/tokens"
    token = await api("POST", tokens)
    assert (await api.using(token["token"])("GET", "caller"))["name"] == principal["name"]
    assert ["token" in listed for listed in await api.every(tokens, "tokens")] == [False, False]
    assert token["token"] not in await stack.db.fetchval("SELECT string_agg(t::text, '') FROM access.tokens t")
    await api("DELETE", token["name"])
    assert await api.refusal("DELETE", token["name"]) == MISSING
    await stops_working(api.using(token["token"]), 401, "GET", "caller")


async def test_a_token_expires(api):
    principal, _ = await api.principal()
    tokens = f"principals/{principal['name']}/tokens"
    token = await api("POST", tokens, {"ttl": "0.01s"})
    await asyncio.sleep(0.02)
    assert await api.using(token["token"]).refusal("GET", "caller") == UNAUTHENTICATED
    for ttl in ("0s", "-1s", "soon", "9999999999s"):
        assert await api.refusal("POST", tokens, {"ttl": ttl}) == INVALID


@pytest.mark.parametrize("token", ["", "wrong", "internal-token-of-test-processes"])
async def test_there_is_no_way_in_without_a_principals_token(api, token):
    assert await api.using(token).refusal("GET", "session-stores") == UNAUTHENTICATED


async def test_principals(api):
    principal, _ = await api.principal()
    assert await api.refusal("POST", "principals", principal) == "409 ALREADY_EXISTS"
    assert await api.refusal("POST", "principals", {"name": "a/b"}) == INVALID
    assert principal["name"] in [listed["name"] for listed in await api.every("principals", "principals")]
    assert await api.refusal("POST", "principals/absent/tokens") == MISSING
    assert await api.refusal("DELETE", "principals/admin") == "400 FAILED_PRECONDITION"
