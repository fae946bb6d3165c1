"""What a provider's error means. They share a request format, but neither statuses nor error bodies."""

from enum import Enum, auto
from typing import Any

from afterturn.errors import AfterturnError


class Problem(Enum):
    UNREACHABLE = auto()
    TIMEOUT = auto()
    DOWN = auto()
    RATE_LIMIT = auto()
    QUOTA = auto()
    WRONG_KEY = auto()
    NO_SUCH_MODEL = auto()
    MODERATED = auto()
    TOO_LONG = auto()
    BAD_REQUEST = auto()


# Sought in an error's codes and message, in this order and ahead of its status, which often misleads.
_SIGNS = {
    Problem.MODERATED: (
        "content_filter",  # Azure
        "content_policy_violation",
        "violating our usage policy",  # OpenAI
        "content filtering policy",  # Anthropic
        "guardrail_triggered",  # Databricks
        "blocked by input guardrail",
        "blocked by output guardrail",
    ),
    Problem.TOO_LONG: (
        "context_length_exceeded",  # OpenAI, Azure
        "context length",  # vLLM, OpenRouter, Ollama
        "maximum model length",  # vLLM
        "context size",  # llama.cpp
        "context_size",
        "too large to process",
        "context window",
        "context limit",  # Anthropic, Databricks
        "prompt is too long",
        "input is too long",
        "exceeds the maximum number of tokens",  # Gemini
    ),
    Problem.WRONG_KEY: (
        "api_key_invalid",  # Gemini
        "api key not valid",
        "valid api key",
        "api key expired",
        "authorization header",
        "incorrect api key",
        "invalid access token",  # Databricks
        "invalid token",
        "unauthenticated",
        "permission_denied",
    ),
    Problem.QUOTA: ("insufficient_quota", "credit balance"),
    Problem.NO_SUCH_MODEL: ("model_not_found", "not a valid model"),
}
_BY_STATUS = {
    401: Problem.WRONG_KEY,
    402: Problem.QUOTA,
    403: Problem.WRONG_KEY,
    404: Problem.NO_SUCH_MODEL,
    408: Problem.DOWN,
    409: Problem.DOWN,
    413: Problem.TOO_LONG,
    429: Problem.RATE_LIMIT,
}
_MESSAGE_CHARS = 2000
_CODE_CHARS = 40


class ProviderError(AfterturnError):
    """Its text gives the status and the code, never the provider's message, which may quote the prompt or the key."""

    def __init__(self, problem: Problem, cause: str, *, status: int = 0, said: str = "") -> None:
        super().__init__(cause)
        self.problem = problem
        self.status = status
        self.retry_after = 0.0
        self._said = said

    def mentions(self, *words: str) -> bool:
        return any(word in self._said for word in words)


def problem_in(status: int, body: Any) -> ProviderError | None:
    """`body` is the answer's JSON, or its text if it holds none."""
    error = _error_object(body)
    if error is None and status < 300:
        return None
    error = error or {"message": body}
    if status < 300:
        # OpenRouter has sent its 200 by the time the model fails.
        status = code if isinstance(code := error.get("code"), int) and code >= 400 else 502
    metadata = found if isinstance(found := error.get("metadata"), dict) else {}
    codes = [code for key in ("code", "error_code", "type", "status") if isinstance(code := error.get(key), str)]
    # OpenRouter passes on the error of the provider behind it as `raw`.
    texts = (*codes, error.get("param"), error.get("message"), metadata.get("raw"))
    said = " ".join(str(text)[:_MESSAGE_CHARS] for text in texts if text).lower()
    shown = next((f" ({code})" for code in codes if code.isidentifier() and len(code) <= _CODE_CHARS), "")
    problem = Problem.MODERATED if "reasons" in metadata else _classify(status, said)
    return ProviderError(problem, f"HTTP {status}{shown}", status=status, said=said)


def _error_object(body: Any) -> dict[str, Any] | None:
    match body:
        case {"error": dict(error)} | [{"error": dict(error)}, *_] | {"choices": [{"error": dict(error)}, *_]} if error:
            return error
        case {"error": str(message)} if message:
            return {"message": message}
        case {"error_code": kind} | {"object": "error" as kind} if kind:
            return dict(body)
    return None


def _classify(status: int, said: str) -> Problem:
    for problem, signs in _SIGNS.items():
        # A rate limit's message may speak of tokens and context too.
        if (status != 429 or problem is Problem.QUOTA) and any(sign in said for sign in signs):
            return problem
    return _BY_STATUS.get(status, Problem.DOWN if status >= 500 else Problem.BAD_REQUEST)
