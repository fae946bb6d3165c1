import asyncio
import io
import json

import pytest
from openapi_spec_validator import validate
from yarl import URL

from afterturn.rpc.methods import PUBLIC_METHODS
from tests.support.api import INVALID
from tests.support.stack import running

BASE = "/api/2.0/agents"


@pytest.fixture
def send(stack):
    """A request with its target as written. Returns the response, read."""

    async def request(verb, target, headers=(), **options):
        url, token = URL(stack.url + target, encoded=True), {"Authorization": f"Bearer {stack.token}"}
        async with stack.rest.transport.http.request(verb, url, headers=token | dict(headers), **options) as response:
            response.answer = json.loads(await response.read())
            return response

    return request


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[]",
        b"null",
        b'"a"',
        b'{"actor_id":"a"} x',
        b'{"actor_id":"\xff"}',
        b'{"x":"\xff","actor_id":"a"}',
        b'{"actor_id":1}',
        b'{"actor_id":["a"]}',
        b'{"actor_id":"a","x":NaN}',
        '{"actor_id":"a"}'.encode("utf-16"),
        pytest.param(b'{"x":' + b"[" * 99_999, id="deep"),
    ],
)
async def test_a_body_must_be_a_utf8_json_object(rest, sessions, body):
    assert await rest.refusal("POST", f"{sessions}/sessions", body) == INVALID


@pytest.mark.parametrize(
    "body",
    [
        b'{"actorId":"a","later":{"field":[1e999,"\\ud83d"]},"create_time":"not for us to read"}',
        b'\xef\xbb\xbf{\r\n  "actor_id": "a",\r\n  "metadata": null\r\n}\r\n',
        b'{"\\u0061ctor_id":"\\u0061","\\ud83e\\udd8a":1}',
    ],
)
async def test_bodies_as_clients_really_send_them(send, sessions, body):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    response = await send("POST", f"{BASE}/{sessions}/sessions?sessionId=s&later=1", form, data=body)
    assert (response.answer["actor_id"], response.answer["session_id"]) == ("a", "s")


async def test_enums(rest, sessions):
    grant = ("POST", f"{sessions}/permissions:grant")
    refusal = await rest.refusal(*grant, {"principal": {"name": "x"}, "permission": "OWNER"})
    assert refusal == INVALID and "READ, WRITE" in refusal.message
    await rest(*grant, {"principal": {"name": "x", "type": "USER"}, "permission": "READ"})
    assert await rest.every(f"{sessions}/permissions", "session_store_permissions") == [
        {"principal": {"name": "x", "principal_type": "USER"}, "permission": "READ"}
    ]


@pytest.mark.parametrize(
    "target",
    [
        *(f"sessions?page_size={size}" for size in ("-1", "1.5", "ten", "2147483648", "9" * 5000)),
        *("sessions?filter=%ff", "sessions?page_token=%00", "sessions/%ff", "sessions/%00", "sessions/a%2Fitems"),
    ],
    ids=lambda target: target[:30],
)
async def test_bad_targets(send, sessions, target):
    assert (await send("GET", f"{BASE}/{sessions}/{target}")).status == 400


async def test_a_page_size_above_the_maximum_is_clamped(rest, sessions):
    session = await rest.session(sessions, "a", *range(1001))
    assert len((await rest("GET", f"{session}/items", page_size=10**6))["session_items"]) == 1000


async def test_unknown_routes_and_methods(send):
    for verb, target in (("GET", f"{BASE}/nothing"), ("POST", "/telemetry-ext"), ("GET", f"{BASE}/session-stores/")):
        response = await send(verb, target)
        assert (response.status, response.answer["error_code"]) == (404, "ENDPOINT_NOT_FOUND")
    response = await send("PUT", f"{BASE}/session-stores")
    assert (response.status, response.headers["Allow"], set(response.answer)) == (
        405,
        "GET, POST",
        {"error_code", "message"},
    )


async def test_a_body_over_the_limit(send, rest, sessions):
    async def unannounced():
        for _ in range(33):
            yield b" " * (1 << 20)

    session = await rest.session(sessions, "a")
    for body in (io.BytesIO(b" " * (32 << 20) + b"{}"), unannounced()):
        response = await send("POST", f"{BASE}/{session}/items:append", data=body)
        assert response.status == 413 and "32 MiB" in response.answer["message"]


async def test_a_fault_shows_a_request_id_and_no_internals(database_url, caplog):
    async with running(database_url, ["sessions", "gateway"]) as stack:
        await stack.db.execute("ALTER TABLE sessions.stores RENAME TO secret_name")
        for api in (stack.rest, stack.grpc):
            refusal = await api.refusal("GET", "session-stores")
            assert refusal == "500 INTERNAL_ERROR" and "request id" in refusal.message
            assert "sessions." not in refusal.message
    assert "handler failed" in caplog.text


async def test_a_request_id_is_returned_and_only_a_plain_one_is_taken(send):
    taken = await send("GET", f"{BASE}/caller", {"X-Request-Id": "mine-1"})
    replaced = await send("GET", f"{BASE}/caller", {"X-Request-Id": 'a "b"'})
    assert taken.headers["X-Request-Id"] == "mine-1" and '"' not in replaced.headers["X-Request-Id"]
    for verb, route in (("GET", "nowhere"), ("DELETE", "caller")):
        assert (await send(verb, f"{BASE}/{route}", {"X-Request-Id": "mine-2"})).headers["X-Request-Id"] == "mine-2"


async def test_the_openapi_document_is_valid_and_has_every_public_rpc(send):
    document = (await send("GET", "/openapi.json")).answer
    validate(document)
    operations = [operation for path in document["paths"].values() for operation in path.values()]
    assert {o["operationId"] for o in operations} >= {method.descriptor.name for method in PUBLIC_METHODS}
    assert all(operation["description"] for operation in operations)
    assert "data_json" not in document["components"]["schemas"]["SessionItem"]["properties"]


async def test_a_stalled_upload_gives_up_its_place(stack, monkeypatch):
    monkeypatch.setattr("afterturn_gateway.transcoder.BODY_SECONDS", 0.05)
    reader, writer = await asyncio.open_connection("127.0.0.1", stack.runtime.port)
    writer.write(f"POST {BASE}/session-stores HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n{{".encode())
    assert b"did not arrive" in await reader.readuntil(b"}")
    writer.close()
