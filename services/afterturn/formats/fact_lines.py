"""Splits an entry's Markdown into facts: one a line, and a fenced block as one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_BLOCK = re.compile(
    r"""
    [ \t]* (?P<fence> `{3,}+ | ~{3,}+ ) [^`\n]* \n (?: .*\n )*? (?: [ \t]* (?P=fence) [`~]* [ \t\r]* (?:\n|\Z) | .*\Z )
    | .*\n | .+
    """,
    re.VERBOSE,
)
_HEADING = re.compile(r"#{1,6}[ \t]+(.*)")
_MARKER = re.compile(r"(?:(?:[-*+•]|\d{1,3}[.)])(?:[ \t]+|$))+")
_OPENING_MARKUP = re.compile(r"\A(?:#++ |`{3,}+ ?|~{3,}+ ?|(?:[-*+•]|\d{1,3}[.)])(?: |$))*+")
_RULE = re.compile(r"[-*_=|:\s]*")


@dataclass(frozen=True, slots=True)
class Block:
    raw: str
    """As written, with its line ending. An entry's blocks join up to its content."""
    text: str
    """The fact, without a list marker. Empty for a heading, a rule or a blank line."""
    heading: str
    """The nearest heading at or above it."""

    @property
    def is_heading(self) -> bool:
        return not self.text and self.raw.lstrip().startswith("#")


def blocks(content: str) -> list[Block]:
    return list(iter_blocks(content))


def iter_blocks(content: str) -> Iterator[Block]:
    heading = ""
    for match in _BLOCK.finditer(content):
        text = match[0].strip()
        if title := _HEADING.match(text):
            text, heading = "", title[1]
        elif _RULE.fullmatch(text):
            text = ""
        elif marker := _MARKER.match(text):
            text = text[marker.end() :].lstrip()
        yield Block(match[0], text, heading)


def facts(content: str) -> list[str]:
    """The text of each fact, in order, repeats included."""
    return [block.text for block in iter_blocks(content) if block.text]


def as_fact(text: str) -> str:
    """The text as one line that `facts` gives back unchanged, or nothing if it holds no fact."""
    line = " ".join(text.split())
    return "".join(facts(_OPENING_MARKUP.sub("", line)))
