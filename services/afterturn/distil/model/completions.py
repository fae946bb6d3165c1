"""Reads a chat completion."""

from typing import Any

import msgspec

from afterturn.distil.model.failures import RefusedError, TooLongError


class _Message(msgspec.Struct):
    content: str | list[dict[str, Any]] | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Message | None = None
    finish_reason: str | None = None


class Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Completion(msgspec.Struct):
    choices: list[_Choice] = []
    usage: Usage | None = None

    @property
    def text(self) -> str:
        match self.choices:
            case [_Choice(message=_Message(content=str(text))), *_]:
                return text
            case [_Choice(message=_Message(content=list(parts))), *_]:
                # Databricks gives a reasoning model's answer as parts.
                return "".join(str(part.get("text", "")) for part in parts if part.get("type") == "text")
        return ""

    def check_finished(self) -> None:
        for choice in self.choices[:1]:
            # Gemini adds the filter's name after a colon.
            reason = (choice.finish_reason or "").partition(":")[0]
            if reason == "content_filter":
                raise RefusedError("The provider's content filter stopped the answer: finish_reason content_filter.")
            if reason == "refusal" or (choice.message and choice.message.refusal):
                raise RefusedError("The model answered with a refusal.")
            if reason in ("length", "model_length"):
                raise TooLongError(
                    "The model's answer was cut off at its length limit. Give the model a longer context, "
                    "or set a higher max_tokens or less reasoning in AFTERTURN_LLM_EXTRA_BODY."
                )


def read_completion(body: Any) -> Completion:
    """Anything else is read as a completion without text."""
    try:
        return msgspec.convert(body, Completion, strict=False)
    except msgspec.ValidationError:
        return Completion()
