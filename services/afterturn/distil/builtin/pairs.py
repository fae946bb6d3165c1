"""Says what a later statement does to an earlier one. Every call blocks."""

import threading
from dataclasses import dataclass

import numpy as np
from cachetools import cached

from afterturn.distil.builtin.adapted import AdaptedModel


@dataclass(frozen=True, slots=True)
class Relation:
    """Probabilities, which add up to 1."""

    both: float
    """Both are true, and each says something of its own."""
    same: float
    ends: float
    """The later one replaces or withdraws the earlier."""


class PairModel:
    def __init__(self) -> None:
        self._model = AdaptedModel("pairs")
        self._relations = self._model.labels("relations")

    def relate(self, earlier: str, later: str) -> Relation:
        reading = self._model.read(earlier, later)
        in_later = np.array(reading.in_second)
        first, second = reading.vectors[~in_later].mean(axis=0), reading.vectors[in_later].mean(axis=0)
        chances = self._model.chances("relation", np.concatenate([first, second, first * second]))
        return Relation(**dict(zip(self._relations, chances.tolist(), strict=True)))


@cached({}, condition=threading.Condition())
def shared_pair_model() -> PairModel:
    """Loaded on first use, and once however many threads ask."""
    return PairModel()
