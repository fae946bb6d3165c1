"""Calls an OpenAI-compatible endpoint, and waits out its bad spells."""

import asyncio
import itertools
import logging
import random
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Self

from prometheus_client import Counter
from pydantic import AnyHttpUrl, Field, SecretStr

from afterturn.distil.contract import WorkCounts
from afterturn.distil.model.completions import Completion, Usage, read_completion
from afterturn.distil.model.failures import PromptTooLongError, explain
from afterturn.distil.model.truncation import TruncationCheck
from afterturn.distil.wording import estimate_tokens
from afterturn.environment import Environment
from afterturn.providers.client import ProviderClient
from afterturn.providers.problems import Problem, ProviderError
from afterturn.telemetry.tracing import span

logger = logging.getLogger(__name__)

CALLS = Counter("afterturn_model_calls_total", "Requests to the model endpoint.", ["outcome"])
TOKENS = Counter("afterturn_model_tokens_total", "Tokens sent to the model endpoint and written by it.", ["direction"])

# Told the cause before each wait for a failing endpoint, and "" when the waiting is over.
wait_listener: ContextVar[Callable[[str], Awaitable[None]] | None] = ContextVar("wait_listener", default=None)

# Left to themselves, some providers stop at 1,000. A full window's facts take about 5,000.
_ANSWER_TOKENS = 8000
_FIRST_WAIT_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 10.0
# In multiples of `llm_retry_seconds`. A provider that says "slow down" is working, so it is given longer.
_PATIENCE = {Problem.UNREACHABLE: 1, Problem.TIMEOUT: 1, Problem.DOWN: 1, Problem.RATE_LIMIT: 10}
# What we send unasked, with the words by which an endpoint objects to it. Reasoning models take neither, and
# vLLM refuses a `max_tokens` that its context has no room for.
_OPTIONAL = {
    "temperature": ("temperature",),
    "max_tokens": ("max_tokens", "max_completion_tokens", "in the completion", "in the output", "output tokens"),
}


class ModelSettings(Environment):
    llm_model: str = "builtin"
    llm_base_url: AnyHttpUrl | None = None
    llm_api_key: SecretStr | None = None
    llm_window_tokens: int = Field(6000, ge=1500)
    llm_timeout_seconds: float = Field(600, gt=0)
    llm_retry_seconds: float = Field(90, ge=0)
    llm_extra_body: dict[str, Any] = Field(default_factory=dict)


@dataclass(slots=True)
class _ModelState:
    """What this process has learnt about one model."""

    paused_until: float = 0
    refused_options: set[str] = field(default_factory=set)
    truncation: TruncationCheck = field(default_factory=TruncationCheck)


class Endpoint:
    """One for each process, so that a `Retry-After` slows all its jobs."""

    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self._client = ProviderClient(
            str(settings.llm_base_url), "/chat/completions", settings.llm_api_key, settings.llm_timeout_seconds
        )
        self._models: defaultdict[str, _ModelState] = defaultdict(_ModelState)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._client.close()

    async def complete(
        self, model: str, system: str, user: str, answer_format: Mapping[str, Any], counts: WorkCounts, *, greedy: bool
    ) -> str:
        """The text of the model's answer to the whole prompt, which may be anything."""

        async def ask(user: str, **options: int) -> tuple[Completion, int]:
            messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
            request = {"model": model, "messages": messages, "response_format": answer_format}
            completion = read_completion(await self._post_patiently(request, options))
            _count(completion, system + user, counts)
            return completion, (completion.usage or Usage()).prompt_tokens or 0

        async def count_with(padding: str) -> int:
            return (await ask(user + padding, max_tokens=1))[1]

        completion, counted = await ask(user, max_tokens=_ANSWER_TOKENS, **({"temperature": 0} if greedy else {}))
        if await self._models[model].truncation.was_cut(len((system + user).encode()), counted, count_with):
            raise PromptTooLongError(f"the endpoint read only {counted:,} tokens of it")
        completion.check_finished()
        return completion.text

    async def _post_patiently(self, request: Mapping[str, Any], options: Mapping[str, int]) -> Any:
        model, listener = request["model"], wait_listener.get()
        state, started, wait, waited = self._models[model], time.monotonic(), _FIRST_WAIT_SECONDS, False

        async def report(cause: str) -> None:
            nonlocal waited
            waited = bool(cause)
            if listener:
                await listener(cause)

        try:
            for attempt in itertools.count(1):
                if (pause := state.paused_until - time.monotonic()) > 0:
                    if not waited:
                        await report("the endpoint asked for a pause")
                    await asyncio.sleep(pause)
                try:
                    return await self._post(request, options, state)
                except ProviderError as error:
                    patience = self.settings.llm_retry_seconds * _PATIENCE.get(error.problem, 0)
                    if time.monotonic() + error.retry_after - started >= patience:
                        raise explain(error, model) from None
                    logger.warning("model %s: %s; trying again", model, error)
                    state.paused_until = max(state.paused_until, time.monotonic() + error.retry_after)
                    await report(f"{error} (attempt {attempt}; it gives up after {patience:g} seconds)")
                await asyncio.sleep(wait * random.uniform(0.5, 1))
                wait = min(2 * wait, _LONGEST_WAIT_SECONDS)
        finally:
            if waited:
                await report("")

    async def _post(self, request: Mapping[str, Any], options: Mapping[str, int], state: _ModelState) -> Any:
        """Leaves out the options that the model objects to, from then on if that helped."""
        extra = self.settings.llm_extra_body
        refused = state.refused_options | ({"max_tokens"} if "max_completion_tokens" in extra else set())
        while True:
            sent = {name: value for name, value in options.items() if name not in refused}
            try:
                with span("model call", model=request["model"]):
                    body = await self._client.post({**request, **sent, **extra})
            except ProviderError as error:
                CALLS.labels(error.status or "no_answer").inc()
                objected = {name for name in sent if error.mentions(*_OPTIONAL[name])}
                if not objected or error.problem not in (Problem.BAD_REQUEST, Problem.TOO_LONG):
                    raise
                refused |= objected
            else:
                CALLS.labels(200).inc()
                state.refused_options |= refused
                return body


def _count(completion: Completion, prompt: str, counts: WorkCounts) -> None:
    """What the provider does not report is estimated, so that a cap on tokens still holds."""
    usage = completion.usage or Usage()
    read = max(usage.prompt_tokens or 0, 0) or estimate_tokens(prompt)
    written = max(usage.completion_tokens or 0, 0) or estimate_tokens(completion.text)
    counts.model_calls += 1
    counts.input_tokens += read
    counts.output_tokens += written
    TOKENS.labels("input").inc(read)
    TOKENS.labels("output").inc(written)
