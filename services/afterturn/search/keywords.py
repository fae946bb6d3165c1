"""BM25 over documents held in memory, which can be added and removed one by one."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from afterturn.search.embedding.vectors import Floats

K1 = 1.2
# Far below the usual 0.75: a longer fact says more, it does not say the same at greater length.
B = 0.2
# New terms are kept apart until there are this many, or an eighth of all, so that an addition sorts few.
RECENT_TERMS = 4096

Document = NDArray[np.int64]
Rows = NDArray[np.intp]


def document(terms: Iterable[str]) -> Document:
    """Terms as hashes, which are small and sort quickly. They mean nothing outside this process."""
    return np.fromiter(map(hash, terms), dtype=np.int64)


class _Postings:
    """Each occurrence of a term, with its document's row, sorted by term."""

    def __init__(self) -> None:
        self.terms: Document = np.empty(0, dtype=np.int64)
        self.rows: NDArray[np.int32] = np.empty(0, dtype=np.int32)

    def add(self, terms: Document, rows: NDArray[np.int32]) -> None:
        terms, rows = np.concatenate([self.terms, terms]), np.concatenate([self.rows, rows])
        order = np.argsort(terms, kind="stable")
        self.terms, self.rows = terms[order], rows[order]

    def find(self, term: int) -> NDArray[np.int32]:
        return self.rows[self.terms.searchsorted(term, "left") : self.terms.searchsorted(term, "right")]


class KeywordIndex:
    """Documents are numbered in the order added. A removed one keeps its row, and scores 0."""

    def __init__(self, documents: Sequence[Document] = ()) -> None:
        self.present = np.empty(0, dtype=bool)
        self._lengths = np.empty(0, dtype=np.int32)
        self._settled, self._recent = _Postings(), _Postings()
        self.add(documents)

    def add(self, documents: Sequence[Document]) -> Rows:
        rows = np.arange(len(self.present), len(self.present) + len(documents))
        if documents:
            lengths = np.array([len(terms) for terms in documents], dtype=np.int32)
            self._recent.add(np.concatenate(documents), np.repeat(rows.astype(np.int32), lengths))
            self._lengths = np.concatenate([self._lengths, lengths])
            self.present = np.concatenate([self.present, np.ones(len(rows), dtype=bool)])
        if len(self._recent.terms) > max(RECENT_TERMS, len(self._settled.terms) // 8):
            self._settled.add(self._recent.terms, self._recent.rows)
            self._recent = _Postings()
        return rows

    def remove(self, rows: Rows) -> None:
        self.present[rows], self._lengths[rows] = False, 0

    def scores(self, terms: Iterable[str]) -> Floats:
        """BM25, scaled so that a document of average length that holds each term once scores 1."""
        scores = np.zeros(len(self.present), dtype=np.float32)
        size = np.count_nonzero(self.present)
        mean_length, total_weight = max(self._lengths.sum() / max(size, 1), 1), 0.0
        for term in dict.fromkeys(terms):
            rows, counts = np.unique(self._occurrences(term), return_counts=True)
            weight = math.log(1 + (size - len(rows) + 0.5) / (len(rows) + 0.5))
            saturation = K1 * (1 - B + B * self._lengths[rows] / mean_length)
            scores[rows] += weight * counts * (K1 + 1) / (counts + saturation)
            total_weight += weight
        return scores / np.float32(total_weight or 1)

    def share_held(self, terms: Iterable[str]) -> Floats:
        """The share of the terms that each document holds."""
        distinct = set(terms)
        held = np.zeros(len(self.present), dtype=np.float32)
        for term in distinct:
            held[self._occurrences(term)] += 1  # A row that is listed twice is raised once.
        return held / np.float32(len(distinct) or 1)

    def _occurrences(self, term: str) -> NDArray[np.int32]:
        rows: NDArray[np.int32] = np.concatenate([self._settled.find(hash(term)), self._recent.find(hash(term))])
        return rows[self.present[rows]]
