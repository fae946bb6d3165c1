"""The limits that embedding endpoints set."""

import pytest
from aiohttp import web

from afterturn.errors import Unavailable
from afterturn.search.embedding.embedder import open_embedder
from afterturn.search.embedding.settings import EmbeddingSettings
from tests.search.endpoint import serving_embeddings

TEXTS = [f"fact number {number}" for number in range(70)]


def refusal(status, message):
    return web.json_response({"error": {"message": message}}, status=status)


@pytest.fixture
async def endpoint():
    async with serving_embeddings() as endpoint:
        yield endpoint


@pytest.fixture
async def embedder(endpoint):
    async with open_embedder(EmbeddingSettings(embedding_base_url=endpoint.url, embedding_model="bag-64")) as embedder:
        yield embedder


@pytest.mark.parametrize("status", [400, 413, 422])
async def test_a_refused_batch_is_halved_and_its_size_not_tried_again(endpoint, embedder, status):
    expected, refused = await embedder.embed(TEXTS), []

    def at_most_ten(texts):
        if len(texts) <= 10:
            return None
        refused.append(len(texts))
        return refusal(status, "batch size is invalid, it should not be larger than 10")

    endpoint.fault = at_most_ten
    for _ in range(2):
        assert (await embedder.embed(TEXTS) == expected).all()
    assert refused == [32, 16]


async def test_a_text_that_is_too_long_is_shortened_and_batches_stay_large(endpoint, embedder):
    sizes = []

    def short_context(texts):
        sizes.append(len(texts))
        return refusal(400, "the input length exceeds the context length") if max(map(len, texts)) > 300 else None

    endpoint.fault = short_context
    assert len(await embedder.embed(["bees " * 200, *TEXTS])) == 71
    await embedder.embed(TEXTS)
    assert sizes[-3:] == [32, 32, 6]


async def test_a_wrong_key_is_named_and_not_taken_for_a_limit(endpoint, embedder):
    endpoint.fault = lambda texts: refusal(400, "Please pass a valid API key")
    with pytest.raises(Unavailable, match="AFTERTURN_EMBEDDING_API_KEY"):
        await embedder.embed(TEXTS)
    assert len(endpoint.texts) == 32
