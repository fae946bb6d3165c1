"""One async interface to a local model and to an endpoint."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Protocol

from afterturn.search.embedding.endpoint import EndpointEmbedder
from afterturn.search.embedding.local import LocalEmbedder
from afterturn.search.embedding.settings import EmbeddingSettings
from afterturn.search.embedding.vectors import Floats


class Embedder(Protocol):
    name: str
    """Differs between any two models whose vectors cannot be compared."""

    async def embed(self, texts: Sequence[str]) -> Floats:
        """A row of length 1 for each of one or more texts. Raises `Unavailable` if the model gives none."""

    def fluency(self, text: str) -> float:
        """From 0 to 1: how much of the text the model can read."""


class _ThreadedEmbedder:
    def __init__(self, settings: EmbeddingSettings) -> None:
        self._model = LocalEmbedder(
            settings.embedding_model, pooling=settings.embedding_pooling, threads=settings.embedding_threads
        )
        # A folder or a branch can come to hold another model, so its name says too little.
        self.name = f"onnx {self._model.files.digest()} {settings.embedding_pooling}"

    async def embed(self, texts: Sequence[str]) -> Floats:
        return await asyncio.to_thread(self._model.embed, texts)

    def fluency(self, text: str) -> float:
        return self._model.fluency(text)


@asynccontextmanager
async def open_embedder(settings: EmbeddingSettings) -> AsyncIterator[Embedder]:
    if settings.embedding_base_url is None:
        yield await asyncio.to_thread(_ThreadedEmbedder, settings)
        return

    endpoint = EndpointEmbedder(settings)
    try:
        yield endpoint
    finally:
        await endpoint.close()
