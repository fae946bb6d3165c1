"""Starts scheduled runs, and sees that every run in progress has a job."""

from afterturn.db.database import Database
from afterturn.pipelines import policy
from afterturn.pipelines.jobs import JobQueue
from afterturn.pipelines.queries import pipelines, runs
from afterturn.pipelines.records import policy_from_json


class Triggers:
    def __init__(self, db: Database, default_model: str) -> None:
        self._db = db
        self._jobs = JobQueue(db)
        self._default_model = default_model

    async def fire(self) -> None:
        for due in await pipelines.due_by_schedule(self._db):
            run_policy = policy.for_run(policy_from_json(due["policy"]), self._default_model)
            await runs.start_scheduled(self._db, due, run_policy, policy.next_run_time(run_policy, due["now"]))
        await self._jobs.keep_going(await runs.all_running(self._db))
