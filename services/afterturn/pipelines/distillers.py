"""Finds the distiller that a model's name stands for."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from afterturn.errors import SetupError
from afterturn.pipelines.distil.contract import Distiller, DistillerUnusableError, Tally
from afterturn.pipelines.distil.model.distiller import ModelDistiller
from afterturn.pipelines.distil.model.endpoint import Endpoint, ModelSettings

BUILTIN = "builtin"


class Distillers:
    def __init__(self, endpoint: Endpoint) -> None:
        self.default_model = endpoint.settings.llm_model
        self._endpoint = endpoint
        self._builtin: Distiller | None = None
        self._loading = asyncio.Lock()

    async def get(self, model: str, tally: Tally) -> Distiller:
        if model != BUILTIN:
            return ModelDistiller(self._endpoint, model, tally)
        # Loaded at first use: a process that only calls a language model never pays for it.
        async with self._loading:
            try:
                self._builtin = self._builtin or await asyncio.to_thread(_load_builtin)
            except SetupError as error:
                raise DistillerUnusableError(str(error)) from error
        return self._builtin


@asynccontextmanager
async def open_distillers() -> AsyncIterator[Distillers]:
    async with Endpoint(ModelSettings.load()) as endpoint:
        yield Distillers(endpoint)


def _load_builtin() -> Distiller:
    from afterturn.pipelines.builtin.distiller import BuiltinDistiller

    return BuiltinDistiller()
