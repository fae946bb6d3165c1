"""Calls to a running server as one principal, written the same way for REST and for gRPC."""

import asyncio
import io
import json
import time
import uuid
from urllib.parse import quote, urlencode

import grpc
from yarl import URL

from afterturn.errors import BY_STATUS
from afterturn.rpc.methods import PUBLIC_METHODS
from afterturn_gateway.requests import RequestBuilder
from afterturn_gateway.responses import to_json
from afterturn_gateway.routes import RouteTable

INVALID = "400 INVALID_PARAMETER_VALUE"
DENIED = "403 PERMISSION_DENIED"
MISSING = "404 NOT_FOUND"

_ROUTES = RouteTable(PUBLIC_METHODS)


def unique(prefix):
    return f"{prefix}-{uuid.uuid4().hex[:12]}"


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


async def eventually(condition, seconds=90):
    """The first true result of an async condition."""
    deadline = time.monotonic() + seconds
    while not (result := await condition()):
        assert time.monotonic() < deadline, "the condition never held"
        await asyncio.sleep(0.03)
    return result


class Refusal(str):
    """Equal to a status and code such as "404 NOT_FOUND", and holds the `message`."""


class Api:
    """Paths are resource names. A body of bytes is sent as it is, and keywords are the query string."""

    def __init__(self, transport, token):
        self.transport, self.token = transport, token

    def using(self, token):
        return Api(self.transport, token)

    async def send(self, verb, path, body=None, /, **query):
        """The HTTP status and the bytes of the answer."""
        payload = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
        target = f"/api/2.0/agents/{quote(path, safe='/:')}"
        return await self.transport.send(self.token, verb, target, urlencode(query, doseq=True), payload)

    async def __call__(self, verb, path, body=None, /, **query):
        status, answer = await self.send(verb, path, body, **query)
        assert status == 200, f"{verb} {path}: {status} {answer[:500]}"
        return json.loads(answer)

    async def refusal(self, verb, path, body=None, /, **query):
        status, answer = await self.send(verb, path, body, **query)
        assert status != 200, f"{verb} {path} was accepted"
        error = json.loads(answer)
        refusal = Refusal(f"{status} {error['error_code']}")
        refusal.message = error["message"]
        return refusal

    async def every(self, path, key, /, **query):
        found, query = [], {"page_size": 100, **query}
        while True:
            page = await self("GET", path, **query)
            found += page.get(key, [])
            if "next_page_token" not in page:
                return found
            query["page_token"] = page["next_page_token"]

    async def principal(self, **fields):
        """A new principal as grants name it, and calls made as it."""
        principal = {"name": unique("agent"), "principal_type": "SERVICE_PRINCIPAL"}
        await self("POST", "principals", principal | fields)
        return principal, self.using((await self("POST", f"principals/{principal['name']}/tokens"))["token"])

    async def as_actor(self, actor, *stores, **fields):
        """Calls made with a new actor token."""
        return self.using(
            (await self("POST", "actor-tokens", {"actor_id": actor, "stores": stores, **fields}))["token"]
        )

    async def grant(self, store, principal, permission):
        await self("POST", f"{store}/permissions:grant", {"principal": principal, "permission": permission})

    async def session_store(self, **fields):
        return (await self("POST", "session-stores", fields, session_store_id=unique("s")))["name"]

    async def memory_store(self):
        return (await self("POST", "memory-stores", managed_memory_store_id=unique("m")))["name"]

    async def session(self, store, actor, *items, session_id="", **fields):
        name = (await self("POST", f"{store}/sessions", {"actor_id": actor, **fields}, session_id=session_id))["name"]
        if items:
            await self.append(name, *items)
        return name

    async def append(self, session, *items, **fields):
        body = {"items": [{"data": item} for item in items], **fields}
        return (await self("POST", f"{session}/items:append", body))["session_items"]

    async def items(self, session):
        return await self.every(f"{session}/items", "session_items", order_by="create_time asc", page_size=1000)

    async def history(self, session):
        return [item["data"] for item in await self.items(session)]

    async def remember(self, store, actor, path, content, **fields):
        return await self("POST", f"{store}/entries", {"actor_id": actor, "path": path, "content": content, **fields})

    async def entries(self, store, actor, **query):
        return await self.every(f"{store}/entries", "managed_memory_entries", actor_id=actor, **query)

    async def memory_text(self, store, actor):
        return "\n".join(entry.get("content", "") for entry in await self.entries(store, actor))

    async def pipeline(self, sessions, memory, **policy):
        body = {"session_store": sessions, "memory_store": memory, "dreamer_policy": policy}
        return (await self("POST", "memory-pipelines", body))["name"]

    async def finished(self, run):
        async def ended():
            state = await self("GET", run)
            return state["state"] != "RUNNING" and state

        return await eventually(ended)

    async def run(self, pipeline, expect="SUCCEEDED", **options):
        run = await self.finished((await self("POST", f"{pipeline}/run", options))["name"])
        assert run["state"] == expect, run
        return run


class RestTransport:
    def __init__(self, http, url):
        self.http, self.url = http, url

    async def send(self, token, verb, path, query, body):
        url = URL(f"{self.url}{path}?{query}", encoded=True)
        headers = {"Authorization": f"Bearer {token}"}
        async with self.http.request(
            verb, url, data=io.BytesIO(body) if len(body) > 1 << 20 else body, headers=headers
        ) as reply:
            return reply.status, await reply.read()


class GrpcTransport:
    """Turns the call into its request message here, and sends that to the gRPC port."""

    def __init__(self, channel):
        self.channel = channel

    async def send(self, token, verb, path, query, body):
        route, variables = _ROUTES.find(verb, path.encode())
        try:
            request = RequestBuilder(route).build(variables, query.encode(), body)
            call = self.channel.unary_unary(
                route.method.path, type(request).SerializeToString, route.method.response_type.FromString
            )
            return 200, to_json(await call(request, metadata=[("authorization", f"Bearer {token}")]))
        except grpc.aio.AioRpcError as failure:
            error = BY_STATUS[failure.code().name](failure.details())
        except BY_STATUS["INVALID_ARGUMENT"] as inexpressible:
            error = inexpressible
        return error.http_status, json.dumps({"error_code": error.error_code, "message": str(error)}).encode()
