"""Embeddings from an OpenAI-compatible endpoint."""

from collections.abc import Sequence

import numpy as np
import openai

from afterturn.errors import Unavailable
from afterturn.search.embedding.settings import EmbeddingSettings
from afterturn.search.embedding.vectors import Floats, unit

TEXTS_PER_REQUEST = 32
TIMEOUT_SECONDS = 30


class EndpointEmbedder:
    def __init__(self, settings: EmbeddingSettings) -> None:
        self.name = settings.embedding_model
        key = settings.embedding_api_key
        self._client = openai.AsyncOpenAI(
            base_url=str(settings.embedding_base_url),
            # Given no key, the client would send OPENAI_API_KEY to whichever host this is.
            api_key=key.get_secret_value() if key else "none",
            timeout=TIMEOUT_SECONDS,
            max_retries=1,
        )

    async def embed(self, texts: Sequence[str]) -> Floats:
        starts = range(0, len(texts), TEXTS_PER_REQUEST)
        return np.concatenate([await self._request(texts[start : start + TEXTS_PER_REQUEST]) for start in starts])

    def fluency(self, text: str) -> float:
        """An endpoint does not show its vocabulary."""
        return 1

    async def close(self) -> None:
        await self._client.close()

    async def _request(self, texts: Sequence[str]) -> Floats:
        # The endpoint's own error text is left out, because it may quote the input or the key.
        try:
            response = await self._client.embeddings.create(model=self.name, input=list(texts))
            rows = sorted(response.data, key=lambda row: row.index or 0)
            vectors = np.array([row.embedding for row in rows], dtype=np.float32)
        except openai.APIStatusError as error:
            raise Unavailable(f"The embedding endpoint answered {error.status_code}.") from None
        except openai.APIConnectionError:
            raise Unavailable("The embedding endpoint cannot be reached.") from None
        except (AttributeError, TypeError, ValueError):  # The client does not validate what it is sent.
            raise Unavailable("The embedding endpoint's answer is not a list of embeddings.") from None
        if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size or not np.isfinite(vectors).all():
            raise Unavailable("The embedding endpoint did not return one vector for each text.")
        return unit(vectors)
