"""A scripted OpenAI-compatible embeddings endpoint. The model `bag-N` gives bags of words of N dimensions."""

import asyncio
import re
import zlib
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestServer

# The only meaning that it knows.
SYNONYMS = {"apiary": "bees", "instrument": "cello"}


class Endpoint:
    def __init__(self):
        self.url = None
        self.texts = []
        self.authorizations = set()
        # Given the texts, returns the response that replaces the usual one, if any.
        self.fault = lambda texts: None
        self.answering = asyncio.Event()
        self.answering.set()

    async def handle(self, request):
        body = await request.json()
        self.texts += body["input"]
        self.authorizations.add(request.headers["Authorization"])
        await self.answering.wait()
        if (response := self.fault(body["input"])) is not None:
            return response
        dimension = int(body["model"].removeprefix("bag-"))
        rows = [{"index": index, "embedding": _bag(text, dimension)} for index, text in enumerate(body["input"])]
        return web.json_response({"data": rows[::-1]})


def _bag(text, dimension):
    vector = [0.0] * dimension
    for word in re.findall(r"\w+", text.lower()):
        vector[zlib.crc32(SYNONYMS.get(word, word).encode()) % dimension] += 1
    return vector


@asynccontextmanager
async def serving_embeddings():
    endpoint, app = Endpoint(), web.Application()
    app.router.add_post("/v1/embeddings", endpoint.handle)
    async with TestServer(app, host="127.0.0.1") as server:
        endpoint.url = str(server.make_url("/v1"))
        try:
            yield endpoint
        finally:
            endpoint.answering.set()
