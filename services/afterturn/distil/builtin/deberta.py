"""Runs DeBERTa-v3-xsmall as services/training adapted it. Every call blocks.

It reads far more closely than the sentence model and costs more, so it gets only what is in doubt.
"""

from collections.abc import Sequence
from string import Template

import numpy as np
import onnx
from onnx.numpy_helper import from_array
from safetensors import safe_open
from tokenizers import Tokenizer

from afterturn.distil.builtin.files import deberta_files
from afterturn.distil.builtin.loading import shared
from afterturn.distil.builtin.trained import as_bytes, softmax, trained_arrays
from afterturn.search.embedding.local import open_session
from afterturn.search.embedding.vectors import Floats

FIRST, SEPARATOR = 1, 2

_LAYERS, _HEADS, _HEAD_WIDTH = 12, 6, 64
_EPSILON = 1e-7
# Tokens further apart count as this far. Training does the same.
_REACH = 48
_LINEAR = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "mix": "attention.output.dense",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
}
_NORMS = {"mix_norm": "attention.output.LayerNorm", "narrow_norm": "output.LayerNorm"}
# The model is written out here because training changes every matrix, and an export would hide their names.
_LAYER = Template("""
    q$n = com.microsoft.DynamicQuantizeMatMul(x$n, query$n, query_scales$n, "", query_bias$n)
    k$n = com.microsoft.DynamicQuantizeMatMul(x$n, key$n, key_scales$n, "", key_bias$n)
    v$n = com.microsoft.DynamicQuantizeMatMul(x$n, value$n, value_scales$n, "", value_bias$n)
    q_split$n = Reshape(q$n, by_head)
    k_split$n = Reshape(k$n, by_head)
    v_split$n = Reshape(v$n, by_head)
    queries$n = Transpose<perm = [1, 0, 2]>(q_split$n)
    keys$n = Transpose<perm = [1, 2, 0]>(k_split$n)
    values$n = Transpose<perm = [1, 0, 2]>(v_split$n)

    by_content$n = MatMul(queries$n, keys$n)
    to_each_distance$n = MatMul(queries$n, distance_keys$n)
    from_each_distance$n = MatMul(distance_queries$n, keys$n)
    to_distance$n = GatherElements<axis = 2>(to_each_distance$n, distances)
    from_distance$n = GatherElements<axis = 1>(from_each_distance$n, distances)
    scores$n = Sum(by_content$n, to_distance$n, from_distance$n)
    scaled$n = Mul(scores$n, scale)
    attention$n = Softmax(scaled$n)
    heads$n = MatMul(attention$n, values$n)
    heads_by_token$n = Transpose<perm = [1, 0, 2]>(heads$n)
    joined$n = Flatten(heads_by_token$n)
    mixed$n = com.microsoft.DynamicQuantizeMatMul(joined$n, mix$n, mix_scales$n, "", mix_bias$n)
    with_mixed$n = Add(x$n, mixed$n)
    y$n = LayerNormalization<epsilon = 1e-7>(with_mixed$n, mix_norm$n, mix_norm_bias$n)

    wide$n = com.microsoft.DynamicQuantizeMatMul(y$n, widen$n, widen_scales$n, "", widen_bias$n)
    gated$n = com.microsoft.Gelu(wide$n)
    narrowed$n = com.microsoft.DynamicQuantizeMatMul(gated$n, narrow$n, narrow_scales$n, "", narrow_bias$n)
    with_narrowed$n = Add(y$n, narrowed$n)
    x$next = LayerNormalization<epsilon = 1e-7>(with_narrowed$n, narrow_norm$n, narrow_norm_bias$n)
""")
_MODEL = Template("""
<ir_version: 8, opset_import: ["" : 17, "com.microsoft" : 1]>
deberta (float[n, 384] words, int64[6, n, n] distances) => (float[n, 384] x$last) {
    x0 = LayerNormalization<epsilon = 1e-7>(words, norm, norm_bias)
    $layers
}
""")


class Base:
    """The published model, which all adaptations share."""

    def __init__(self) -> None:
        tokenizer, weights = map(str, deberta_files())
        self.tokenizer = Tokenizer.from_file(tokenizer)
        # So that "[SEP]" in a user's text stays text.
        self.tokenizer.encode_special_tokens = True
        self._weights = safe_open(weights, "numpy")
        # Two thirds of the file, so only the rows that are needed are read.
        self._words = self._weights.get_slice("deberta.embeddings.word_embeddings.weight")

    def tensor(self, name: str) -> Floats:
        tensor: Floats = self._weights.get_tensor(f"deberta.{name}")
        return tensor

    def word_vectors(self, tokens: Sequence[int]) -> Floats:
        return np.concatenate([self._words[token : token + 1] for token in tokens])


_shared_base = shared(Base)


class Deberta:
    def __init__(self, name: str) -> None:
        self._base = _shared_base()
        self.tokenizer = self._base.tokenizer
        trained = trained_arrays(name)
        self._head = trained["head:weight"], trained["head:bias"]
        self.labels = [str(label) for label in trained["labels"]]
        layers = "".join(_LAYER.substitute(n=number, next=number + 1) for number in range(_LAYERS))
        model = onnx.parser.parse_model(_MODEL.substitute(layers=layers, last=_LAYERS))
        model.graph.initializer.extend(from_array(array, key) for key, array in self._tensors(trained).items())
        self._session = open_session(model.SerializeToString(), threads=1)

    def chances(self, tokens: Sequence[int]) -> Floats:
        """For each token, the probability of each label."""
        places = np.arange(len(tokens))
        distances = np.clip(places[:, None] - places + _REACH, 0, 2 * _REACH - 1)
        inputs = {"words": self._base.word_vectors(tokens), "distances": np.tile(distances, (_HEADS, 1, 1))}
        weight, bias = self._head
        return softmax(self._session.run(None, inputs)[0] @ weight + bias)

    def _tensors(self, trained: dict[str, Floats]) -> dict[str, np.ndarray]:
        tensor = self._base.tensor
        tensors: dict[str, np.ndarray] = {
            "norm": tensor("embeddings.LayerNorm.weight"),
            "norm_bias": tensor("embeddings.LayerNorm.bias"),
            "by_head": np.array([-1, _HEADS, _HEAD_WIDTH], np.int64),
            "scale": np.array((3 * _HEAD_WIDTH) ** -0.5, np.float32),
        }
        distances = self._distance_vectors()
        for number in range(_LAYERS):
            layer = f"encoder.layer.{number}"
            for name, path in _NORMS.items():
                tensors[f"{name}{number}"] = tensor(f"{layer}.{path}.weight")
                tensors[f"{name}_bias{number}"] = tensor(f"{layer}.{path}.bias")
            for name, path in _LINEAR.items():
                update = trained[f"{layer}.{path}:down"] @ trained[f"{layer}.{path}:up"]
                matrix, bias = tensor(f"{layer}.{path}.weight").T + update, tensor(f"{layer}.{path}.bias")
                tensors[f"{name}{number}"], tensors[f"{name}_scales{number}"] = as_bytes(matrix)
                tensors[f"{name}_bias{number}"] = bias
                if name in ("query", "key"):
                    by_head = (distances @ matrix + bias).reshape(-1, _HEADS, _HEAD_WIDTH)
                    role, axes = ("queries", (1, 0, 2)) if name == "query" else ("keys", (1, 2, 0))
                    tensors[f"distance_{role}{number}"] = by_head.transpose(axes)
        return tensors

    def _distance_vectors(self) -> Floats:
        tensor = self._base.tensor
        table = tensor("encoder.rel_embeddings.weight")
        near = table[len(table) // 2 - _REACH : len(table) // 2 + _REACH]
        normal = (near - near.mean(axis=1, keepdims=True)) / np.sqrt(near.var(axis=1, keepdims=True) + _EPSILON)
        vectors: Floats = normal * tensor("encoder.LayerNorm.weight") + tensor("encoder.LayerNorm.bias")
        return vectors
