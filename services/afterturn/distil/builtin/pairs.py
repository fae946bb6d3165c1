"""Says what a later statement does to an earlier one. Every call blocks."""

from dataclasses import dataclass

import numpy as np

from afterturn.distil.builtin.deberta import FIRST, SEPARATOR, Deberta
from afterturn.distil.builtin.loading import shared
from afterturn.distil.builtin.minilm import MiniLM

_STATEMENT_TOKENS = 100
# The screen settles four in five of a real memory's pairs, at half the cost. It also halves the wrong replacements.
_SURELY_BOTH_ABOVE = 0.955


@dataclass(frozen=True, slots=True)
class Relation:
    """Probabilities, which add up to 1."""

    both: float
    """Both are true, and each says something of its own."""
    same: float
    ends: float
    """The later one replaces or withdraws the earlier."""


class Screen:
    """A quick and rough reading."""

    def __init__(self) -> None:
        self._model = MiniLM("screen")
        self._relations = self._model.labels("relations")

    def relate(self, earlier: str, later: str) -> Relation:
        reading = self._model.read(earlier, later)
        in_later = np.array(reading.in_second)
        first, second = reading.vectors[~in_later].mean(axis=0), reading.vectors[in_later].mean(axis=0)
        chances = self._model.chances("relation", np.concatenate([first, second, first * second]))
        return Relation(**dict(zip(self._relations, chances.tolist(), strict=True)))


class PairModel:
    def __init__(self) -> None:
        self._model = Deberta("pairs")

    def relate(self, earlier: str, later: str) -> Relation:
        encode = self._model.tokenizer.encode
        first, second = (encode(text, add_special_tokens=False).ids[:_STATEMENT_TOKENS] for text in (earlier, later))
        chances = self._model.chances([FIRST, *first, SEPARATOR, *second, SEPARATOR])[0]
        return Relation(**dict(zip(self._model.labels, chances.tolist(), strict=True)))


shared_screen, shared_pair_model = shared(Screen), shared(PairModel)


def relate(earlier: str, later: str) -> Relation:
    rough = shared_screen().relate(earlier, later)
    return rough if rough.both > _SURELY_BOTH_ABOVE else shared_pair_model().relate(earlier, later)
