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
            problems = (
                f"AFTERTURN_{problem['loc'][0]}".upper() + f": {problem['msg']}" if problem["loc"] else problem["msg"]
                for problem in error.errors()
            )
            raise SetupError("; ".join(problems)) from None
