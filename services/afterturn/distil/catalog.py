"""Finds the distiller that a model's name stands for."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from afterturn.distil.contract import Candidate, Distiller, Guidance, Operation, Shortlist, Turn, WorkCounts
from afterturn.distil.model.distiller import ModelDistiller
from afterturn.distil.model.endpoint import Endpoint, ModelSettings

BUILTIN = "builtin"

# Held while a language model is asked.
ModelSlot = Callable[[], AbstractAsyncContextManager[object]]


class Distillers:
    def __init__(self, endpoint: Endpoint, place: ModelSlot) -> None:
        self.default_model = endpoint.settings.llm_model
        self._endpoint = endpoint
        self._place = place

    def get(self, model: str, counts: WorkCounts) -> Distiller:
        if model != BUILTIN:
            return _Rationed(ModelDistiller(self._endpoint, model, counts), self._place)
        # Imported here, so that a process that only calls a language model never loads onnxruntime.
        from afterturn.distil.builtin.distiller import BuiltinDistiller

        return BuiltinDistiller()


@asynccontextmanager
async def open_distillers(place: ModelSlot) -> AsyncIterator[Distillers]:
    async with Endpoint(ModelSettings.load()) as endpoint:
        yield Distillers(endpoint, place)


class _Rationed:
    def __init__(self, distiller: Distiller, place: ModelSlot) -> None:
        self.token_budget = distiller.token_budget
        self._distiller = distiller
        self._place = place

    async def distil(self, turns: Sequence[Turn], guidance: Guidance) -> Sequence[Candidate]:
        async with self._place():
            return await self._distiller.distil(turns, guidance)

    async def merge(self, shortlist: Shortlist, guidance: Guidance) -> Sequence[Operation]:
        async with self._place():
            return await self._distiller.merge(shortlist, guidance)
