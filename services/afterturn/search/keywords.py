"""BM25 over documents held in memory, which can be added and removed one by one."""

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


# A document's row, and how often it holds a term.
_POSTING = np.dtype([("row", np.int32), ("count", np.float32)])


class _Postings:
    """Sorted by term, and then by row."""

    def __init__(self) -> None:
        self.terms: Document = np.empty(0, dtype=np.int64)
        self.postings = np.empty(0, dtype=_POSTING)

    def add(self, terms: Document, postings: NDArray[np.void]) -> None:
        terms, postings = np.concatenate([self.terms, terms]), np.concatenate([self.postings, postings])
        order = np.argsort(terms, kind="stable")
        self.terms, self.postings = terms[order], postings[order]

    def find(self, terms: Document) -> list[NDArray[np.void]]:
        starts, ends = (self.terms.searchsorted(terms, side).tolist() for side in ("left", "right"))
        return [self.postings[start:end] for start, end in zip(starts, ends, strict=True)]


def _counted(terms: Document, rows: Rows) -> tuple[Document, NDArray[np.void]]:
    """One posting for each term of each document. The rows ascend."""
    order = np.argsort(terms, kind="stable")
    terms, rows = terms[order], rows[order]
    firsts = np.flatnonzero((np.diff(terms, prepend=0) != 0) | (np.diff(rows, prepend=-1) != 0))
    postings = np.empty(len(firsts), dtype=_POSTING)
    postings["row"], postings["count"] = rows[firsts], np.diff(firsts, append=len(terms))
    return terms[firsts], postings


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
            self._recent.add(*_counted(np.concatenate(documents), np.repeat(rows, lengths)))
            self._lengths = np.concatenate([self._lengths, lengths])
            self.present = np.concatenate([self.present, np.ones(len(rows), dtype=bool)])
        if len(self._recent.terms) > max(RECENT_TERMS, len(self._settled.terms) // 8):
            self._settled.add(self._recent.terms, self._recent.postings)
            self._recent = _Postings()
        return rows

    def remove(self, rows: Rows) -> None:
        self.present[rows], self._lengths[rows] = False, 0

    def scores(self, terms: Iterable[str]) -> Floats:
        """BM25, scaled so that a document of average length that holds each term once scores 1."""
        rows, counts, term_numbers, term_count = self._occurrences(terms)
        size = np.count_nonzero(self.present)
        holders = np.bincount(term_numbers, minlength=term_count)
        weights = np.log(1 + (size - holders + 0.5) / (holders + 0.5))
        saturation = K1 * (1 - B + B * self._lengths[rows] / max(self._lengths.sum() / max(size, 1), 1))
        gains = weights[term_numbers] * counts * (K1 + 1) / (counts + saturation)
        scores: Floats = (np.bincount(rows, gains, len(self.present)) / (weights.sum() or 1)).astype(np.float32)
        return scores

    def share_held(self, terms: Iterable[str]) -> Floats:
        """The share of the terms that each document holds."""
        rows, _, _, term_count = self._occurrences(terms)
        return (np.bincount(rows, minlength=len(self.present)) / (term_count or 1)).astype(np.float32)

    def holding_all(self, terms: Iterable[str]) -> Rows:
        """The rarest term goes first, after which few documents or none remain."""
        held = sorted(self._lists(terms), key=lambda lists: sum(map(len, lists)))
        holders = (np.concatenate([part["row"] for part in parts]) for parts in held)
        rows: Rows = next(holders, np.empty(0)).astype(np.intp)
        while len(rows) and (others := next(holders, None)) is not None:
            rows = rows[others.take(others.searchsorted(rows), mode="clip") == rows]
        return rows[self.present[rows]]

    def _lists(self, terms: Iterable[str]) -> list[tuple[NDArray[np.void], NDArray[np.void]]]:
        distinct = document(dict.fromkeys(terms))
        return list(zip(self._settled.find(distinct), self._recent.find(distinct), strict=True))

    def _occurrences(self, terms: Iterable[str]) -> tuple[Rows, Floats, Rows, int]:
        """The row, the count and the term's number of each posting, and how many distinct terms there are."""
        lists = self._lists(terms)
        found = np.frombuffer(b"".join(part.tobytes() for parts in lists for part in parts), dtype=_POSTING)
        numbers = np.repeat(np.arange(len(lists)), [sum(map(len, parts)) for parts in lists])
        rows = found["row"].astype(np.intp)
        kept = slice(None) if self.present.all() else self.present[rows]
        return rows[kept], found["count"][kept], numbers[kept], len(lists)
