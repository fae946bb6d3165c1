"""Scores every passage of one actor against a query, and each entry by its best passage."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from afterturn.memory.search.entries import SearchableEntry
from afterturn.search.embedding.vectors import Floats, Halves
from afterturn.search.keywords import KeywordIndex
from afterturn.search.meaning import MeaningIndex
from afterturn.search.terms import content_terms, identifiers, spoken_dates, terms

LABEL_WEIGHT = 0.15
# The share of the gap to its best neighbour that a passage makes up.
NEIGHBOUR_PULL = 0.35
NEIGHBOUR_REACH = 2
# Entries made this close in time are taken to come from one conversation.
SAME_OCCASION = timedelta(minutes=10)
# More than meaning can make up for, since vectors cannot tell one order number from the next.
ALL_TERMS_BONUS = 1.0
IDENTIFIER_BONUS = 0.5


class Query(NamedTuple):
    text: str
    # None while the embedder is down.
    vector: Floats | None
    meaning_weight: float


class Hit(NamedTuple):
    entry_uid: int
    score: float
    # The fact that matched best. Empty if that was the description or a heading.
    fact: str
    passage: str


class ActorIndex:
    """One or more entries, oldest first, and whichever of their vectors exist. It never changes once built."""

    def __init__(self, entries: Sequence[SearchableEntry], vectors: Mapping[bytes, Halves]) -> None:
        self.entries = entries
        self.passages = [passage for entry in entries for passage in entry.passages]
        sizes = [len(entry.passages) for entry in entries]
        self.entry_rows = np.repeat(np.arange(len(entries)), sizes)
        self._starts = np.cumsum([0, *sizes])
        self.keywords = KeywordIndex([document for entry in entries for document in entry.documents])
        self._labels = KeywordIndex([entry.label for entry in entries])
        self._embedded = np.flatnonzero([passage.digest in vectors for passage in self.passages])
        rows = [vectors[self.passages[row].digest] for row in self._embedded]
        self._meaning = MeaningIndex() if rows else None
        if self._meaning:
            self._meaning.grow(len(rows))
            self._meaning.put(np.arange(len(rows)), np.array(rows, dtype=np.float32))
        breaks = [abs(one.create_time - other.create_time) > SAME_OCCASION for one, other in pairwise(entries)]
        self._occasions = np.cumsum([0, *breaks])[self.entry_rows]

    def rank(self, query: Query, *, path_prefix: str, session_id: str, limit: int) -> list[Hit]:
        scores = self._scores(query)
        entry_scores = np.maximum.reduceat(scores, self._starts[:-1])
        hits: list[Hit] = []
        # Among equals the newer entry comes first.
        for row in np.argsort(entry_scores, kind="stable")[::-1]:
            if len(hits) == limit or entry_scores[row] == -np.inf:
                break
            entry = self.entries[row]
            if entry.path.startswith(path_prefix) and session_id in ("", entry.session_id):
                best = entry.passages[scores[self._starts[row] : self._starts[row + 1]].argmax()]
                hits.append(Hit(entry.uid, float(entry_scores[row]), best.fact, best.text))
        return hits

    def _scores(self, query: Query) -> Floats:
        """Minus infinity for a passage that has neither a term of the query nor a vector to compare."""
        words = content_terms(f"{query.text} {spoken_dates(query.text)}")
        keywords = self.keywords.scores(words)
        labels = self._labels.scores(words)[self.entry_rows]
        # A passage without a vector is scored by its words alone, on the same scale.
        meaning, matches = keywords.copy(), keywords + labels > 0
        if query.vector is not None and self._meaning:
            meaning[self._embedded] = self._meaning.scores(query.vector)
            matches[self._embedded] = True
        scores = keywords + np.float32(query.meaning_weight) * (meaning - keywords) + LABEL_WEIGHT * labels
        return np.where(matches, self._with_neighbours(scores) + self._exactness(query.text), -np.inf)

    def _with_neighbours(self, scores: Floats) -> Floats:
        """The answer often stands next to the line that echoes the question. It never overtakes that line."""
        best = scores.copy()
        for step in range(1, NEIGHBOUR_REACH + 1):
            together = self._occasions[step:] == self._occasions[:-step]
            np.maximum(best[step:], scores[:-step], out=best[step:], where=together)
            np.maximum(best[:-step], scores[step:], out=best[:-step], where=together)
        return scores + np.float32(NEIGHBOUR_PULL) * (best - scores)

    def _exactness(self, query: str) -> Floats:
        every_term, wanted = terms(query), identifiers(query)
        in_passage, in_label = (
            ALL_TERMS_BONUS * (index.share_held(every_term) == 1) + IDENTIFIER_BONUS * index.share_held(wanted)
            for index in (self.keywords, self._labels)
        )
        exactness: Floats = np.maximum(in_passage, in_label[self.entry_rows] / 2)
        return exactness
