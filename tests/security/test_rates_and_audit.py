import json

import pytest

from afterturn.access.call import ActorScope, Principal
from afterturn.errors import ResourceExhausted
from afterturn.server.rates import Rates
from tests.support.api import user
from tests.support.stack import running


def test_a_rate_allows_a_burst_and_then_its_pace():
    now, caller = 0, Principal(1, "agent", 0, admin=False)
    rates = Rates(2, None, lambda: now)
    for allowed in (10, 2, 2):
        for _ in range(allowed):
            rates.admit(caller)
        with pytest.raises(ResourceExhausted):
            rates.admit(caller)
        now += 1


def test_a_principal_cannot_make_itself_a_token_without_a_limit():
    rates = Rates(1, None, lambda: 0)
    with pytest.raises(ResourceExhausted):
        for _ in range(6):
            rates.admit(Principal(1, "agent", 0, admin=False, scope=ActorScope("ana", 0, frozenset())))


async def test_each_token_has_its_rate_and_each_call_a_line(database_url, tmp_path):
    settings = {"rate_limit_per_actor_token": 1, "audit_file": tmp_path / "audit"}
    async with running(database_url, ["gateway", "sessions"], **settings) as stack:
        store = await stack.rest.session_store()
        busy, quiet = [await stack.rest.as_actor("ana", store, permission="WRITE") for _ in range(2)]
        session = await busy.session(store, "ana", user("Private words."))
        for _ in range(50):
            headers = {"Authorization": f"Bearer {busy.token}"}
            async with stack.rest.transport.http.get(f"{stack.url}/api/2.0/agents/{session}", headers=headers) as reply:
                if reply.status != 200:
                    break
        assert (reply.status, reply.headers["Retry-After"]) == (429, "1")
        await quiet("GET", f"{session}/items")
        await stack.rest("POST", f"{session}/items:append", {"items": [{"data": user("Private words.")}]})
        await stack.rest("GET", f"{store}/sessions")
        await stack.rest("DELETE", session)
        await stack.grpc.using("aft_unknown").refusal("GET", session)

    written = (tmp_path / "audit").read_text()
    assert not any(secret in written for secret in ("Private", "aft_", stack.token))
    *_, refused, read, appended, listed, deleted, unknown = map(json.loads, written.splitlines())
    assert [(line["as_actor"], line["actors"]) for line in (appended, listed, deleted)] == [(None, ["ana"])] * 3
    assert refused["status"] == "RESOURCE_EXHAUSTED" and refused["actor_token"] != read["actor_token"]
    assert (unknown["principal"], unknown["status"]) == (None, "UNAUTHENTICATED")
    expected = {"principal": "admin", "as_actor": "ana", "resources": [session], "actors": ["ana"], "status": "OK"}
    assert read.items() >= (expected | {"method": "SessionStore.ListSessionItems"}).items()
