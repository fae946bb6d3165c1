"""Gets round a provider that will not take a whole prompt, by asking about its halves."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from afterturn.distil.contract import (
    Candidate,
    DistillerUnusableError,
    Fact,
    Guidance,
    Operation,
    Sentence,
    Shortlist,
    Turn,
)
from afterturn.distil.doubts import Doubt
from afterturn.distil.model.distiller import ModelDistiller
from afterturn.distil.model.failures import PromptTooLongError, RefusedError, TooLongError
from afterturn.distil.wording import estimate_tokens

T = TypeVar("T")

_SMALLEST_BUDGET = 500
_HARMLESS = Sentence(1, "Hello.", "Hello.")


@dataclass(slots=True)
class BudgetLimit:
    """The size of window that the model has turned out to take, so that later windows need not find out again."""

    tokens: int | None = None


class HalvingDistiller:
    """Reads everything that the provider will take. What it will not is left in `refused`, with the reason."""

    def __init__(self, distiller: ModelDistiller, limit: BudgetLimit) -> None:
        self._distiller = distiller
        self._limit = limit
        self.token_budget = min(distiller.token_budget, limit.tokens or distiller.token_budget)
        self.refused: dict[Sentence, str] = {}

    async def distil(self, turns: Sequence[Turn], guidance: Guidance) -> list[Candidate]:
        return await self._distil(turns, guidance, guidance_passed=False)

    async def merge(self, shortlist: Shortlist, guidance: Guidance) -> list[Operation]:
        """A fact that is refused takes no part, and so is neither merged nor lost."""
        try:
            return await self._merge_fitting(shortlist, guidance)
        except RefusedError:
            bare = Guidance(guidance.instructions)
        accepted = await self._accepted(shortlist.facts, bare)
        with suppress(RefusedError):
            if len(accepted) > 1:
                return await self._merge_fitting(Shortlist(accepted), bare)
        return []

    async def check(self, doubts: Sequence[Doubt]) -> list[bool]:
        try:
            return list(await self._distiller.check(doubts))
        except (RefusedError, TooLongError) as error:
            if len(doubts) > 1:
                return [verdict for half in _halves(doubts) for verdict in await self.check(half)]
            if isinstance(error, TooLongError):
                raise
            return [False]

    async def _distil(self, turns: Sequence[Turn], guidance: Guidance, *, guidance_passed: bool) -> list[Candidate]:
        try:
            return list(await self._distiller.distil(turns, guidance))
        except (RefusedError, TooLongError) as raised:
            error = raised
        if isinstance(error, RefusedError) and not guidance_passed:
            guidance, guidance_passed = await self._acceptable(guidance, turns[0]), True
        parts = _split(turns, within_a_turn=isinstance(error, TooLongError))
        if not parts:
            return await self._last_try(turns[0], guidance)
        candidates = []
        for part in parts:
            candidates += await self._distil(part, guidance, guidance_passed=guidance_passed)
        if isinstance(error, PromptTooLongError):
            half = max(sum(estimate_tokens(turn.text) for turn in turns) // 2, _SMALLEST_BUDGET)
            self._limit.tokens = min(half, self._limit.tokens or half)
        return candidates

    async def _last_try(self, turn: Turn, guidance: Guidance) -> list[Candidate]:
        """With nothing but the turn's own words and the instructions."""
        try:
            return list(await self._distiller.distil([replace(turn, quoted="")], Guidance(guidance.instructions)))
        except RefusedError as refusal:
            self.refused |= dict.fromkeys(turn.sentences, str(refusal))
            return []

    async def _acceptable(self, guidance: Guidance, like: Turn) -> Guidance:
        """Rules out that what is refused is the guidance. Otherwise every item would get the blame."""
        harmless = Turn(True, like.session, like.time, _HARMLESS.text, (_HARMLESS,))
        for attempt in (guidance, Guidance(guidance.instructions)):
            with suppress(RefusedError):
                await self._distiller.distil([harmless], attempt)
                return attempt
        raise DistillerUnusableError(
            "The provider refuses the prompt even without any conversation in it. "
            "Reword the pipeline's instructions, or loosen the provider's content filter."
        )

    async def _merge_fitting(self, shortlist: Shortlist, guidance: Guidance) -> list[Operation]:
        try:
            return list(await self._distiller.merge(shortlist, guidance))
        except TooLongError:
            if len(shortlist.facts) <= 2:
                raise
        # Halving only one kind lets every new fact still meet every stored one.
        new, stored = ([fact for fact in shortlist.facts if fact.is_new is kind] for kind in (True, False))
        fewer, more = sorted((new, stored), key=len)
        operations = []
        for half in _halves(more):
            if len(facts := sorted([*fewer, *half], key=lambda fact: fact.number)) > 1:
                operations += await self._merge_fitting(Shortlist(facts), guidance)
        return list(dict.fromkeys(operations))

    async def _accepted(self, facts: Sequence[Fact], guidance: Guidance) -> list[Fact]:
        try:
            await self._merge_fitting(Shortlist(facts), guidance)
        except RefusedError:
            if len(facts) == 1:
                return []
            return [fact for half in _halves(facts) for fact in await self._accepted(half, guidance)]
        return list(facts)


def _split(turns: Sequence[Turn], *, within_a_turn: bool) -> list[Sequence[Turn]]:
    """Smaller conversations that hold all the sentences between them. None if this one is as small as can be."""
    sources = [index for index, turn in enumerate(turns) if turn.sentences]
    if len(sources) > 1:
        # The turns before a source are its context, and go with it.
        cut = sources[len(sources) // 2 - 1] + 1
        return [turns[:cut], turns[cut:]]
    context, turn = turns[: sources[0]], turns[sources[0]]
    if within_a_turn and len(turn.sentences) > 1:
        first, second = (
            replace(turn, text=" ".join(sentence.text for sentence in half), sentences=tuple(half))
            for half in _halves(turn.sentences)
        )
        return [[*context, first], [second]]
    return [[turn]] if len(turns) > 1 else []


def _halves(items: Sequence[T]) -> tuple[Sequence[T], Sequence[T]]:
    return items[: len(items) // 2], items[len(items) // 2 :]
