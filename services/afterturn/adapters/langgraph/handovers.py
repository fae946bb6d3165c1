"""Lets a run's first task save the input checkpoint together with its own writes.

LangGraph holds each checkpoint back until the one before is saved, so the input checkpoint would cost a request of its
own. Writes that arrive for it meanwhile show that the run has gone on without waiting for it. The run does wait for
those writes before it ends, and raises their error.
"""

import asyncio

from afterturn.adapters.langgraph.batch import Build

# The thread, the namespace and the checkpoint's id.
Address = tuple[str, str, str]


class Handovers:
    def __init__(self) -> None:
        self._offered: dict[Address, Build] = {}

    async def offer(self, address: Address, checkpoint: Build) -> bool:
        """Whether it was taken within one pass of the event loop."""
        self._offered[address] = checkpoint
        try:
            await asyncio.sleep(0)
        finally:
            left = self.take(address)
        return not left

    def take(self, address: Address) -> list[Build]:
        checkpoint = self._offered.pop(address, None)
        return [checkpoint] if checkpoint else []
