"""The `pipelines` role: the MemoryPipeline and Actors services."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from afterturn.distil.catalog import open_distillers
from afterturn.pipelines.handlers.actors import ActorHandlers
from afterturn.pipelines.handlers.extractions import ExtractionHandlers
from afterturn.pipelines.handlers.pipelines import PipelineHandlers
from afterturn.pipelines.handlers.runs import RunHandlers
from afterturn.pipelines.handlers.transcripts import TranscriptHandlers
from afterturn.pipelines.settings import WorkerSettings
from afterturn.server.runtime import Runtime
from afterturn.v1 import actors_pb2, pipelines_pb2


@asynccontextmanager
async def serve(runtime: Runtime) -> AsyncIterator[None]:
    # Apart from the workers' allowance, since an extraction's caller cannot wait for a long run.
    slots = asyncio.Semaphore(WorkerSettings.load().llm_concurrency)
    await runtime.migrate("pipelines")
    db, router = runtime.db, runtime.router
    async with open_distillers(lambda: slots) as distillers:
        router.add(
            pipelines_pb2.DESCRIPTOR.services_by_name["MemoryPipeline"],
            PipelineHandlers(db, router),
            RunHandlers(db, router, distillers.default_model),
            ExtractionHandlers(router, distillers),
            TranscriptHandlers(router),
        )
        router.add(actors_pb2.DESCRIPTOR.services_by_name["Actors"], ActorHandlers(router))
        yield
