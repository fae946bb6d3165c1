"""The embedding model as search uses it: always of one dimension, and allowed to be down."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import TypeVar

import numpy as np
from prometheus_client import Counter
from threadpoolctl import threadpool_limits

from afterturn.errors import Unavailable
from afterturn.search.embedding.embedder import Embedder, open_embedder
from afterturn.search.embedding.settings import EmbeddingSettings
from afterturn.search.embedding.vectors import Floats, Halves
from afterturn.search.index import Query

Key = TypeVar("Key")

log = logging.getLogger(__name__)

KEYWORD_FALLBACKS = Counter("afterturn_search_keyword_fallbacks", "Searches by keywords alone: the embedder was down")

# After a failure, searches do not wait for the embedder again for this long.
REST_SECONDS = 2
# How long a search waits for the vectors of facts that the indexer has not reached.
CATCH_UP_SECONDS = 1
MAX_QUERY_CHARS = 1000
MEANING_WEIGHT = 0.65
# The vector of a half-read text is noise. Even a language that the model knows leaves some lone letters.
NOISE_FLUENCY, FULL_FLUENCY = 0.5, 0.8


class Encoder:
    def __init__(self, embedder: Embedder, settings: EmbeddingSettings) -> None:
        self._embedder = embedder
        self._settings = settings
        self._dimension: int | None = None
        self._resting_until = 0.0

    async def model_name(self) -> str:
        """Vectors are comparable exactly if this is the same. Asks the model for its dimension the first time."""
        if self._dimension is None:
            await self._embed_promptly("dimension")
        return f"{self._embedder.name} {self._dimension} {self._settings.embedding_document_prefix}".strip()

    async def passages(self, texts: Sequence[str]) -> Floats:
        return await self._embed([self._settings.embedding_document_prefix + text for text in texts])

    async def query(self, text: str) -> Query:
        return Query(text, await self._query_vector(text), self.weight(text))

    async def catch_up(self, texts: Mapping[Key, str]) -> dict[Key, Halves]:
        """The passages' vectors by their keys, or none if they cannot be had at once."""
        if time.monotonic() < self._resting_until:
            return {}
        try:
            async with asyncio.timeout(CATCH_UP_SECONDS):
                vectors = await self.passages(list(texts.values()))
        except (Unavailable, TimeoutError):
            return {}
        return dict(zip(texts, vectors.astype(np.float16), strict=True))

    def weight(self, text: str) -> float:
        """The share of a score that meaning gets, the rest going to keywords."""
        fluency = self._embedder.fluency(text[:MAX_QUERY_CHARS])
        return float(np.interp(fluency, (NOISE_FLUENCY, FULL_FLUENCY), (0, MEANING_WEIGHT)))

    async def _query_vector(self, text: str) -> Floats | None:
        """None while the embedder is down."""
        if time.monotonic() >= self._resting_until:
            try:
                return await self._embed_promptly(self._settings.embedding_query_prefix + text[:MAX_QUERY_CHARS])
            except Unavailable as error:
                self._resting_until = time.monotonic() + REST_SECONDS
                log.warning("searching by keywords alone", extra={"cause": str(error)})
        KEYWORD_FALLBACKS.inc()
        return None

    async def _embed_promptly(self, text: str) -> Floats:
        try:
            async with asyncio.timeout(self._settings.embedding_query_timeout_seconds):
                vector: Floats = (await self._embed([text]))[0]
        except TimeoutError:
            raise Unavailable("The embedder did not answer in time.") from None
        return vector

    async def _embed(self, texts: Sequence[str]) -> Floats:
        vectors = await self._embedder.embed(texts)
        self._dimension = self._dimension or vectors.shape[1]
        if vectors.shape[1] != self._dimension:
            raise Unavailable("The embedder's dimension has changed. Restart to embed everything again.")
        return vectors


@asynccontextmanager
async def open_encoder() -> AsyncIterator[Encoder]:
    settings = EmbeddingSettings.load()
    # The matrices are small, and BLAS's own threads would spin on the cores that serve requests.
    threadpool_limits(1, "blas")
    async with open_embedder(settings) as embedder:
        yield Encoder(embedder, settings)
