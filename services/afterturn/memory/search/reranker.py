"""A second look at the best hits, by a model that reads the query and the fact together."""

from dataclasses import dataclass

import numpy as np

from afterturn.memory.search.ranking import Hit
from afterturn.search.embedding.local import CrossEncoder

# Logits run from about -11 to 11. Dividing by this keeps them on the steep part of the sigmoid.
TEMPERATURE = 4
# The most that it adds to a score: too little to pass an exact match.
WEIGHT = 0.5


@dataclass(frozen=True)
class Reranker:
    model: CrossEncoder
    candidates: int

    def reordered(self, query: str, hits: list[Hit]) -> list[Hit]:
        """It only adds to a score, so hits past the candidates stay behind them."""
        best, rest = hits[: self.candidates], hits[self.candidates :]
        gains = WEIGHT / (1 + np.exp(-self.model.score(query, [hit.passage for hit in best]) / TEMPERATURE))
        rescored = [hit._replace(score=hit.score + float(gain)) for hit, gain in zip(best, gains, strict=True)]
        return sorted(rescored, key=lambda hit: -hit.score) + rest
