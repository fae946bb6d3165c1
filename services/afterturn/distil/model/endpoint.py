"""Calls an OpenAI-compatible endpoint, and waits out its bad spells."""

import asyncio
import logging
import random
import time
from email.utils import mktime_tz, parsedate_tz
from typing import Any, Self

import msgspec
import openai
from openai.types.shared_params import ResponseFormatJSONSchema
from prometheus_client import Counter
from pydantic import AnyHttpUrl, Field, SecretStr

from afterturn.distil.contract import DistillerError, DistillerUnusableError, WorkCounts
from afterturn.environment import Environment
from afterturn.telemetry.tracing import span

logger = logging.getLogger(__name__)

CALLS = Counter("afterturn_model_calls_total", "Requests to the model endpoint.", ["outcome"])
TOKENS = Counter("afterturn_model_tokens_total", "Tokens that the model endpoint reported.", ["direction"])

_FIRST_WAIT_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 10.0
# A provider that says "slow down" is working, so it gets this many times the patience of one that is down.
_RATE_LIMIT_PATIENCE = 10


class ModelSettings(Environment):
    llm_model: str = "builtin"
    llm_base_url: AnyHttpUrl | None = None
    llm_api_key: SecretStr | None = None
    llm_window_tokens: int = Field(6000, ge=1500)
    llm_timeout_seconds: float = Field(600, gt=0)
    llm_retry_seconds: float = Field(90, ge=0)
    llm_extra_body: dict[str, Any] = Field(default_factory=dict)


class _Message(msgspec.Struct):
    content: str | list[dict[str, Any]] | None = None


class _Choice(msgspec.Struct):
    message: _Message


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(msgspec.Struct):
    """The little that we need. The client's own types accept any body unchecked."""

    choices: list[_Choice]
    usage: _Usage | None = None


class Endpoint:
    """One for each process, so that a `Retry-After` slows all its jobs."""

    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self._client = openai.AsyncOpenAI(
            base_url=str(settings.llm_base_url),
            api_key=settings.llm_api_key.get_secret_value() if settings.llm_api_key else "unset",
            timeout=openai.Timeout(settings.llm_timeout_seconds, connect=10),
            # The client counts its retries, but an outage is measured in time.
            max_retries=0,
        )
        self._paused_until: dict[str, float] = {}
        self._fixed_temperature: set[str] = set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._client.close()

    async def complete(
        self,
        model: str,
        system: str,
        user: str,
        answer_format: ResponseFormatJSONSchema,
        counts: WorkCounts,
        *,
        greedy: bool,
    ) -> str:
        """The text of the model's answer, which may be anything."""
        started, wait = time.monotonic(), _FIRST_WAIT_SECONDS
        while True:
            await asyncio.sleep(self._paused_until.get(model, 0) - time.monotonic())
            greedy = greedy and model not in self._fixed_temperature
            try:
                with span("model call", model=model):
                    response = await self._client.chat.completions.with_raw_response.create(
                        model=model,
                        messages=[{"role": "system", "content": system}, {"role": "user", "content": user}],
                        response_format=answer_format,
                        temperature=0 if greedy else openai.omit,
                        extra_body=self.settings.llm_extra_body,
                    )
                return _read(response.content, counts)
            except (openai.APIStatusError, openai.APIConnectionError) as error:
                CALLS.labels(str(getattr(error, "status_code", "no_answer"))).inc()
                if greedy and isinstance(error, openai.BadRequestError) and "temperature" in error.message:
                    # Reasoning models refuse to have it set.
                    self._fixed_temperature.add(model)
                    continue
                asked = _retry_after(error)
                if not _may_pass(error) or time.monotonic() + asked - started >= self._patience(error):
                    raise _failure(error, model) from None
                logger.warning("model %s: %s; trying again", model, _cause(error))
                self._paused_until[model] = max(self._paused_until.get(model, 0), time.monotonic() + asked)
            await asyncio.sleep(wait * random.uniform(0.5, 1))
            wait = min(2 * wait, _LONGEST_WAIT_SECONDS)

    def _patience(self, error: openai.APIError) -> float:
        return self.settings.llm_retry_seconds * (
            _RATE_LIMIT_PATIENCE if isinstance(error, openai.RateLimitError) else 1
        )


def _read(body: bytes, counts: WorkCounts) -> str:
    CALLS.labels("200").inc()
    counts.model_calls += 1
    try:
        completion = msgspec.json.decode(body, type=_Completion)
    except ValueError:
        return ""
    if usage := completion.usage:
        read, written = max(usage.prompt_tokens or 0, 0), max(usage.completion_tokens or 0, 0)
        counts.input_tokens += read
        counts.output_tokens += written
        TOKENS.labels("input").inc(read)
        TOKENS.labels("output").inc(written)
    content = completion.choices[0].message.content if completion.choices else None
    if isinstance(content, list):
        # Databricks gives a reasoning model's answer as parts.
        return "".join(str(part.get("text", "")) for part in content if part.get("type") == "text")
    return content or ""


def _may_pass(error: openai.APIError) -> bool:
    if not isinstance(error, openai.APIStatusError):
        return True
    return (error.status_code in (408, 409, 429) or error.status_code >= 500) and error.code != "insufficient_quota"


def _retry_after(error: openai.APIError) -> float:
    header = error.response.headers.get("retry-after", "") if isinstance(error, openai.APIStatusError) else ""
    if header.replace(".", "", 1).isdecimal():
        return float(header)
    date = parsedate_tz(header)
    return max(0, mktime_tz(date) - time.time()) if date else 0


def _cause(error: openai.APIError) -> str:
    """Never the provider's own message, which may quote the prompt or the key."""
    if isinstance(error, openai.APIStatusError):
        code = str(error.code or error.type or "")
        return f"HTTP {error.status_code}" + (f" ({code})" if code.isidentifier() and len(code) <= 40 else "")
    return "no answer in time" if isinstance(error, openai.APITimeoutError) else "no connection"


def _failure(error: openai.APIError, model: str) -> DistillerError:
    cause = _cause(error)
    match error:
        case openai.AuthenticationError() | openai.PermissionDeniedError():
            return DistillerUnusableError(
                f"the model endpoint refused the API key: {cause}; check AFTERTURN_LLM_API_KEY"
            )
        case openai.NotFoundError():
            return DistillerUnusableError(
                f"the endpoint has no model {model!r}: {cause}; check the name and AFTERTURN_LLM_BASE_URL"
            )
        case openai.APIStatusError(status_code=402 | 429):
            return DistillerUnusableError(f"the model endpoint's quota or rate limit is used up: {cause}")
        case openai.APITimeoutError():
            return DistillerError("the model gave no answer in time; see AFTERTURN_LLM_TIMEOUT_SECONDS")
        case openai.APIConnectionError():
            return DistillerUnusableError("the model endpoint cannot be reached; check AFTERTURN_LLM_BASE_URL")
        case openai.APIStatusError(status_code=413) | openai.APIStatusError(code="context_length_exceeded"):
            return DistillerError(f"the prompt is too long for the model: {cause}; lower AFTERTURN_LLM_WINDOW_TOKENS")
    return DistillerError(f"the model endpoint answered {cause}")
