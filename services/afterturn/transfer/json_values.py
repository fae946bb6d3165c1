"""Splits JSON and JSON Lines into values, keeping the exact text and the line of each.

Parsing and writing again would change numbers and escapes, and streaming parsers give neither text nor lines.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NoReturn, TextIO

from afterturn.transfer.records import Problem, Unreadable

_CHUNK_CHARS = 1 << 20
_SPACE = re.compile(r"[ \t\r\n\ufeff]*")
_SEPARATOR = re.compile(r"[ \t\r\n,:]*")
_LINE_BREAK = re.compile(r"[\r\n][ \t\r\n]*")
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def _refuse(constant: str) -> NoReturn:
    raise Unreadable(f"{constant} is not JSON")


_DECODER = json.JSONDecoder(parse_constant=_refuse)


@dataclass(frozen=True)
class Value:
    file: str
    line: int
    text: str
    data: Any

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}"

    def children(self) -> Iterator["Value"]:
        """The elements of an array, or the keys and values of an object in turn."""
        line, previous, end = self.line, 0, 1
        while (start := _skip(_SEPARATOR, self.text, end)) < len(self.text) - 1:
            data, end = _DECODER.raw_decode(self.text, start)
            line += self.text.count("\n", previous, start)
            previous = start
            yield Value(self.file, line, self.text[start:end], data)

    def member(self, key: str) -> "Value":
        children = self.children()
        return {name.data: value for name, value in zip(children, children, strict=True)}[key]


def one_line(json_text: str) -> str:
    """Drops line breaks and indentation, which JSON allows only between tokens."""
    return _LINE_BREAK.sub("", json_text)


def parse(file: str, line: int, text: str) -> Value | Problem:
    try:
        return _checked(Value(file, line, text, _DECODER.decode(text)))
    except (ValueError, RecursionError) as error:
        return Problem(f"{file}:{line}", _reason(error))


def read_lines(file: str, stream: TextIO) -> Iterator[Value | Problem]:
    """One value a line. A broken line costs only itself."""
    for number, line in enumerate(stream, 1):
        # Joined files have a byte-order mark in the middle.
        if text := line.strip().lstrip("\ufeff"):
            yield parse(file, number, text)


def read_document(file: str, stream: TextIO) -> Iterator[Value | Problem]:
    """The values of a file, or the elements of those that are arrays. Broken syntax ends it."""
    scanner = _Scanner(file, stream)
    try:
        while scanner.peek():
            if not scanner.take("["):
                yield _checked(scanner.value())
                continue
            while not scanner.take("]"):
                yield _checked(scanner.value())
                if not scanner.take(",") and scanner.peek() != "]":
                    raise Unreadable("not JSON (expecting ',' or ']')")
    except (ValueError, RecursionError) as error:
        yield Problem(f"{file}:{scanner.line}", f"{_reason(error)}; the rest of the file was not read")


class _Scanner:
    """Holds one chunk of a stream in memory, or one value if that is longer."""

    def __init__(self, file: str, stream: TextIO) -> None:
        self.line = 1
        self._file = file
        self._stream = stream
        self._buffer = ""
        self._at = 0

    def peek(self) -> str:
        """The next character that is not white space; empty at the end."""
        while True:
            self._move_to(_skip(_SPACE, self._buffer, self._at))
            if self._at < len(self._buffer) or not self._fill():
                return self._buffer[self._at : self._at + 1]

    def take(self, character: str) -> bool:
        found = self.peek() == character
        self._at += found
        return found

    def value(self) -> Value:
        self.peek()
        while True:
            try:
                data, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                # An error on the buffer's last line may only mean that the value goes on.
                if self._buffer.find("\n", error.pos) < 0 and self._fill():
                    continue
                self._move_to(error.pos)
                raise
            # So may a number that stops within an exponent's length of the end.
            if end + 2 < len(self._buffer) or not self._fill():
                value = Value(self._file, self.line, self._buffer[self._at : end], data)
                self._move_to(end)
                return value

    def _fill(self) -> bool:
        # Doubling keeps the repeated parsing of a long value linear.
        more = self._stream.read(max(_CHUNK_CHARS, len(self._buffer) - self._at))
        if more:
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)

    def _move_to(self, position: int) -> None:
        self.line += self._buffer.count("\n", self._at, position)
        self._at = position


def _skip(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def _checked(value: Value) -> Value | Problem:
    if not value.text.isascii() and (byte := _UNDECODED_BYTE.search(value.text)):
        line = value.line + value.text.count("\n", 0, byte.start())
        return Problem(f"{value.file}:{line}", "not UTF-8; save the file as UTF-8")
    return value


def _reason(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not JSON ({_fault(error)})"
    return "nested too deeply" if isinstance(error, RecursionError) else str(error)


def _fault(error: json.JSONDecodeError) -> str:
    """Names what people and chat assistants add to JSON, where the parser says only what it expected."""
    if error.doc.startswith("```", error.pos):
        return "a Markdown code fence"
    if error.doc.startswith(("//", "/*", "#"), error.pos):
        return "a comment"
    if error.doc.startswith(("]", "}"), error.pos) and error.doc[: error.pos].rstrip().endswith(","):
        return "a trailing comma"
    return error.msg.removesuffix(" at").removesuffix(" starting").lower()
