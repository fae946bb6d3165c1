"""Says what kind of sentence a text is, with all-MiniLM-L6-v2 as adapted by services/training. Every call blocks."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from cachetools import cached

from afterturn.distil.builtin.topics import TOPICS
from afterturn.search.embedding.files import MINILM
from afterturn.search.embedding.local import LocalEmbedder

_WEIGHTS = Path(__file__).with_name("weights.npz")


@dataclass(frozen=True, slots=True)
class Verdict:
    lasting: float
    """The probability that the sentence is worth remembering."""
    topic: str
    """Where it belongs if it is."""
    kind: str
    """The likeliest label of all: a topic, a reason to skip it, or "foreign"."""


class Classifier:
    def __init__(self) -> None:
        with np.load(_WEIGHTS) as weights:
            self._labels: list[str] = weights["labels"].tolist()
            self._head, self._bias = weights["head"], weights["bias"]
        self._embedder = LocalEmbedder(MINILM, adapt=_with_trained_updates)

    def classify(self, texts: Sequence[str]) -> list[Verdict]:
        if not texts:
            return []
        odds = np.exp(self._embedder.embed(texts) @ self._head + self._bias)
        return [_verdict(dict(zip(self._labels, (row / row.sum()).tolist(), strict=True))) for row in odds]


@cached({}, condition=threading.Condition())
def shared_classifier() -> Classifier:
    """Loaded on first use, and once however many threads ask."""
    return Classifier()


def _verdict(chances: dict[str, float]) -> Verdict:
    return Verdict(
        lasting=sum(chances[topic] for topic in TOPICS),
        topic=max(TOPICS, key=chances.__getitem__),
        kind=max(chances, key=chances.__getitem__),
    )


def _with_trained_updates(base_model: Path) -> bytes:
    model = onnx.load(base_model)
    matrices = {matrix.name: matrix for matrix in model.graph.initializer}
    with np.load(_WEIGHTS) as weights:
        for node in model.graph.node:
            if f"{node.name}:down" in weights:
                matrix = matrices[node.input[1]]
                update = weights[f"{node.name}:down"].astype(np.float32) @ weights[f"{node.name}:up"]
                matrix.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(matrix) + update, matrix.name))
    serialised: bytes = model.SerializeToString()
    return serialised
