"""Which models search uses."""

import os
from typing import Literal, Self

from pydantic import HttpUrl, PositiveFloat, PositiveInt, SecretStr, model_validator

from afterturn.environment import Environment
from afterturn.search.embedding.files import MINILM


class EmbeddingSettings(Environment):
    embedding_model: str = MINILM
    embedding_base_url: HttpUrl | None = None
    embedding_api_key: SecretStr | None = None
    embedding_pooling: Literal["mean", "cls"] = "mean"
    embedding_query_prefix: str = ""
    embedding_document_prefix: str = ""
    embedding_query_timeout_seconds: PositiveFloat = 5
    embedding_threads: PositiveInt = min(4, max(1, (os.cpu_count() or 1) // 2))
    reranker_model: str | None = None
    reranker_candidates: PositiveInt = 20

    @model_validator(mode="after")
    def _endpoint_has_a_model(self) -> Self:
        if self.embedding_base_url and self.embedding_model == MINILM:
            raise ValueError("AFTERTURN_EMBEDDING_BASE_URL needs AFTERTURN_EMBEDDING_MODEL to name a model there")
        return self
