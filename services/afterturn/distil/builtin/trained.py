"""What services/training wrote, and the arithmetic that all of its models share."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from afterturn.search.embedding.vectors import Floats

_WEIGHTS = Path(__file__).with_name("weights")
# With all eight bits, the sums overflow on processors that lack VNNI.
_LARGEST_WEIGHT = 63


def trained_arrays(name: str) -> dict[str, Floats]:
    with np.load(_WEIGHTS / f"{name}.npz") as arrays:
        return {key: array.astype(np.float32) if array.dtype == np.float16 else array for key, array in arrays.items()}


def as_bytes(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """With a scale for each column. A model runs more than twice as fast so."""
    scales = np.abs(matrix).max(axis=0) / _LARGEST_WEIGHT
    return np.round(matrix / scales).astype(np.int8), scales


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits)
    chances: Floats = odds / odds.sum(axis=-1, keepdims=True)
    return chances
