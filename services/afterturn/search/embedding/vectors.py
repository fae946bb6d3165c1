"""The array types that models return."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
# Vectors at rest, in half the space.
Halves = NDArray[np.float16]


def unit(vectors: Floats) -> Floats:
    """Scales each vector to length 1, so that a dot product is a cosine. A zero vector stays zero."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled
