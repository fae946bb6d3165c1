"""Finds the distiller that a model's name stands for."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from afterturn.pipelines.distil.contract import Distiller, Tally
from afterturn.pipelines.distil.model.distiller import ModelDistiller
from afterturn.pipelines.distil.model.endpoint import Endpoint, ModelSettings

BUILTIN = "builtin"


class Distillers:
    def __init__(self, endpoint: Endpoint) -> None:
        self.default_model = endpoint.settings.llm_model
        self._endpoint = endpoint

    def get(self, model: str, tally: Tally) -> Distiller:
        if model != BUILTIN:
            return ModelDistiller(self._endpoint, model, tally)
        # Imported here, so that a process that only calls a language model never loads onnxruntime.
        from afterturn.pipelines.distil.builtin.distiller import BuiltinDistiller

        return BuiltinDistiller()


@asynccontextmanager
async def open_distillers() -> AsyncIterator[Distillers]:
    async with Endpoint(ModelSettings.load()) as endpoint:
        yield Distillers(endpoint)
