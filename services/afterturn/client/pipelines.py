"""Calls on memory pipelines and their runs."""

import asyncio
from collections.abc import AsyncIterator
from datetime import timedelta

from afterturn.client import paths
from afterturn.client.calls import Calls, Empty, given
from afterturn.client.types import ActorResult, DreamerPolicy, Pipeline, Run, Trigger
from afterturn.errors import InvalidArgument


class PipelineCalls(Calls):
    async def create_pipeline(
        self,
        session_store: str,
        memory_store: str,
        *,
        display_name: str | None = None,
        model: str | None = None,
        instructions: str | None = None,
        trigger: Trigger | None = None,
        schedule: str | None = None,
        session_filter: str | None = None,
        max_tokens_per_run: int | None = None,
        time_zone: str | None = None,
        min_new_items: int | None = None,
        quiet_period: timedelta | None = None,
        remember_assistant: bool | None = None,
    ) -> Pipeline:
        policy = _policy(
            model,
            instructions,
            trigger,
            schedule,
            session_filter,
            max_tokens_per_run,
            time_zone,
            min_new_items,
            quiet_period,
            remember_assistant,
        )
        body = {"session_store": session_store, "memory_store": memory_store, "display_name": display_name}
        return await self._call("POST", "memory-pipelines", Pipeline, {**body, "dreamer_policy": policy})

    async def get_pipeline(self, pipeline: str) -> Pipeline:
        return await self._call("GET", _pipeline(pipeline), Pipeline)

    def list_pipelines(self, *, show_runs: bool = False, limit: int | None = None) -> AsyncIterator[Pipeline]:
        """`show_runs` fills in `latest_run`, and `failed_run` for those that are failing."""
        query = {"show_runs": "true" if show_runs else None}
        return self._list("memory-pipelines", "memory_pipelines", Pipeline, limit, query)

    async def update_pipeline(
        self,
        pipeline: str,
        *,
        display_name: str | None = None,
        model: str | None = None,
        instructions: str | None = None,
        trigger: Trigger | None = None,
        schedule: str | None = None,
        session_filter: str | None = None,
        max_tokens_per_run: int | None = None,
        time_zone: str | None = None,
        min_new_items: int | None = None,
        quiet_period: timedelta | None = None,
        remember_assistant: bool | None = None,
    ) -> Pipeline:
        """Changes the settings that are given. An empty string or 0 clears one."""
        policy = _policy(
            model,
            instructions,
            trigger,
            schedule,
            session_filter,
            max_tokens_per_run,
            time_zone,
            min_new_items,
            quiet_period,
            remember_assistant,
        )
        body = given({"display_name": display_name})
        if not (mask := ",".join([*body, *(f"dreamer_policy.{name}" for name in policy)])):
            raise InvalidArgument("nothing to update: give a display name or a setting")
        body["dreamer_policy"] = policy
        return await self._call("PATCH", _pipeline(pipeline), Pipeline, body, query={"update_mask": mask})

    async def delete_pipeline(self, pipeline: str) -> None:
        await self._call("DELETE", _pipeline(pipeline), Empty)

    async def run_pipeline(
        self, pipeline: str, *, actor_ids: list[str] | None = None, from_start: bool = False, dry_run: bool = False
    ) -> Run:
        """Starts a run and returns at once; see `wait_for_run`."""
        if actor_ids == []:
            raise InvalidArgument("actor_ids is empty: name an actor, or leave it out to run for all")
        body = {"actor_ids": actor_ids, "from_start": from_start, "dry_run": dry_run}
        return await self._call("POST", f"{_pipeline(pipeline)}/run", Run, body)

    async def distil(self, pipeline: str, *, actor_id: str) -> Run:
        """Starts to distil what one actor has newly said, as when a conversation ends, whatever else is running."""
        return await self._call("POST", f"{_pipeline(pipeline)}:distil", Run, {"actor_id": actor_id}, repeatable=True)

    async def get_run(self, name: str) -> Run:
        return await self._call("GET", _run(name), Run)

    async def wait_for_run(self, name: str) -> Run:
        """The run once it has ended, in whatever state."""
        pause = 0.05
        while (run := await self.get_run(name)).state == "RUNNING":
            await asyncio.sleep(pause)
            pause = min(pause * 1.5, 2)
        return run

    def list_runs(self, pipeline: str, *, state: str | None = None, limit: int | None = None) -> AsyncIterator[Run]:
        return self._list(f"{_pipeline(pipeline)}/runs", "pipeline_runs", Run, limit, {"state": state})

    def list_actor_results(
        self, run: str, *, state: str | None = None, limit: int | None = None
    ) -> AsyncIterator[ActorResult]:
        return self._list(f"{_run(run)}/actors", "actor_results", ActorResult, limit, {"state": state})

    async def apply_run(self, name: str) -> Run:
        """Starts to commit what a dry run proposed."""
        return await self._call("POST", f"{_run(name)}:apply", Run, {})

    async def revert_run(self, name: str) -> Run:
        """Starts to undo the run's changes."""
        return await self._call("POST", f"{_run(name)}:revert", Run, {})

    async def cancel_run(self, name: str) -> Run:
        return await self._call("POST", f"{_run(name)}:cancel", Run, {})


def _policy(*settings: object) -> dict[str, object]:
    """Takes the settings in the order of DreamerPolicy's fields."""
    policy = given(dict(zip(DreamerPolicy.__struct_fields__, settings, strict=True)))
    if isinstance(period := policy.get("quiet_period"), timedelta):
        policy["quiet_period"] = f"{period.total_seconds():f}s" if period else None
    return policy


def _pipeline(pipeline: str) -> str:
    return paths.top_level(pipeline, "memory-pipelines")


def _run(name: str) -> str:
    return paths.resource(name, "memory-pipelines", "runs")
