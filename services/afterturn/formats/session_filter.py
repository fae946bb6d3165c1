"""The session filter: `actor_id = "x" AND metadata.KEY = "v" AND parent_session_id = "y"`."""

import json
import re
from dataclasses import dataclass

from afterturn.errors import InvalidArgument

_QUOTED = r""" "(?:[^"\\]|\\.)*+" | '(?:[^'\\]|\\.)*+' """
_TERM = re.compile(
    rf"""\s* (?: (?P<column>actor_id|parent_session_id) | metadata\.(?P<key>{_QUOTED} | [^\s="'!<>]++) )
         \s* = \s* (?P<value>{_QUOTED}) (?: \s*\Z | \s+ (?P<more>AND) \s )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"""(?:\\u[0-9a-fA-F]{4})+ | \\.""", re.VERBOSE | re.DOTALL)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_MAX_TERMS = 70


@dataclass(frozen=True)
class Term:
    # `actor_id`, `parent_session_id` or `metadata`.
    column: str
    value: str
    key: str = ""


def parse(text: str) -> list[Term]:
    terms: list[Term] = []
    position, more = 0, bool(text.strip())
    while more:
        found = _TERM.match(text, position)
        if not found:
            raise InvalidArgument(
                f"filter cannot be read from character {position + 1}. "
                'Use actor_id = "x", parent_session_id = "x" or metadata.KEY = "v", joined by AND.'
            )
        if len(terms) == _MAX_TERMS:
            raise InvalidArgument(f"filter has more than the limit of {_MAX_TERMS} conditions.")
        terms.append(Term(found["column"] or "metadata", _unquote(found["value"]), _unquote(found["key"] or "")))
        position, more = found.end(), bool(found["more"])
    return terms


def _unquote(text: str) -> str:
    if text.startswith(('"', "'")):
        text = _ESCAPE.sub(_unescape, text[1:-1])
    if _UNSTORABLE.search(text):
        raise InvalidArgument("filter must not contain a NUL character or half of a surrogate pair.")
    return text


def _unescape(escape: re.Match[str]) -> str:
    """JSON's escapes, since clients quote with a JSON encoder. Any other escaped character stands for itself."""
    try:
        return str(json.loads(f'"{escape[0]}"'))
    except ValueError:
        return escape[0][1:]
