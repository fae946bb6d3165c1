"""Finds a model's files, in a folder or on the Hugging Face Hub."""

import hashlib
import mmap
import re
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from afterturn.errors import SetupError

MINILM = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"

# How an ONNX file names a file beside it that holds tensors: the protobuf pair of "location" and the name.
_DATA_FILE = re.compile(rb"\x0a\x08location\x12(.)([\w.-]{1,127})", re.DOTALL)


@dataclass(frozen=True)
class ModelFiles:
    tokenizer: Path
    weights: Path
    # A large model keeps its tensors apart, as in model.onnx_data.
    data: tuple[Path, ...] = ()

    def digest(self) -> str:
        digest = hashlib.sha256()
        for path in (self.weights, *self.data):
            with path.open("rb") as file:
                hashlib.file_digest(file, lambda: digest)
        return digest.hexdigest()[:16]


def model_files(model: str) -> ModelFiles:
    """`model` is a folder or `owner/name[@revision]`; either holds tokenizer.json and onnx/model.onnx."""
    tokenizer, weights = model_file(model, "tokenizer.json"), model_file(model, "onnx/model.onnx")
    return ModelFiles(tokenizer, weights, tuple(model_file(model, f"onnx/{name}") for name in _data_files(weights)))


def _data_files(weights: Path) -> list[str]:
    if not weights.stat().st_size:
        return []
    with weights.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return sorted({name[: ord(length)].decode() for length, name in _DATA_FILE.findall(content)})


def model_file(model: str, filename: str) -> Path:
    folder = Path(model).expanduser()
    if not folder.is_dir():
        return _download(model, filename)
    if not (folder / filename).is_file():
        raise SetupError(f"The model folder {model} has no {filename}.")
    return folder / filename


def _download(model: str, filename: str) -> Path:
    repository, _, revision = model.partition("@")
    try:
        # Left to itself, the Hub's client asks the network whether a cached file is still current.
        cached = try_to_load_from_cache(repository, filename, revision=revision or None)
        if isinstance(cached, str):
            return Path(cached)
        return Path(hf_hub_download(repository, filename, revision=revision or None))
    except Exception as error:  # The client raises its own errors, its HTTP library's, and the system's.
        raise SetupError(
            f"The model {model} is not a folder, and its {filename} could not be downloaded from the "
            f"Hugging Face Hub ({type(error).__name__}). Check the name and the network."
        ) from error
