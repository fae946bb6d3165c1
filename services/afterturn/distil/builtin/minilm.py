"""Runs all-MiniLM-L6-v2 as services/training adapted it. Every call blocks."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from onnx.numpy_helper import from_array, to_array

from afterturn.distil.builtin.trained import as_bytes, softmax, trained_arrays
from afterturn.search.embedding.files import MINILM
from afterturn.search.embedding.local import LocalEmbedder
from afterturn.search.embedding.vectors import Floats

_TOKEN_TYPES = "embeddings.token_type_embeddings.weight"


@dataclass(frozen=True, slots=True)
class Reading:
    vectors: Floats
    """A row for each token."""
    in_second: list[bool]
    starts: list[int]
    """Where each token begins in its text."""


class MiniLM(LocalEmbedder):
    def __init__(self, name: str) -> None:
        self._trained = trained_arrays(name)
        super().__init__(MINILM, adapt=self._with_updates)

    def labels(self, name: str) -> list[str]:
        return [str(label) for label in self._trained[name]]

    def read(self, text: str, second: str | None = None) -> Reading:
        """One input at a time: rounding depends on the whole batch, and a text should always read the same."""
        encoding = self._tokenizer.encode(text, second)
        sided = list(zip(encoding.ids, encoding.type_ids, strict=True))
        present = set(sided)
        # Types 2 and 3 mark a token that the other text has too.
        types = [side + 2 * ((token, 1 - side) in present) for token, side in sided]
        ids = np.array([encoding.ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.array([types], np.int64)}
        vectors = self._session.run(None, inputs)[0][0]
        return Reading(vectors, [bool(side) for _, side in sided], [start for start, _ in encoding.offsets])

    def project(self, head: str, vectors: Floats) -> Floats:
        projected: Floats = vectors @ self._trained[f"{head}:weight"] + self._trained[f"{head}:bias"]
        return projected

    def chances(self, head: str, vectors: Floats) -> Floats:
        return softmax(self.project(head, vectors))

    def _with_updates(self, base_model: Path) -> bytes:
        model = onnx.load(base_model)
        matrices = {matrix.name: matrix for matrix in model.graph.initializer}
        matrices[_TOKEN_TYPES].CopyFrom(from_array(self._trained["token_types"], _TOKEN_TYPES))
        for node in model.graph.node:
            if f"{node.name}:down" in self._trained:
                down, up = (self._trained.pop(f"{node.name}:{half}") for half in ("down", "up"))
                matrix = matrices[node.input[1]]
                rounded, scales = as_bytes(to_array(matrix) + down @ up)
                matrix.CopyFrom(from_array(rounded, matrix.name))
                model.graph.initializer.append(from_array(scales, f"{matrix.name}:scales"))
                node.op_type, node.domain = "DynamicQuantizeMatMul", "com.microsoft"
                node.input.append(f"{matrix.name}:scales")
        model.opset_import.append(onnx.helper.make_opsetid("com.microsoft", 1))
        serialised: bytes = model.SerializeToString()
        return serialised
