"""The async client."""

from contextlib import suppress
from typing import Self

from afterturn.client import paths
from afterturn.client.access import AccessCalls
from afterturn.client.facts import FactCalls
from afterturn.client.memory import MemoryCalls
from afterturn.client.pipelines import PipelineCalls
from afterturn.client.recall import RecallCalls
from afterturn.client.sessions import SessionCalls
from afterturn.client.types import Pipeline
from afterturn.errors import AlreadyExists, PermissionDenied


class Client(SessionCalls, MemoryCalls, FactCalls, RecallCalls, PipelineCalls, AccessCalls):
    """Calls an Afterturn server. One instance may be shared by any number of tasks, threads and event loops.

    Stores and pipelines are given by id or resource name, sessions by store and id, and everything else by the
    `name` that the server returned. Every failure is an `afterturn.errors.AfterturnError`.
    """

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._transport.close()

    async def set_up(self, session_store: str, memory_store: str) -> Pipeline:
        """Creates what is missing of a searchable session store, a memory store and an ALWAYS_ON pipeline between them.

        Safe at every start, from any number of processes. What exists keeps its settings, except that the session
        store is made searchable.
        """
        try:
            sessions = await self.create_session_store(session_store, searchable=True)
        except AlreadyExists:
            sessions = await self.get_session_store(session_store)
        if not sessions.searchable:
            await self.update_session_store(session_store, searchable=True)
        with suppress(AlreadyExists):
            await self.create_memory_store(memory_store)
        with suppress(AlreadyExists):
            return await self.create_pipeline(session_store, memory_store, trigger="ALWAYS_ON")
        pair = (sessions.name, paths.memory_store(memory_store))
        found = [each async for each in self.list_pipelines() if (each.session_store, each.memory_store) == pair]
        if not found:
            raise PermissionDenied(
                f"The pipeline from {pair[0]} to {pair[1]} exists, but only its creator or an admin may use it."
            )
        # Any before it belong to deleted stores of the same ids.
        return found[-1]
