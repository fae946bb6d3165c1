"""Writes memory as a folder of Markdown: STORE/ACTOR/PATH."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from afterturn.client import types
from afterturn.transfer.records import Entry, Record, Store, TransferError

# What every common file system takes as an ordinary name, and no tool as hidden or as an option.
_UNSAFE = re.compile(r"[^\w .@+,=()-]|^[ .-]|[ .]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))", re.IGNORECASE)
_LONGEST_NAME_BYTES = 120
_LONGEST_PATH_BYTES = 600


def write_folder(records: Iterable[Record], folder: Path) -> None:
    # An empty folder holds no link that could lead out of it, and nothing to overwrite.
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise TransferError(f"{folder} is not empty; name a new folder")
    store_id = ""
    for record in records:
        if isinstance(record, Store):
            store_id = record.name.partition("/")[2]
        elif isinstance(record, Entry):
            _write(folder / _safe(store_id) / _safe(record.entry.actor_id), record.entry)


def _write(actor_folder: Path, entry: types.Entry) -> None:
    *folders, name = entry.path.removeprefix("/").split("/")
    if entry.session_id:
        folders = ["sessions", entry.session_id, *folders]
    path = Path(*map(_safe, folders), _safe(name.removesuffix(".md")) + ".md")
    if len(bytes(path)) <= _LONGEST_PATH_BYTES:
        try:
            return _create(actor_folder / path, entry.content)
        except (FileExistsError, NotADirectoryError):
            # Such as /a and /a.md, or /A and /a where case does not count.
            pass
    return _create(actor_folder / f"{_marked(name, entry.name)}.md", entry.content)


def _create(path: Path, content: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.write(content.encode())


def _safe(name: str) -> str:
    plain = name and not _UNSAFE.search(name) and len(name.encode()) <= _LONGEST_NAME_BYTES
    return name if plain else _marked(name, name)


def _marked(name: str, identity: str) -> str:
    """The hash keeps apart the names that cleaning makes alike."""
    cleaned = _UNSAFE.sub("_", name).encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore")
    return f"{cleaned}~{hashlib.sha256(identity.encode()).hexdigest()[:12]}"
