"""Finds the files of an import, and tells what kind each is."""

import io
import json
import re
import sqlite3
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import cast

from afterturn.transfer import agents_sqlite, export_format
from afterturn.transfer.conversations import ConversationReader
from afterturn.transfer.json_values import read_document, read_lines
from afterturn.transfer.records import Note, Problem, Record, TransferError

_LINES = (".jsonl", ".ndjson")
_JSON = (*_LINES, ".json")
_IN_FOLDERS = (*_JSON, ".zip", ".db", ".sqlite", ".sqlite3")
_ZIP_MAGIC = b"PK\x03\x04"
_HEAD_BYTES = 64
_INDENTED = re.compile(r"\s*[\[{]+[\r\n]+[ \t]")
_HIDDEN = re.compile(r"(^|/)(\.[^/]|__MACOSX/)")


class FileReader:
    """Reads files, folders and zip archives. `size` and `position` tell, in bytes, how far it has got."""

    def __init__(self, paths: Sequence[Path], actor_id: str = "") -> None:
        self._found = {file: path.is_dir() for path in paths for file in _files(path)}
        self._actor_id = actor_id
        self._openings: Counter[str] = Counter()
        self.size = sum(file.stat().st_size for file in self._found)
        self.position = 0

    def read(self) -> Iterator[Record]:
        for path, in_folder in self._found.items():
            start = self.position
            try:
                with path.open("rb") as file:
                    records = self._file(path, file)
                    for record in _unless_foreign(str(path), records) if in_folder else records:
                        if not file.closed and file.seekable():
                            self.position = start + file.tell()
                        yield record
            except (OSError, UnicodeError, sqlite3.Error, zipfile.BadZipFile, zlib.error) as error:
                yield Problem(str(path), f"cannot be read ({getattr(error, 'strerror', None) or error})")
            self.position = start + path.stat().st_size

    def _file(self, path: Path, file: io.BufferedReader) -> Iterator[Record]:
        if file.peek().startswith(agents_sqlite.MAGIC):
            yield from agents_sqlite.read(path, self._reader(str(path)))
        elif file.peek().startswith(_ZIP_MAGIC):
            yield from self._archive(path, zipfile.ZipFile(file))
        else:
            yield from self._json(str(path), file)

    def _archive(self, path: Path, archive: zipfile.ZipFile) -> Iterator[Record]:
        names = sorted(name for name in archive.namelist() if name.lower().endswith(_JSON) and not _HIDDEN.search(name))
        if not names:
            yield Problem(str(path), "holds no JSON or JSON Lines file", foreign=True)
        for name in names:
            try:
                member = archive.open(name)
            except RuntimeError as error:  # It has a password, or an unknown compression.
                yield Problem(f"{path}/{name}", f"cannot be read ({error})")
                continue
            with cast(zipfile.ZipExtFile, member) as file:
                yield from _unless_foreign(f"{path}/{name}", self._json(f"{path}/{name}", file))

    def _json(self, name: str, file: io.BufferedReader | zipfile.ZipExtFile) -> Iterator[Record]:
        head = file.peek(_HEAD_BYTES)
        encoding = json.detect_encoding(head)
        by_line = name.lower().endswith(_LINES) and not _INDENTED.match(head.decode(encoding, "ignore"))
        with io.TextIOWrapper(file, encoding, errors="surrogateescape") as text:
            values = (read_lines if by_line else read_document)(name, text)
            if (first := next(values, None)) is None:
                yield Note(name, "is empty")
            elif export_format.is_header(first):
                yield from export_format.read(name, chain([first], values))
            else:
                yield from self._reader(name).read(chain([first], values))

    def _reader(self, name: str) -> ConversationReader:
        return ConversationReader(name, self._actor_id, self._openings)


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if file.suffix.lower() in _IN_FOLDERS
        and file.is_file()
        and not _HIDDEN.search(file.relative_to(path).as_posix())
    )
    if not files:
        raise TransferError(f"{path} holds no file that ends in {', '.join(_IN_FOLDERS)}")
    return files


def _unless_foreign(name: str, records: Iterator[Record]) -> Iterator[Record]:
    """Settings and account data lie beside conversations. Such a file is no failure unless it was asked for."""
    held = []
    for record in records:
        held.append(record)
        if not (isinstance(record, Problem) and record.foreign):
            yield from held
            yield from records
            return
    if held:
        yield Note(name, "left out, because it holds no conversation")
