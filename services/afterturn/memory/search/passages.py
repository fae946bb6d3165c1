"""Splits an entry into the short texts that search scores."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from afterturn.formats.fact_lines import blocks

# One vector cannot speak for much more than this. In bytes, since a Chinese character says more than a letter.
MAX_PASSAGE_BYTES = 400
MAX_HEADING_CHARS = 100
# A megabyte of real facts stays below this. Passages past it are found by their words only.
MAX_VECTORS_PER_ENTRY = 30_000


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    digest: bytes
    # The fact that it is, or is a piece of. Empty for a description, a heading or a path.
    fact: str
    heading: str

    @classmethod
    def of(cls, text: str, fact: str = "", heading: str = "") -> Self:
        return cls(text, hashlib.blake2b(text.encode(), digest_size=16).digest(), fact, heading)


def split_passages(path: str, description: str, content: str) -> list[Passage]:
    """Without repeats, and never empty: an entry without text is known by its path."""
    passages = [Passage.of(piece) for piece in _pieces(description.strip())]
    for block in blocks(content):
        if block.text:
            heading = block.heading[:MAX_HEADING_CHARS]
            passages += (Passage.of(piece, block.text, heading) for piece in _pieces(block.text))
        elif block.is_heading:
            passages += (Passage.of(piece) for piece in _pieces(block.heading))
    return list(dict.fromkeys(passages)) or [Passage.of(path)]


def texts_to_embed(passages: Sequence[Passage]) -> dict[bytes, str]:
    return {passage.digest: passage.text for passage in passages[:MAX_VECTORS_PER_ENTRY]}


def _pieces(text: str) -> Iterator[str]:
    """Cuts after a sentence if it can, else after a word."""
    size = len(text.encode())
    if size <= MAX_PASSAGE_BYTES:
        return filter(None, [text])
    most = MAX_PASSAGE_BYTES * len(text) // size
    some = f".{{{most // 4},{most}}}"
    pattern = rf".{{1,{most}}}\Z|{some}(?:[.!?]\s|[。！？\n])|{some}[\s，、]|.{{{most}}}"
    return filter(None, (piece.strip() for piece in re.findall(pattern, text, re.DOTALL)))
