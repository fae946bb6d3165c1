"""Prints for people or for scripts. Everything that a server or a file supplied passes through here."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from functools import cache
from typing import Any, TypeVar

import msgspec
import typer
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

T = TypeVar("T")

# Terminal controls, those that reorder text, and halves of surrogate pairs, which cannot be encoded.
_INVISIBLE = "\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
_NOT_FOR_TERMINALS = re.compile(f"[\x00-\x08\x0b-\x1f{_INVISIBLE}]")
_LEFT_BARE_BY_JSON = re.compile(f"[{_INVISIBLE}]")
_UNWRAPPED_COLUMNS = 100_000


def console(*, stderr: bool = False) -> Console:
    return _console(stderr, piped=not (sys.stderr if stderr else sys.stdout).isatty())


@cache
def _console(stderr: bool, piped: bool) -> Console:
    """Shared, so that remarks appear above a progress bar. Into a pipe, every row stays on one line."""
    return Console(stderr=stderr, width=_UNWRAPPED_COLUMNS if piped else None)


def harmless(text: str) -> str:
    """Shows control codes, but for tabs and line ends, as escapes."""
    return _NOT_FOR_TERMINALS.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def styled(text: str, style: str = "") -> Text:
    """A `Text`, because Rich would read markup in a `str`."""
    return Text(harmless(text), style)


def say(text: str, style: str = "") -> None:
    console().print(styled(text, style), soft_wrap=True)


def remark(text: str, style: str = "dim") -> None:
    """A line beside the result, kept out of pipes."""
    console(stderr=True).print(styled(" ".join(text.splitlines()), style), soft_wrap=True)


def print_json(value: object) -> None:
    _write(_json(value) + "\n")


def print_json_array(values: Iterable[object]) -> None:
    """Holds one element in memory at a time."""
    count = 0
    for count, value in enumerate(values, 1):
        _write(("[\n" if count == 1 else ",\n") + _json(value))
    _write("\n]\n" if count else "[]\n")


def done(value: object, as_json: bool, message: str) -> None:
    if as_json:
        print_json(value)
    else:
        say(message)


def details(value: object, as_json: bool, fields: Mapping[str, object]) -> None:
    if as_json:
        print_json(value)
        return
    labelled = {label: text for label, field in fields.items() if (text := cell(field))}
    indent = max(map(len, labelled)) + 2
    for label, text in labelled.items():
        line = styled(label.ljust(indent), "dim"), styled(text.replace("\n", "\n" + " " * indent))
        console().print(Text.assemble(*line), soft_wrap=True)


def table(rows: Iterable[T], as_json: bool, row: Callable[[T], Mapping[str, object]], *, empty: str) -> None:
    """Leaves out the columns that no row fills."""
    if as_json:
        print_json_array(rows)
        return
    cells = [{header: cell(value) for header, value in row(found).items()} for found in rows]
    if not cells:
        remark(empty)
        return
    headers = [header for header in cells[0] if any(texts[header] for texts in cells)]
    # The first column names the row, and is copied into other commands.
    columns = (Column(header.upper(), overflow="fold", no_wrap=header == headers[0]) for header in headers)
    grid = Table(*columns, box=None, pad_edge=False)
    for texts in cells:
        grid.add_row(*(styled(" ".join(texts[header].split("\n"))) for header in headers))
    console().print(grid)


def cell(value: Any) -> str:
    match value:
        case None | False:
            return ""
        case True:
            return "yes"
        case datetime():
            return value.astimezone().strftime("%Y-%m-%d %H:%M")
        case dict():
            return ", ".join(f"{key}={label}" for key, label in sorted(value.items()))
        case list():
            return ", ".join(value)
        case _:
            return str(value)


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def shortened(text: str, length: int = 70) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"


def short_id(name: str) -> str:
    return name.rpartition("/")[2]


def _write(json_text: str) -> None:
    """As UTF-8, whatever the locale."""
    typer.echo(json_text.encode(), nl=False)


def _json(value: object) -> str:
    text = msgspec.json.encode(value).decode().replace("\r", " ")
    return _LEFT_BARE_BY_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
