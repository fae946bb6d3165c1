"""The paths that a pipeline gives to entries."""

from collections.abc import Iterator
from itertools import count
from posixpath import splitext

DEFAULT_PATH = "/notes.md"
_PROPOSED_CHARS = 200
_STEM_CHARS = 1000


def tidy_path(proposed: str) -> str | None:
    """The valid path that a distiller meant, if there is one."""
    segments = [segment.strip() for segment in proposed.split("/") if segment.strip()]
    path = "/" + "/".join(segments)
    if not segments or {".", ".."} & set(segments) or len(path) > _PROPOSED_CHARS or not path.isprintable():
        return None
    return path


def further_parts(path: str) -> Iterator[str]:
    """`/work-part-2.md`, `/work-part-3.md` and so on, for what `/work.md` cannot take."""
    prefix, suffix = parts_prefix(path), splitext(path)[1][:10]
    return (part for number in count(2) if (part := f"{prefix}{number}{suffix}") != path)


def parts_prefix(path: str) -> str:
    stem, marker, number = splitext(path)[0].rpartition("-part-")
    return f"{(stem if marker and number.isdecimal() else stem + marker + number)[:_STEM_CHARS]}-part-"
