"""Every role in its own process, doing the main job once, and what an operator then sees of it."""

import json
from dataclasses import dataclass

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support.api import eventually
from tests.support.main_job import run_main_job
from tests.support.processes import ADMIN_TOKEN, INTERNAL_TOKEN, ROLES, apart
from tests.support.scrape import samples, total
from tests.support.scripted_model import scripted_model
from tests.support.stack import create_database

MODEL_KEY = "key-of-the-model"
PRIVATE = ("peanuts", ADMIN_TOKEN, INTERNAL_TOKEN, MODEL_KEY)


@dataclass
class Span:
    service: str
    name: str
    trace: bytes
    text: str


@pytest.fixture(scope="module")
def spans():
    return []


@pytest.fixture(scope="module")
async def collector(spans):
    async def export(request):
        for resource in ExportTraceServiceRequest.FromString(await request.read()).resource_spans:
            service = next(a.value.string_value for a in resource.resource.attributes if a.key == "service.name")
            found = (span for scope in resource.scope_spans for span in scope.spans)
            spans.extend(Span(service, span.name, span.trace_id, str(span)) for span in found)
        return web.Response()

    app = web.Application()
    app.router.add_post("/v1/traces", export)
    async with Server(app) as server:
        yield {"OTEL_EXPORTER_OTLP_ENDPOINT": str(server.make_url("")), "OTEL_BSP_SCHEDULE_DELAY": "200"}


@pytest.fixture(scope="module")
async def roles(postgres, collector):
    async with scripted_model() as model:
        settings = {"llm_base_url": model.url, "llm_api_key": MODEL_KEY, "log_level": "DEBUG"}
        async with apart(await create_database(postgres), env=collector, **settings) as processes:
            async with processes["gateway"].client() as client:
                await run_main_job(client, model="scripted")
            yield processes


def log_of(process):
    return [json.loads(line) for line in process.output.splitlines()]


async def test_logs_are_json_and_hold_nothing_private(roles):
    for process in roles.values():
        assert all({"time", "level", "logger", "message"} <= line.keys() for line in log_of(process))
        assert not [line for line in log_of(process) if line["level"] == "ERROR"]
        assert not [word for word in PRIVATE if word in process.output]


async def test_one_request_id_is_in_the_answer_and_in_the_log_of_each_role(roles):
    url = f"{roles['gateway'].url}/api/2.0/agents/session-stores/missing"
    async with (
        aiohttp.ClientSession() as http,
        http.get(url, headers={"Authorization": f"Bearer {ADMIN_TOKEN}"}) as reply,
    ):
        request_id = reply.headers["X-Request-Id"]
    for role in ("gateway", "sessions"):
        lines = [line for line in log_of(roles[role]) if line.get("request_id") == request_id]
        assert [(line["method"], line["status"]) for line in lines] == [("SessionStore.GetSessionStore", "NOT_FOUND")]


async def test_metrics_count_what_happened(roles):
    append = {"method": "SessionStore.AppendSessionItems", "status": "OK"}
    for role in ("gateway", "sessions"):
        assert await total(roles[role], "afterturn_request_seconds_count", **append) == 1
    assert await total(roles["sessions"], "afterturn_pool_connections") >= 1
    worker = roles["worker"]
    calls = await total(worker, "afterturn_model_calls_total")
    assert await total(worker, "afterturn_model_tokens_total", direction="input") == 100 * calls > 0
    assert await total(worker, "afterturn_pipeline_actors_total", state="SUCCEEDED") == 1
    assert {"afterturn_pending_actors", "afterturn_oldest_undistilled_seconds"} <= {
        s.name for s in await samples(worker)
    }


async def test_one_trace_runs_from_the_gateway_through_every_role_to_the_model(roles, spans):
    async def whole_trace():
        traces = {span.trace for span in spans if span.name == "model call"}
        trace = [span for span in spans if span.trace in traces]
        return {span.service for span in trace} == {f"afterturn-{role}" for role in ROLES} and trace

    trace = await eventually(whole_trace)
    assert len({span.trace for span in trace}) == 1
    assert [span.name for span in trace if span.service == "afterturn-gateway"] == ["MemoryPipeline.RunMemoryPipeline"]
    assert not [word for word in PRIVATE for span in spans if word in span.text]


async def test_the_gateway_is_not_ready_without_a_service_but_still_serves_the_others(roles):
    assert await roles["pipelines"].stop() == 0
    status, text = await roles["gateway"].get("/readyz")
    assert status == 503 and "pipelines" in text
    assert (await roles["gateway"].get("/healthz"))[0] == 200
    async with roles["gateway"].client() as client:
        assert [store async for store in client.list_session_stores()]
