"""Scores passages against a query, by their words and their meaning. Facts and messages are ranked alike."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from afterturn.search.embedding.vectors import Floats
from afterturn.search.keywords import Document, KeywordIndex, Rows, document
from afterturn.search.meaning import MeaningIndex
from afterturn.search.terms import content_terms, identifiers, spoken_dates, terms

# More than meaning can make up for, since vectors cannot tell one order number from the next.
ALL_TERMS_BONUS = 1.0
IDENTIFIER_BONUS = 0.5


class Query:
    def __init__(self, text: str, vector: Floats | None, meaning_weight: float) -> None:
        """`vector` is None while the embedder is down."""
        self.text, self.vector, self.meaning_weight = text, vector, meaning_weight

    @cached_property
    def words(self) -> list[str]:
        return content_terms(f"{self.text} {spoken_dates(self.text)}")

    @cached_property
    def _exact_terms(self) -> tuple[list[str], list[str]]:
        return terms(self.text), identifiers(self.text)

    def exactness(self, keywords: KeywordIndex) -> Floats:
        """A bonus for each document that holds every word of the query, or its order numbers, paths and the like."""
        every_term, wanted = self._exact_terms
        bonus: Floats = IDENTIFIER_BONUS * keywords.share_held(wanted)
        bonus[keywords.holding_all(every_term)] += ALL_TERMS_BONUS
        return bonus


def searchable(text: str, said: str = "") -> Document:
    """A passage's terms. `said` holds the ISO dates on which it was said, which a question may name."""
    dates = set(terms(spoken_dates(f"{text} {said}")))
    return document([*terms(text), *identifiers(text), *dates])


class Scores(NamedTuple):
    """For each row."""

    total: Floats
    # Whether it has a word of the query or a vector to compare.
    matches: NDArray[np.bool_]
    words: Floats


class PassageIndex:
    """Passages are numbered in the order added, and their vectors may come later. One thread uses it at a time."""

    def __init__(self) -> None:
        self.keywords = KeywordIndex()
        self.meaning = MeaningIndex()

    def add(self, documents: Sequence[Document]) -> Rows:
        self.meaning.grow(len(documents))
        return self.keywords.add(documents)

    def remove(self, rows: Rows) -> None:
        self.keywords.remove(rows)
        self.meaning.remove(rows)

    def scores(self, query: Query) -> Scores:
        scores = self.keywords.scores(query.words)
        if query.vector is None or not self.meaning.embedded.any():
            return Scores(scores, scores > 0, scores)
        # A passage without a vector is scored by its words alone, on the same scale.
        gaps: Floats = np.where(self.meaning.embedded, self.meaning.scores(query.vector) - scores, 0)
        return Scores(scores + np.float32(query.meaning_weight) * gaps, (scores > 0) | self.meaning.embedded, scores)


def lifted_by_neighbours(scores: Floats, groups: NDArray[np.integer], *, pull: float, reach: int) -> Floats:
    """The answer often stands next to the passage that echoes the question.

    Each score makes up the share `pull` of the gap to the best within `reach` places in its group, so it never
    overtakes that one.
    """
    best = scores.copy()
    for step in range(1, reach + 1):
        together = groups[step:] == groups[:-step]
        np.maximum(best[step:], scores[:-step], out=best[step:], where=together)
        np.maximum(best[:-step], scores[step:], out=best[:-step], where=together)
    return scores + np.float32(pull) * (best - scores)
