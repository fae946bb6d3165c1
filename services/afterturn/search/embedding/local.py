"""Transformer models run by ONNX Runtime. Every call blocks, so async code makes it in a thread."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import ClassVar, Literal

import numpy as np
import onnxruntime
from tokenizers import Encoding, Tokenizer

from afterturn.errors import SetupError
from afterturn.search.embedding.files import MINILM, model_files
from afterturn.search.embedding.vectors import Floats, unit

MAX_TOKENS = 256
TOKENS_PER_BATCH = 512
_UNKNOWN_TOKENS = ("[UNK]", "<unk>")

Pooling = Literal["mean", "cls"]
Adapt = Callable[[Path], bytes]
"""Reads a model's ONNX file and returns a changed model to run in its place."""


def open_session(model: Path | bytes, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle threads would otherwise spin, on cores that Postgres and the other roles need.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


class _Transformer:
    # What it is for, and how many axes its output has then.
    _kind: ClassVar[str]
    _output_axes: ClassVar[int]

    def __init__(self, model: str, threads: int, adapt: Adapt | None = None) -> None:
        self.files = model_files(model)
        try:
            self._tokenizer = Tokenizer.from_file(str(self.files.tokenizer))
            weights = adapt(self.files.weights) if adapt else self.files.weights
            self._session = open_session(weights, threads)
        except Exception as error:  # Neither library has a root for its errors.
            raise SetupError(f"The model {model} could not be loaded: {error}") from error
        if len(self._session.get_outputs()[0].shape) != self._output_axes:
            raise SetupError(f"The model {model} is not {self._kind}.")
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._input_names = [model_input.name for model_input in self._session.get_inputs()]

    def _outputs(self, encodings: Sequence[Encoding]) -> list[Floats]:
        """The model's first output for each input."""
        outputs: dict[int, Floats] = {}
        for batch in _batches([len(encoding) for encoding in encodings]):
            ids = np.array([encodings[row].ids for row in batch], dtype=np.int64)
            inputs = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.array([encodings[row].type_ids for row in batch], dtype=np.int64),
            }
            output = self._session.run(None, {name: inputs[name] for name in self._input_names})[0]
            outputs.update(zip(batch, output, strict=True))
        return [outputs[row] for row in range(len(encodings))]


def _is_letter(character: str) -> bool:
    """Vowel signs count, which `str.isalpha` leaves out."""
    return unicodedata.category(character)[0] in "LM"


def _is_lone_letter(piece: str) -> bool:
    """English has words of one letter, and a Han character or a Hangul syllable is more than a letter."""
    return len(piece) == 1 and not unicodedata.name(piece, "").startswith(("LATIN", "CJK", "HANGUL SYLLABLE"))


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Rows of equal length, so that no time goes on padding."""
    rows_by_length: dict[int, list[int]] = {}
    for row, length in enumerate(lengths):
        rows_by_length.setdefault(length, []).append(row)
    for length, rows in rows_by_length.items():
        size = TOKENS_PER_BATCH // max(length, 1)
        for start in range(0, len(rows), size):
            yield rows[start : start + size]


class LocalEmbedder(_Transformer):
    _kind, _output_axes = "an embedding model that gives a vector for each token", 3

    def __init__(
        self, model: str = MINILM, *, pooling: Pooling = "mean", threads: int = 1, adapt: Adapt | None = None
    ) -> None:
        super().__init__(model, threads, adapt)
        self._pooling = pooling

    def embed(self, texts: Sequence[str]) -> Floats:
        """A row of length 1 for each of one or more texts."""
        outputs = self._outputs([self._tokenizer.encode(text) for text in texts])
        return unit(np.array([tokens.mean(axis=0) if self._pooling == "mean" else tokens[0] for tokens in outputs]))

    def fluency(self, text: str) -> float:
        """The share of the text's letters that the model reads as words or parts of words.

        A script that it was not trained on comes out as unknown tokens, or spelled letter by letter.
        """
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        letters = read = 0
        for token, (start, end) in zip(encoding.tokens, encoding.offsets, strict=True):
            unknown = token in _UNKNOWN_TOKENS
            piece = "".join(filter(_is_letter, text[start:end] if unknown else token))
            letters += len(piece)
            read += 0 if unknown or _is_lone_letter(piece) else len(piece)
        return read / letters if letters else 1


class CrossEncoder(_Transformer):
    _kind, _output_axes = "a cross-encoder", 2

    def score(self, query: str, texts: Sequence[str]) -> Floats:
        """A logit for each text: the higher, the better it answers the query."""
        outputs = self._outputs([self._tokenizer.encode(query, text) for text in texts])
        return np.array([logits[-1] for logits in outputs], dtype=np.float32)
