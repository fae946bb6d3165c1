"""The `worker` role."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from afterturn.distil.builtin.files import fetch_in_background
from afterturn.distil.catalog import open_distillers
from afterturn.pipelines.jobs import Entrypoint
from afterturn.pipelines.settings import WorkerSettings
from afterturn.pipelines.worker.actor_job import ActorJob
from afterturn.pipelines.worker.allowance import Allowance
from afterturn.pipelines.worker.consumer import Handler, consume
from afterturn.pipelines.worker.steering import Steering
from afterturn.pipelines.worker.triggers import Triggers
from afterturn.pipelines.worker.upkeep import Upkeep
from afterturn.pipelines.worker.watching import Watcher
from afterturn.server.runtime import Runtime


@asynccontextmanager
async def serve(runtime: Runtime) -> AsyncIterator[None]:
    settings = WorkerSettings.load()
    await runtime.migrate("pipelines")
    fetch_in_background()
    db, router = runtime.db, runtime.router
    allowance = Allowance(db, settings.llm_concurrency, settings.job_takeover_seconds)
    async with open_distillers(allowance.slot) as distillers:
        triggers = Triggers(db, distillers.default_model)
        actor_job = ActorJob(db, router, distillers)
        upkeep = Upkeep(db, router, settings)
        handlers = {
            Entrypoint.STEER: Handler(Steering(db, router, distillers, settings).steer),
            Entrypoint.LLM_ACTOR: Handler(actor_job.work, settings.llm_jobs),
            Entrypoint.LOCAL_ACTOR: Handler(actor_job.work, settings.builtin_concurrency),
        }
        runtime.spawn(consume(db, handlers, settings.job_takeover_seconds))
        runtime.repeat(allowance.renew, seconds=0.1)
        runtime.repeat(triggers.fire, seconds=1)
        runtime.repeat(Watcher(db, router, distillers.default_model, runtime.spawn).look, seconds=2)
        runtime.repeat(upkeep.measure, seconds=10)
        runtime.repeat(upkeep.clean, seconds=10)
        yield
    # The jobs have ended, so this hands their slots back.
    await allowance.renew()
