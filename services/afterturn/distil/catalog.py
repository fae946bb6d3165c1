"""Finds the distiller that a model's name stands for."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from afterturn.distil.contract import Distiller, WorkCounts
from afterturn.distil.model.distiller import ModelDistiller, ModelSlot
from afterturn.distil.model.endpoint import Endpoint, ModelSettings

BUILTIN = "builtin"


class Distillers:
    def __init__(self, endpoint: Endpoint, place: ModelSlot) -> None:
        self.default_model = endpoint.settings.llm_model
        self._endpoint = endpoint
        self._place = place

    def get(self, model: str, counts: WorkCounts) -> Distiller:
        if model != BUILTIN:
            return ModelDistiller(self._endpoint, model, counts, self._place)
        # Imported here, so that a process that only calls a language model never loads onnxruntime.
        from afterturn.distil.builtin.distiller import BuiltinDistiller

        return BuiltinDistiller(counts)


@asynccontextmanager
async def open_distillers(place: ModelSlot) -> AsyncIterator[Distillers]:
    async with Endpoint(ModelSettings.load()) as endpoint:
        yield Distillers(endpoint, place)
