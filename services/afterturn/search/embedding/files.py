"""Finds a model's files, in a folder or on the Hugging Face Hub."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from afterturn.errors import SetupError

MINILM = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"


@dataclass(frozen=True)
class ModelFiles:
    tokenizer: Path
    weights: Path

    def digest(self) -> str:
        with self.weights.open("rb") as weights:
            return hashlib.file_digest(weights, "sha256").hexdigest()[:16]


def model_files(model: str) -> ModelFiles:
    """`model` is a folder or `owner/name[@revision]`; either holds tokenizer.json and onnx/model.onnx."""
    return ModelFiles(tokenizer=_find(model, "tokenizer.json"), weights=_find(model, "onnx/model.onnx"))


def _find(model: str, filename: str) -> Path:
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
