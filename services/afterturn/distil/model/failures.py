"""What a run is told when the model's endpoint fails: whom it affects, and what to do next."""

from afterturn.distil.contract import DistillerError, DistillerUnusableError
from afterturn.providers.problems import Problem, ProviderError


class RefusedError(DistillerError):
    """The provider will not read something in this prompt, as under moderation."""


class TooLongError(DistillerError):
    """The prompt, or the answer to it, does not fit. A part of the prompt may."""


class PromptTooLongError(TooLongError):
    """Any prompt of this length would be."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"The prompt is too long for the model: {cause}. Give the model a longer context "
            "(OLLAMA_CONTEXT_LENGTH for Ollama), or shorten the pipeline's instructions."
        )


def explain(error: ProviderError, model: str) -> DistillerError:
    match error.problem:
        case Problem.MODERATED:
            return RefusedError(f"The provider's content filter refused it: {error}.")
        case Problem.TOO_LONG:
            return PromptTooLongError(str(error))
        case Problem.WRONG_KEY:
            return DistillerUnusableError(
                f"The model endpoint refused the API key: {error}. "
                f"Check AFTERTURN_LLM_API_KEY, and that it may use {model!r}."
            )
        case Problem.NO_SUCH_MODEL:
            return DistillerUnusableError(
                f"The endpoint has no model {model!r}: {error}. Check the name and AFTERTURN_LLM_BASE_URL."
            )
        case Problem.QUOTA:
            return DistillerUnusableError(
                f"The model endpoint's quota is used up: {error}. Add credit or quota at the provider, then run again."
            )
        case Problem.RATE_LIMIT:
            return DistillerUnusableError(
                f"The model endpoint's rate limit did not ease: {error}. "
                "Lower AFTERTURN_LLM_CONCURRENCY or raise the quota at the provider, then run again."
            )
        case Problem.UNREACHABLE:
            return DistillerUnusableError(
                f"The model endpoint cannot be reached: {error}. Check that it is up, and AFTERTURN_LLM_BASE_URL."
            )
        case Problem.TIMEOUT:
            return DistillerError(
                "The model gave no answer in time. "
                "Raise AFTERTURN_LLM_TIMEOUT_SECONDS, or lower AFTERTURN_LLM_CONCURRENCY."
            )
        case Problem.DOWN:
            return DistillerError(f"The model endpoint kept failing: {error}. Run again once it has recovered.")
    if error.mentions("json_schema", "response_format", "structured output"):
        return DistillerUnusableError(
            f"The endpoint does not take response_format json_schema for {model!r}: {error}. Use a model and API "
            "version with structured outputs, or set AFTERTURN_LLM_EXTRA_BODY to "
            '{"response_format": {"type": "json_object"}}.'
        )
    return DistillerError(
        f"The model endpoint rejected the request: {error}. "
        "Run `afterturn doctor`, and look for the reason in the provider's log."
    )
