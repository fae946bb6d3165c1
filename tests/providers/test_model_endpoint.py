"""The model's endpoint, against a loopback server that answers as real providers do."""

import contextlib
import json
import random
import socket
import time
from email.utils import formatdate

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from afterturn.distil.contract import DistillerError, DistillerUnusableError, WorkCounts
from afterturn.distil.model import endpoint as endpoint_module
from afterturn.distil.model.completions import read_completion
from afterturn.distil.model.endpoint import Endpoint, ModelSettings, wait_listener
from afterturn.distil.model.failures import PromptTooLongError, RefusedError, TooLongError
from afterturn.providers.problems import problem_in
from tests.providers.answers import ANSWER, PROMPT, PROVIDERS, completion, error


class Provider:
    """`script` maps a request's body to a status, a body and perhaps headers."""

    def __init__(self):
        self.script = lambda body: completion()
        self.requests, self.bodies = [], []
        self.counts = WorkCounts()

    def answers(self, *answers):
        """In turn, and the last from then on."""
        self.script = lambda body: answers[min(len(self.bodies), len(answers)) - 1]

    async def handle(self, request):
        self.requests.append(request)
        self.bodies.append(await request.json())
        status, body, *headers = self.script(self.bodies[-1])
        text = body if isinstance(body, str) else json.dumps(body)
        return web.Response(status=status, text=text, headers=dict(*headers))

    async def ask(self, *prompts, path="/v1", **settings):
        async with Endpoint(ModelSettings(**{"llm_base_url": self.url + path, **settings})) as endpoint:
            for prompt in prompts or [PROMPT]:
                answer = await endpoint.complete("m", "", prompt, {"type": "json_schema"}, self.counts, greedy=True)
        return answer


@pytest.fixture
async def provider(monkeypatch):
    monkeypatch.setattr(endpoint_module, "_FIRST_WAIT_SECONDS", 0.01)
    provider, app = Provider(), web.Application()
    app.router.add_post("/{path:.*}", provider.handle)
    async with TestServer(app, host="127.0.0.1") as server:
        provider.url = str(server.make_url(""))
        yield provider


def each(*kinds):
    cases = [
        pytest.param(kind, answer, id=f"{name}-{kind}")
        for name, answers in PROVIDERS.items()
        for kind in kinds
        for answer in answers.get(kind, [])
    ]
    return pytest.mark.parametrize(("kind", "answer"), cases)


@each("success")
async def test_an_answer_is_read_and_counted(provider, kind, answer):
    provider.answers(answer)
    assert await provider.ask() == ANSWER
    assert (provider.counts.model_calls, provider.counts.input_tokens, provider.counts.output_tokens) == (1, 30, 5)


@each("wrong_key", "no_quota", "no_model", "no_schema", "moderation", "overflow")
async def test_what_waiting_cannot_cure_is_named_at_once_and_quotes_nothing(provider, kind, answer):
    expected, named = {
        "wrong_key": (DistillerUnusableError, "AFTERTURN_LLM_API_KEY"),
        "no_quota": (DistillerUnusableError, "quota"),
        "no_model": (DistillerUnusableError, "no model 'm'"),
        "no_schema": (DistillerUnusableError, "json_object"),
        "moderation": (RefusedError, "filter|refusal"),
        "overflow": (TooLongError, "longer context"),
    }[kind]
    provider.answers(answer)
    with pytest.raises(expected, match=named) as raised:
        await provider.ask()
    assert len(provider.bodies) == 1 and "hens" not in str(raised.value)
    assert ("key" in str(raised.value)) == (kind == "wrong_key")


@each("overload", "down")
async def test_a_bad_spell_is_waited_out_and_reported(provider, kind, answer):
    causes = []

    async def listen(cause):
        causes.append(cause)

    wait_listener.set(listen)
    provider.answers(answer, completion())
    assert await provider.ask() == ANSWER
    assert causes[0].startswith(("HTTP 429", "HTTP 5")) and "attempt 1" in causes[0] and causes[1:] == [""]


@pytest.mark.parametrize(
    ("status", "expected", "advice"), [(500, DistillerError, "Run again"), (429, DistillerUnusableError, "CONCURRENCY")]
)
async def test_patience_runs_out(provider, status, expected, advice):
    provider.answers(error(status, "no"))
    with pytest.raises(DistillerError, match=f"HTTP {status}.*{advice}") as raised:
        await provider.ask(llm_retry_seconds=0.01)
    assert raised.type is expected


@pytest.mark.parametrize("header", [lambda: "0.5", lambda: formatdate(time.time() + 1.5, usegmt=True)])
async def test_retry_after_is_obeyed(provider, header):
    started = time.monotonic()
    provider.answers((*error(429, "slow down"), {"Retry-After": header()}), completion())
    assert await provider.ask() == ANSWER and time.monotonic() - started >= 0.4


async def test_an_endpoint_that_is_away_ends_the_run_and_one_that_is_silent_fails_the_actor(provider):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/v1"
        with pytest.raises(DistillerError, match="AFTERTURN_LLM_TIMEOUT_SECONDS") as raised:
            await provider.ask(llm_base_url=url, llm_timeout_seconds=0.1, llm_retry_seconds=0)
        assert raised.type is DistillerError
    with pytest.raises(DistillerUnusableError, match="AFTERTURN_LLM_BASE_URL"):
        await provider.ask(llm_base_url=url, llm_retry_seconds=0.05)


@pytest.mark.parametrize("route", ["", "/", "/chat/completions"])
async def test_azures_url_keeps_its_query_and_gets_the_key_in_its_own_header(provider, route):
    await provider.ask(path=f"/openai/deployments/d{route}?api-version=2024-10-21", llm_api_key="k\n")
    (request,) = provider.requests
    assert request.path_qs == "/openai/deployments/d/chat/completions?api-version=2024-10-21"
    assert (request.headers["api-key"], request.headers["Authorization"]) == ("k", "Bearer k")


async def test_the_proxy_in_the_environment_is_used(provider, monkeypatch):
    monkeypatch.setenv("http_proxy", provider.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        assert await provider.ask(llm_base_url=f"http://{address}/v1", llm_timeout_seconds=5) == ANSWER


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("temperature", "Unsupported value: 'temperature' does not support 0 with this model."),
        ("max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        (
            "max_tokens",
            "This model's maximum context length is 4096 tokens (900 in the messages, 8000 in the completion)",
        ),
    ],
)
async def test_an_option_that_the_model_objects_to_is_left_out_from_then_on(provider, option, message):
    provider.script = lambda body: error(400, message) if option in body else completion()
    assert await provider.ask(PROMPT, PROMPT) == ANSWER
    assert [option in body for body in provider.bodies] == [True, False, False]


async def test_enough_output_is_asked_for_unless_the_settings_say_how_much(provider):
    for extra in ({}, {"max_tokens": 50}, {"max_completion_tokens": 50}):
        await provider.ask(llm_extra_body=extra)
    assert [body.get("max_tokens") for body in provider.bodies] == [8000, 50, None]


async def test_tokens_that_are_not_reported_are_estimated(provider):
    provider.answers(completion(usage=None))
    await provider.ask("word " * 600)
    assert 600 <= provider.counts.input_tokens <= 1200 and provider.counts.output_tokens > 0


def counting(context=10**6, cut_to=None):
    """A server whose tokens are words."""

    def script(body):
        words = len(body["messages"][-1]["content"].split())
        return completion(usage={"prompt_tokens": words if words <= context else cut_to or context})

    return script


@pytest.mark.parametrize(
    ("context", "cut_to", "words"), [(4096, None, 4100), (4096, 2050, 4100), (5000, None, 5100), (3333, None, 5000)]
)
async def test_a_prompt_that_was_cut_in_silence_is_noticed(provider, context, cut_to, words):
    provider.script = counting(context, cut_to)
    with pytest.raises(PromptTooLongError, match=f"read only {cut_to or context:,} tokens"):
        await provider.ask("hen " * words)


async def test_a_whole_prompt_that_looks_cut_is_tested_once_and_passes(provider):
    provider.script = counting()
    assert await provider.ask("hen " * 4096, "hen " * 4096, "hen " * 3000 + "hen " * 100) == ANSWER
    assert [body["max_tokens"] for body in provider.bodies] == [8000, 1, 8000, 8000]


def test_no_body_upsets_the_readers():
    chance = random.Random(1)
    keys = ["error", "code", "message", "metadata", "choices", "error_code", "object", "usage", "content", "raw"]

    def value(depth):
        match chance.randrange(3) if depth else 0:
            case 1:
                return [value(depth - 1) for _ in range(chance.randrange(3))]
            case 2:
                return {chance.choice(keys): value(depth - 1) for _ in range(chance.randrange(4))}
        return chance.choice([None, True, 0, 429, -1.5, "", "error", PROMPT])

    for _ in range(5000):
        body = value(5)
        assert "hens" not in str(problem_in(200, body)) and "hens" not in str(problem_in(400, body))
        with contextlib.suppress(DistillerError):
            read_completion(body).check_finished()
        assert isinstance(read_completion(body).text, str)
