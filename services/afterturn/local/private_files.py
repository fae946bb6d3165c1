"""Writes files that hold tokens or conversations."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft that only its owner can read. It takes the place of `path` once it is whole and on disk."""
    with TemporaryDirectory(dir=path.parent, prefix=".afterturn-") as folder:
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)
        yield draft
        with draft.open("ab") as written:
            os.fsync(written)
        draft.replace(path)
