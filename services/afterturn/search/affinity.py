"""Whether a query has anything to do with what an index holds.

A score says which passage is best, and some passage always is. The raw cosine says whether that one is any good.
"""

import numpy as np

from afterturn.search.embedding.vectors import Floats
from afterturn.search.encoder import MEANING_WEIGHT
from afterturn.search.index import PassageIndex, Query
from afterturn.search.keywords import Rows

# What the words add where meaning can be judged. Where it cannot, they are all there is.
_WORDS_WEIGHT = 0.25
_PASSAGES_COMPARED = 16
# Many passages that are fairly near say as much as one that is this much nearer.
_BREADTH_BONUS = 0.13


def affinity(index: PassageIndex, query: Query, scores: Floats, word_scores: Floats) -> float:
    """Of the passages that score best, and above 0. With MiniLM, about 0.2 for an unrelated query and 0.7 otherwise."""
    rows = best_rows(scores, _PASSAGES_COMPARED)
    if not len(rows := rows[scores[rows] > 0]):
        return 0
    words = word_scores[rows]
    if query.vector is None or not index.meaning.embedded[rows].any():
        return float(words.max())
    trust = index.meaning.embedded[rows] * query.meaning_weight / MEANING_WEIGHT
    cosines = index.meaning.vectors[rows] @ query.vector
    single = words + trust * (cosines + _WORDS_WEIGHT * words - words)
    broad = trust @ cosines / _PASSAGES_COMPARED + _WORDS_WEIGHT * words.max() + _BREADTH_BONUS
    return float(max(single.max(), broad))


def best_rows(scores: Floats, count: int) -> Rows:
    """Best first. Among equals, the later row."""
    rows = np.argpartition(-scores, count)[:count] if count < len(scores) else np.arange(len(scores))
    return rows[np.lexsort((-rows, -scores[rows]))]
