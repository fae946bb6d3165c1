"""Embeddings from an OpenAI-compatible endpoint."""

from collections.abc import Sequence

import msgspec
import numpy as np

from afterturn.errors import Unavailable
from afterturn.providers.client import ProviderClient
from afterturn.providers.problems import Problem, ProviderError
from afterturn.search.embedding.settings import EmbeddingSettings
from afterturn.search.embedding.vectors import Floats, unit

TEXTS_PER_REQUEST = 32
TIMEOUT_SECONDS = 30
# A text that is refused as too long is cut in half, down to this many characters.
_SHORTEST_CUT = 100

_ADVICE = {
    Problem.WRONG_KEY: "Check AFTERTURN_EMBEDDING_API_KEY.",
    Problem.NO_SUCH_MODEL: "Check AFTERTURN_EMBEDDING_MODEL and AFTERTURN_EMBEDDING_BASE_URL.",
    Problem.UNREACHABLE: "Check that it is up, and AFTERTURN_EMBEDDING_BASE_URL.",
    Problem.QUOTA: "Add credit or quota at the provider.",
}


class _Row(msgspec.Struct):
    embedding: list[float]
    # Gemini leaves out an index of 0.
    index: int | None = None


class _Answer(msgspec.Struct):
    data: list[_Row]


class EndpointEmbedder:
    def __init__(self, settings: EmbeddingSettings) -> None:
        self.name = settings.embedding_model
        self._client = ProviderClient(
            str(settings.embedding_base_url), "/embeddings", settings.embedding_api_key, TIMEOUT_SECONDS
        )
        self._batch_size = TEXTS_PER_REQUEST

    async def embed(self, texts: Sequence[str]) -> Floats:
        """Endpoints limit a batch in their own ways and words, so one that is refused is halved."""
        texts, size = list(texts), self._batch_size
        rows: list[list[float]] = []
        while batch := texts[len(rows) : len(rows) + size]:
            try:
                rows += await self._request(batch)
            except ProviderError as error:
                if len(batch) > 1 and error.problem in (Problem.BAD_REQUEST, Problem.TOO_LONG):
                    size = len(batch) // 2
                elif error.problem is Problem.TOO_LONG and len(batch[0]) >= 2 * _SHORTEST_CUT:
                    # The text was at fault, not the size of its batch.
                    texts[len(rows)], size = batch[0][: len(batch[0]) // 2], self._batch_size
                else:
                    advice = _ADVICE.get(error.problem, "Look for the reason in the provider's log.")
                    raise Unavailable(f"The embedding endpoint failed: {error}. {advice}") from None
        self._batch_size = min(self._batch_size, size)
        if len({len(row) for row in rows}) != 1 or not rows[0]:
            raise Unavailable("The embedding endpoint's vectors are empty or differ in length.")
        return unit(np.array(rows, dtype=np.float32))

    def fluency(self, text: str) -> float:
        """An endpoint does not show its vocabulary."""
        return 1

    async def close(self) -> None:
        await self._client.close()

    async def _request(self, texts: Sequence[str]) -> list[list[float]]:
        request = {"model": self.name, "input": texts}
        try:
            body = await self._client.post(request)
        except ProviderError as error:
            if error.problem not in (Problem.UNREACHABLE, Problem.DOWN):
                raise
            # A kept connection may have been closed, or one replica be at fault.
            body = await self._client.post(request)
        try:
            rows = msgspec.convert(body, _Answer).data
        except msgspec.ValidationError:
            raise Unavailable(
                "The embedding endpoint's answer is not a list of embeddings. Check AFTERTURN_EMBEDDING_BASE_URL."
            ) from None
        if len(rows) != len(texts):
            raise ProviderError(Problem.BAD_REQUEST, "it did not return one vector for each text")
        return [row.embedding for row in sorted(rows, key=lambda row: row.index or 0)]
