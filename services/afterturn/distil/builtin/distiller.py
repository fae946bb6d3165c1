"""The `builtin` model, behind the protocol that it shares with language models."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TypeVar

from afterturn.distil.builtin.classifier import Classifier, shared_classifier
from afterturn.distil.builtin.conversation import Reader
from afterturn.distil.builtin.files import deberta_files
from afterturn.distil.builtin.loading import shared
from afterturn.distil.builtin.merging import operations
from afterturn.distil.builtin.topics import Layout
from afterturn.distil.contract import (
    Candidate,
    DistillerUnusableError,
    Guidance,
    Operation,
    Shortlist,
    Turn,
    WorkCounts,
)
from afterturn.errors import SetupError

_Result = TypeVar("_Result")
# Otherwise a run that lacks the closer model would keep pasted text until its first correction made it fail.
_require_files = shared(deberta_files)


class BuiltinDistiller:
    token_budget = 12_000

    def __init__(self, counts: WorkCounts | None = None) -> None:
        self._counts = counts or WorkCounts()

    async def distil(self, turns: Sequence[Turn], guidance: Guidance) -> list[Candidate]:
        return await _with_model(lambda classifier: Reader(classifier, Layout(guidance), self._counts).read(turns))

    async def merge(self, shortlist: Shortlist, guidance: Guidance) -> list[Operation]:
        return await _with_model(lambda classifier: operations(shortlist.facts, classifier))


async def _with_model(work: Callable[[Classifier], _Result]) -> _Result:
    def attempt() -> _Result:
        _require_files()
        return work(shared_classifier())

    try:
        return await asyncio.to_thread(attempt)
    except SetupError as error:
        raise DistillerUnusableError(str(error)) from error
