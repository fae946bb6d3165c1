"""Similarity of meaning among one actor's facts."""

import math

import numpy as np

from afterturn.search.embedding.vectors import Floats, unit

SAMPLE_SIZE = 256
COMMON_DIRECTIONS = 32
# A direction along which the facts vary this much is shrunk by a factor of √2.
DAMPED_VARIANCE = 0.015
# A handful of facts says little about what is common, so each estimate counts this many blank ones too.
BLANK_FACTS = 10


class MeaningIndex:
    """Cosine similarity, after damping what the facts have in common.

    One actor's facts share names, phrasing and a few themes. Those dominate their raw vectors and drown the
    detail that tells one fact from the next. Removing the mean and shrinking the leading principal components
    does for vectors what inverse document frequency does for words.
    """

    def __init__(self, vectors: Floats) -> None:
        sample = vectors[:: math.ceil(len(vectors) / SAMPLE_SIZE)]
        count = len(sample) + BLANK_FACTS
        self._mean = sample.sum(axis=0) / count
        centred = sample - self._mean
        # The Gram matrix gives the same components as an SVD, at a cost that hardly grows with the dimension.
        spreads, mixes = np.linalg.eigh(centred @ centred.T)
        self._directions = unit(mixes[:, -COMMON_DIRECTIONS:].T @ centred)
        variances = np.maximum(spreads[-COMMON_DIRECTIONS:], 0) / count
        self._shrinkage = 1 - (1 + variances / DAMPED_VARIANCE) ** -0.5
        self._vectors = self._damped(vectors)

    def scores(self, query: Floats) -> Floats:
        return self._vectors @ self._damped(query)

    def _damped(self, vectors: Floats) -> Floats:
        centred = vectors - self._mean
        return unit(centred - (centred @ self._directions.T * self._shrinkage) @ self._directions)
