"""The async client."""

from typing import Self

from afterturn.client.access import AccessCalls
from afterturn.client.facts import FactCalls
from afterturn.client.memory import MemoryCalls
from afterturn.client.pipelines import PipelineCalls
from afterturn.client.recall import RecallCalls
from afterturn.client.sessions import SessionCalls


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
