"""Fetches the published models that `builtin` adapts, without loading them."""

import logging
import threading
from pathlib import Path

from afterturn.errors import SetupError
from afterturn.search.embedding.files import MINILM, model_file, model_files

log = logging.getLogger(__name__)

DEBERTA = "cross-encoder/nli-deberta-v3-xsmall@a150876415327c80daeff35ca6f68f5ed8cf5c24"


def deberta_files() -> tuple[Path, Path]:
    """The tokenizer and the weights."""
    return model_file(DEBERTA, "tokenizer.json"), model_file(DEBERTA, "model.safetensors")


def fetch() -> None:
    model_files(MINILM)
    deberta_files()


def fetch_in_background() -> None:
    """So that the first run need not wait. A process that stops does not wait either."""

    def attempt() -> None:
        try:
            fetch()
        except SetupError as error:
            log.warning("Runs with builtin will fail, and pasted text is recognised only by its layout. %s", error)

    threading.Thread(target=attempt, daemon=True).start()
