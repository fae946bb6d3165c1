"""Finds the files of an import, and tells what kind each is."""

import io
import json
import re
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast

from afterturn.transcripts import read_item
from afterturn.transfer import agents_sqlite, export_format
from afterturn.transfer.conversations import ConversationReader
from afterturn.transfer.json_values import read_document, read_lines
from afterturn.transfer.records import Item, Note, Problem, Record, Session, TransferError

_LINES = (".jsonl", ".ndjson")
_JSON = (*_LINES, ".json")
_IN_FOLDERS = (*_JSON, ".zip", ".db", ".sqlite", ".sqlite3")
_ZIP_MAGIC = b"PK\x03\x04"
_HEAD_BYTES = 64
_INDENTED = re.compile(r"\s*[\[{]+[\r\n]+[ \t]")
# Hidden files, and what Claude Code saves of its tools' output, which may look like anything.
_SKIPPED = re.compile(r"(^|/)(\.[^/]|__MACOSX/|tool-results/)")
_LINES_ABOVE_A_HEADER = 10
_RECORDS_TO_JUDGE_BY = 1000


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
            yield from self._archive(str(path), file)
        else:
            yield from self._json(str(path), file)

    def _archive(self, path: str, file: IO[bytes], *, inner: bool = False) -> Iterator[Record]:
        """OpenAI's privacy portal wraps the export's zip in another. Deeper ones are the user's attachments."""
        archive, kinds = zipfile.ZipFile(file), _JSON if inner else (*_JSON, ".zip")
        names = sorted(
            name for name in archive.namelist() if name.lower().endswith(kinds) and not _SKIPPED.search(name)
        )
        if not names:
            yield Problem(path, "holds no JSON or JSON Lines file", foreign=True)
        for name in names:
            where = f"{path}/{name}"
            try:
                with cast(zipfile.ZipExtFile, archive.open(name)) as member:
                    read = self._json if name.lower().endswith(_JSON) else self._inner_archive
                    yield from _unless_foreign(where, read(where, member))
            except (RuntimeError, zipfile.BadZipFile) as error:  # The first: a password, or an unknown compression.
                yield Problem(where, f"cannot be read ({error})")

    def _inner_archive(self, path: str, member: zipfile.ZipExtFile) -> Iterator[Record]:
        # Reading a zip jumps about, and each jump back would unpack the member again.
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(member, copy)
            yield from self._archive(path, copy, inner=True)

    def _json(self, name: str, file: io.BufferedReader | zipfile.ZipExtFile) -> Iterator[Record]:
        head = file.peek(_HEAD_BYTES)
        encoding = json.detect_encoding(head)
        by_line = name.lower().endswith(_LINES) and not _INDENTED.match(head.decode(encoding, "ignore"))
        with io.TextIOWrapper(file, encoding, errors="surrogateescape") as text:
            values = (read_lines if by_line else read_document)(name, text)
            if not (first := list(islice(values, _LINES_ABOVE_A_HEADER + 1))):
                yield Note(name, "is empty")
            elif any(map(export_format.is_line, first)):
                yield from export_format.read(name, chain(first, values))
            else:
                yield from self._reader(name).read(chain(first, values))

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
        and not _SKIPPED.search(file.relative_to(path).as_posix())
    )
    if not files:
        raise TransferError(f"{path} holds no file that ends in {', '.join(_IN_FOLDERS)}")
    return files


def _unless_foreign(name: str, records: Iterator[Record]) -> Iterator[Record]:
    """Settings and account data lie beside conversations. Such a file is no failure unless it was asked for."""
    held, named = [], False
    for record in records:
        held.append(record)
        if isinstance(record, Session):
            named = record.named
        elif _is_wanted(record, named) or len(held) > _RECORDS_TO_JUDGE_BY:
            yield from held
            yield from records
            return
    if held:
        yield Note(name, "left out, because it holds no conversation")


def _is_wanted(record: Record, in_named_session: bool) -> bool:
    """Much JSON has a `type` or an `author` without being a message."""
    if isinstance(record, Problem):
        return not record.foreign
    if not isinstance(record, Item):
        return True
    messages = read_item(record.data)
    return bool(messages) if messages is not None else in_named_session or "role" in json.loads(record.data)
