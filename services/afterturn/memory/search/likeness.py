"""Finds the stored facts that new ones may repeat or contradict, and stored facts that look alike."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from afterturn.memory.search.actor_index import ActorIndex, IndexedFact
from afterturn.search.embedding.vectors import Floats
from afterturn.search.keywords import Rows
from afterturn.search.terms import content_terms

LOOK_ALIKE = 0.75
# Comparing all with all is quadratic, so pairs are sought for the facts of the latest writes only.
LATEST_FACTS_COMPARED = 500
LATEST_FACTS_SCORED = 25

Pair = tuple[IndexedFact, IndexedFact]


class Related(NamedTuple):
    nearest: list[list[IndexedFact]]
    pairs: list[Pair]


class Likeness:
    """Uses raw vectors, unlike a search: a fact that contradicts another shares its theme, not its detail."""

    def __init__(self, index: ActorIndex, meaning_weight: Callable[[str], float]) -> None:
        self._meaning_weight = meaning_weight
        self._index = index
        self._meaning = index.scorer.meaning
        self._is_fact = index.rows["is_fact"] & index.scorer.keywords.present

    def all_facts(self, at_most: int) -> list[IndexedFact] | None:
        """None if there are more."""
        if np.count_nonzero(self._is_fact) > at_most:
            return None
        return list(dict.fromkeys(self._fact(row) for row in self._index.in_order if self._is_fact[row]))

    def nearest(self, text: str, vector: Floats | None, count: int) -> list[IndexedFact]:
        scores = self._scores(text, vector)
        facts: dict[IndexedFact, None] = {}
        while len(facts) < count and scores[row := scores.argmax()] > 0:
            facts[self._fact(row)], scores[row] = None, 0
        return list(facts)

    def pairs(self, count: int, after_version: int) -> list[Pair]:
        """Most alike first. One of each pair was written by an agent, after that version of the actor."""
        found: dict[frozenset[IndexedFact], tuple[float, Pair]] = {}
        for row in self._suspects(count, after_version):
            vector = self._meaning.vectors[row] if self._meaning.embedded[row] else None
            scores = self._scores(self._index.passage(row).text, vector)
            scores[row] = 0
            twin = int(scores.argmax())
            if scores[twin] >= LOOK_ALIKE and self._fact(row) != self._fact(twin):
                pair = self._fact(min(row, twin)), self._fact(max(row, twin))
                found.setdefault(frozenset(pair), (float(scores[twin]), pair))
        return [pair for _, pair in sorted(found.values(), key=lambda scored: -scored[0])[:count]]

    def _suspects(self, count: int, after_version: int) -> list[int]:
        """The facts worth scoring in full: the latest, and those whose vectors are closest to another's."""
        versions = self._index.rows["agent_version"]
        fresh: Rows = np.flatnonzero(self._is_fact & (versions > after_version) & (count > 0))
        latest = fresh[np.argsort(versions[fresh], kind="stable")[::-1][:LATEST_FACTS_COMPARED]]
        suspects: list[int] = latest[:LATEST_FACTS_SCORED].tolist()
        compared = latest[LATEST_FACTS_SCORED:][self._meaning.embedded[latest[LATEST_FACTS_SCORED:]]]
        if len(compared):
            cosines = self._meaning.vectors[compared] @ self._meaning.vectors.T * self._is_fact
            cosines[np.arange(len(compared)), compared] = 0
            # Both facts of a pair rank alike.
            suspects += compared[np.argsort(-cosines.max(axis=1))[: 2 * count]].tolist()
        return suspects

    def _scores(self, text: str, vector: Floats | None) -> Floats:
        scores = self._index.scorer.keywords.scores(content_terms(text))
        if vector is not None and self._meaning.embedded.any():
            scores += self._meaning_weight(text) * (self._meaning.vectors @ vector - scores) * self._meaning.embedded
        scores[~self._is_fact] = 0
        return scores

    def _fact(self, row: int | np.integer) -> IndexedFact:
        fact = self._index.passage(row).fact
        assert fact
        return fact
