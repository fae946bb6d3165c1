"""Finds the stored facts that new ones may repeat or contradict, and stored facts that look alike."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from afterturn.memory.search.ranking import ActorIndex
from afterturn.search.embedding.vectors import Floats, Halves
from afterturn.search.terms import content_terms

LOOK_ALIKE = 0.75
# Comparing all with all is quadratic, so pairs are sought for the facts of the latest writes only.
LATEST_FACTS_COMPARED = 500
LATEST_FACTS_SCORED = 25


class FactMatch(NamedTuple):
    entry_uid: int
    text: str
    score: float


class Related(NamedTuple):
    nearest: list[list[FactMatch]]
    pairs: list[tuple[FactMatch, FactMatch]]


class Likeness:
    """Uses raw vectors, unlike a search: a fact that contradicts another shares its theme, not its detail."""

    def __init__(
        self, index: ActorIndex, vectors: Mapping[bytes, Halves], meaning_weight: Callable[[str], float]
    ) -> None:
        self._meaning_weight = meaning_weight
        self._index = index
        self._vectors = vectors
        self._is_fact = np.array([bool(passage.fact) for passage in index.passages])
        self._embedded = np.flatnonzero([passage.digest in vectors for passage in index.passages])
        self._matrix = np.array([vectors[index.passages[row].digest] for row in self._embedded], dtype=np.float32)

    def nearest(self, text: str, vector: Halves | None, count: int) -> list[FactMatch]:
        scores = self._scores(text, vector)
        matches: dict[tuple[int, str], FactMatch] = {}
        for row in np.argsort(-scores):
            if len(matches) == count or scores[row] <= 0:
                break
            match = self._match(row, scores[row])
            matches.setdefault((match.entry_uid, match.text), match)
        return list(matches.values())

    def pairs(self, count: int) -> list[tuple[FactMatch, FactMatch]]:
        """Most alike first."""
        found: dict[frozenset[tuple[int, str]], tuple[FactMatch, FactMatch]] = {}
        for row in self._suspects(count) if count else ():
            passage = self._index.passages[row]
            scores = self._scores(passage.text, self._vectors.get(passage.digest))
            scores[row] = 0
            twin = int(scores.argmax())
            first, second = (self._match(side, scores[twin]) for side in sorted((row, twin)))
            facts = frozenset((match.entry_uid, match.text) for match in (first, second))
            if scores[twin] >= LOOK_ALIKE and len(facts) == 2:
                found.setdefault(facts, (first, second))
        return sorted(found.values(), key=lambda pair: -pair[0].score)[:count]

    def _suspects(self, count: int) -> list[int]:
        """The facts worth scoring in full: the latest, and those whose vectors are closest to another's."""
        versions = np.array([entry.version for entry in self._index.entries])[self._index.entry_rows]
        latest = np.argsort(versions, kind="stable")[::-1]
        latest = latest[self._is_fact[latest]]
        suspects: list[int] = latest[:LATEST_FACTS_SCORED].tolist()
        compared = np.flatnonzero(np.isin(self._embedded, latest[:LATEST_FACTS_COMPARED]))
        if len(compared):
            cosines = self._matrix[compared] @ self._matrix.T * self._is_fact[self._embedded]
            cosines[np.arange(len(compared)), compared] = 0
            # Both facts of a pair rank alike.
            closest = np.argsort(-cosines.max(axis=1))[: 2 * count]
            suspects += self._embedded[compared[closest]].tolist()
        return list(dict.fromkeys(suspects))

    def _scores(self, text: str, vector: Halves | None) -> Floats:
        scores = self._index.keywords.scores(content_terms(text))
        if vector is not None and len(self._embedded):
            cosines = self._matrix @ vector.astype(np.float32)
            scores[self._embedded] += self._meaning_weight(text) * (cosines - scores[self._embedded])
        scores[~self._is_fact] = 0
        return scores

    def _match(self, row: int, score: float) -> FactMatch:
        entry = self._index.entries[self._index.entry_rows[row]]
        return FactMatch(entry.uid, self._index.passages[row].fact, float(score))
