"""The base of every component's settings."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from afterturn.errors import SetupError


def _split(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


CommaSeparated = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]


class Environment(BaseSettings):
    """Reads the field `llm_model` from `AFTERTURN_LLM_MODEL`. An empty variable counts as unset."""

    model_config = SettingsConfigDict(env_prefix="AFTERTURN_", env_ignore_empty=True, frozen=True)

    @classmethod
    def load(cls, **overrides: Any) -> Self:
        try:
            return cls(**overrides)
        except ValidationError as error:
            # Pydantic's own text repeats the value, which may be a secret.
            raise SetupError("; ".join(_worded(each["loc"], each["msg"]) for each in error.errors())) from None


def _worded(place: tuple[int | str, ...], problem: str) -> str:
    """A check of several settings has no place, and names them itself."""
    problem = problem.removeprefix("Value error, ")
    return f"AFTERTURN_{str(place[0]).upper()}: {problem}" if place else problem
