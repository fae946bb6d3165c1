"""The job queue. A job only points at rows, which say what is left to do, so losing or repeating one is harmless."""

import asyncio
from collections.abc import Sequence, Sized
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self, cast

from pgqueuer.adapters.persistence import qb
from pgqueuer.db import AsyncpgPoolDriver
from pgqueuer.domain.settings import DBSettings
from pgqueuer.models import Job
from pgqueuer.queries import Queries

from afterturn.db.database import Database, Row
from afterturn.pipelines.records import Run

_NAMES = DBSettings(db_schema="pipelines")
_LIVE = "SELECT id, dedupe_key FROM pipelines.pgqueuer WHERE status IN ('queued', 'picked')"
_PAUSE_PER_JOB_SECONDS = 0.004
_LONGEST_PAUSE_SECONDS = 0.2


class Entrypoint(StrEnum):
    STEER = "steer"  # Plans a run, queues its actors a few at a time, and ends it.
    LLM_ACTOR = "llm_actor"  # One actor's part in a run that calls a language model.
    LOCAL_ACTOR = "local_actor"  # One actor's part in any other run, in an apply or in a revert.


@dataclass(frozen=True, slots=True)
class RunJob:
    """Its key is its payload too. A run's steering job has no actor."""

    run_id: int
    round: int
    actor_id: str = ""

    @property
    def key(self) -> str:
        return f"{self.run_id}/{self.round}/{self.actor_id}"

    @classmethod
    def parse(cls, key: str) -> Self:
        run_id, round, actor_id = key.split("/", 2)
        return cls(int(run_id), int(round), actor_id)


class QueueQueries(Queries):
    def __init__(self, pool: Any) -> None:
        builders = qb.QueryBuilderEnvironment(_NAMES), qb.QueryQueueBuilder(_NAMES), qb.QuerySchedulerBuilder(_NAMES)
        super().__init__(AsyncpgPoolDriver(pool), *builders)
        self.jobs_in_hand: Sized = ()

    async def dequeue(self, *args: Any, **kwargs: Any) -> list[Job]:
        """The busier a worker is, the longer it waits to ask, so that one costly query brings several jobs."""
        await asyncio.sleep(min(len(self.jobs_in_hand) * _PAUSE_PER_JOB_SECONDS, _LONGEST_PAUSE_SECONDS))
        return await super().dequeue(*args, **kwargs)


class JobQueue:
    def __init__(self, db: Database) -> None:
        self._db = db
        # Only listening needs more of a pool than `Database` offers, and this way driver errors become ours.
        self._queries = QueueQueries(db)

    async def add(self, entrypoint: Entrypoint, keys: Sequence[str]) -> int:
        """Queues those that are not already queued or running, and returns how many that was."""
        live = await self._live(keys)
        new = [key for key in keys if key not in live]
        if new:
            await self._queries.enqueue(
                [entrypoint.value] * len(new),
                [key.encode() for key in new],
                [0] * len(new),
                dedupe_key=cast(list[str | None], new),
                on_conflict="skip",
            )
        return len(new)

    async def steer(self, run: Run) -> None:
        await self.add(Entrypoint.STEER, [RunJob(run.id, run.round).key])

    async def keep_going(self, running: Sequence[Row]) -> None:
        """Gives a steering job to each of these runs that has lost its own, so that none is ever stuck."""
        jobs = [RunJob(run["id"], run["round"], run["only_actor"]) for run in running]
        # A run for one actor needs none while that actor has a job.
        live = await self._live([job.key for job in jobs])
        await self.add(Entrypoint.STEER, [RunJob(job.run_id, job.round).key for job in jobs if job.key not in live])

    async def has_actor_jobs(self, run: Run) -> bool:
        return bool(await self._actor_jobs(run))

    async def cancel_actor_jobs(self, run: Run) -> None:
        """Interrupts those that are running, on whichever worker."""
        ids = await self._actor_jobs(run)
        # Their ids travel in a NOTIFY, which holds 8,000 bytes.
        for start in range(0, len(ids), 300):
            await self._queries.mark_job_as_cancelled(ids[start : start + 300])

    async def sizes(self) -> dict[tuple[str, str], int]:
        """By entrypoint and status."""
        return {(row.entrypoint, row.status): row.count for row in await self._queries.queue_size()}

    async def clear_log(self) -> None:
        """PgQueuer logs three rows for each job and never removes them. Runs keep what is worth keeping."""
        await self._queries.clear_queue_log([entrypoint.value for entrypoint in Entrypoint])

    async def _live(self, keys: Sequence[str]) -> set[str]:
        rows = await self._db.fetch(f"{_LIVE} AND dedupe_key = ANY($1)", keys) if keys else []
        return {row["dedupe_key"] for row in rows}

    async def _actor_jobs(self, run: Run) -> list[Any]:
        rows = await self._db.fetch(f"{_LIVE} AND dedupe_key LIKE $1 || '_%'", RunJob(run.id, run.round).key)
        return [row["id"] for row in rows]
