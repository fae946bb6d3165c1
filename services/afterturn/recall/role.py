"""The `recall` role."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pydantic import PositiveInt

from afterturn.environment import Environment
from afterturn.recall.cache import TranscriptCache
from afterturn.recall.handlers.context import ContextHandlers
from afterturn.recall.handlers.search import SearchHandlers
from afterturn.recall.indexing.indexer import Indexer
from afterturn.search.encoder import open_encoder
from afterturn.server.runtime import Runtime
from afterturn.v1 import recall_pb2


class RecallSettings(Environment):
    recall_cache_passages: PositiveInt = 50_000


@asynccontextmanager
async def serve(runtime: Runtime) -> AsyncIterator[None]:
    settings, router = RecallSettings.load(), runtime.router
    await runtime.migrate("recall")
    encoder = await runtime.open_once(open_encoder)
    indexer = Indexer(runtime, encoder)
    transcripts = TranscriptCache(runtime.db, router, indexer, settings.recall_cache_passages)
    router.add(
        recall_pb2.DESCRIPTOR.services_by_name["Recall"],
        SearchHandlers(transcripts, encoder),
        ContextHandlers(router, transcripts, encoder),
    )
    # A `memory` role that was given no way to the sessions builds contexts from facts alone.
    if router.has_local("sessions") or (runtime.settings.sessions_address and runtime.settings.internal_token):
        indexer.start()
    runtime.repeat(transcripts.drop_idle, seconds=60)
    yield
