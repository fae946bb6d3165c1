"""Similarity of meaning among one actor's texts."""

import math

import numpy as np

from afterturn.search.embedding.vectors import Floats, unit
from afterturn.search.keywords import Rows

SAMPLE_SIZE = 256
COMMON_DIRECTIONS = 32
# A direction along which the texts vary this much is shrunk by a factor of √2.
DAMPED_VARIANCE = 0.015
# A handful of texts says little about what is common, so each estimate counts this many blank ones too.
BLANK_TEXTS = 10
# What is common is estimated again once this share of the vectors has changed.
REFIT_SHARE = 0.1


class _Damping:
    """Takes out of a vector what one actor's texts have in common.

    They share names, phrasing and a few themes. Those dominate their raw vectors and drown the detail that tells
    one text from the next. Removing the mean and shrinking the leading principal components does for vectors what
    inverse document frequency does for words.
    """

    def __init__(self, sample: Floats) -> None:
        count = len(sample) + BLANK_TEXTS
        self.mean: Floats = sample.sum(axis=0) / count
        centred = sample - self.mean
        # The Gram matrix gives the same components as an SVD, at a cost that hardly grows with the dimension.
        spreads, mixes = np.linalg.eigh(centred @ centred.T)
        self._directions = unit(mixes[:, -COMMON_DIRECTIONS:].T @ centred)
        variances = np.maximum(spreads[-COMMON_DIRECTIONS:], 0) / count
        self._shrinkage = 1 - (1 + variances / DAMPED_VARIANCE) ** -0.5

    def shrunk(self, centred: Floats) -> Floats:
        result: Floats = centred - (centred @ self._directions.T * self._shrinkage) @ self._directions
        return result

    def lengths(self, vectors: Floats) -> Floats:
        lengths: Floats = np.maximum(np.linalg.norm(self.shrunk(vectors - self.mean), axis=1), 1e-9)
        return lengths


class MeaningIndex:
    """A vector for some of a growing number of rows. Scores mean nothing for a row that is not `embedded`."""

    def __init__(self) -> None:
        self.embedded = np.empty(0, dtype=bool)
        self._matrix: Floats = np.empty((0, 0), dtype=np.float32)
        self._damped_lengths: Floats = np.empty(0, dtype=np.float32)
        self._damping: _Damping | None = None
        self._changed_since_fit = 0

    @property
    def vectors(self) -> Floats:
        return self._matrix[: len(self.embedded)]

    def grow(self, count: int) -> None:
        self.embedded = np.concatenate([self.embedded, np.zeros(count, dtype=bool)])
        self._damped_lengths = np.concatenate([self._damped_lengths, np.ones(count, dtype=np.float32)])
        self._make_room(self._matrix.shape[1])

    def put(self, rows: Rows, vectors: Floats) -> None:
        self._make_room(vectors.shape[1])
        self._matrix[rows], self.embedded[rows] = vectors, True
        self._note_change(len(rows))
        if self._damping:
            self._damped_lengths[rows] = self._damping.lengths(vectors)

    def remove(self, rows: Rows) -> None:
        self._matrix[rows], self.embedded[rows] = 0, False
        self._note_change(len(rows))

    def scores(self, query: Floats) -> Floats:
        """Cosines after damping. The damping is symmetric, so it is applied twice to the query and not to each row."""
        if self._damping is None:
            rows = np.flatnonzero(self.embedded)
            self._damping = _Damping(self._matrix[rows[:: math.ceil(len(rows) / SAMPLE_SIZE)]])
            self._damped_lengths, self._changed_since_fit = self._damping.lengths(self.vectors), 0
        probe = self._damping.shrunk(unit(self._damping.shrunk(query - self._damping.mean)))
        scores: Floats = self.vectors @ probe - self._damping.mean @ probe
        scores /= self._damped_lengths
        return scores

    def _note_change(self, count: int) -> None:
        self._changed_since_fit += count
        if self._changed_since_fit > REFIT_SHARE * np.count_nonzero(self.embedded):
            self._damping = None

    def _make_room(self, dimension: int) -> None:
        old, size = self._matrix, len(self.embedded)
        if size > len(old) or dimension != old.shape[1]:
            self._matrix = np.zeros((size + size // 4, dimension), dtype=np.float32)
            self._matrix[: min(len(old), size), : old.shape[1]] = old[:size]
