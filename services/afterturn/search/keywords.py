"""BM25 over a small set of documents held in memory."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from afterturn.search.embedding.vectors import Floats

K1 = 1.2
# Far below the usual 0.75: a longer fact says more, it does not say the same at greater length.
B = 0.2

Document = NDArray[np.int64]


def document(terms: Iterable[str]) -> Document:
    """Terms as hashes, which are small and sort quickly. They mean nothing outside this process."""
    return np.fromiter(map(hash, terms), dtype=np.int64)


class KeywordIndex:
    def __init__(self, documents: Sequence[Document]) -> None:
        lengths = np.array([len(terms) for terms in documents])
        terms = np.concatenate(documents)
        order = np.argsort(terms)
        self._size = len(documents)
        self._terms = terms[order]
        self._rows = np.repeat(np.arange(self._size, dtype=np.int32), lengths)[order]
        self._saturation = K1 * (1 - B + B * lengths / max(lengths.mean(), 1))

    def scores(self, terms: Iterable[str]) -> Floats:
        """BM25, scaled so that a document of average length that holds each term once scores 1."""
        scores = np.zeros(self._size, dtype=np.float32)
        total_weight = 0.0
        for term in dict.fromkeys(terms):
            rows, counts = np.unique(self._occurrences(term), return_counts=True)
            weight = math.log(1 + (self._size - len(rows) + 0.5) / (len(rows) + 0.5))
            scores[rows] += weight * counts * (K1 + 1) / (counts + self._saturation[rows])
            total_weight += weight
        return scores / np.float32(total_weight or 1)

    def share_held(self, terms: Iterable[str]) -> Floats:
        """The share of the terms that each document holds."""
        distinct = set(terms)
        held = np.zeros(self._size, dtype=np.float32)
        for term in distinct:
            held[self._occurrences(term)] += 1  # A row that is listed twice is raised once.
        return held / np.float32(len(distinct) or 1)

    def _occurrences(self, term: str) -> NDArray[np.int32]:
        key = hash(term)
        return self._rows[self._terms.searchsorted(key, "left") : self._terms.searchsorted(key, "right")]
