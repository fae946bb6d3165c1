"""Finds sentences and clauses, as spans, so that a quote is always a piece of the original."""

import re
from collections.abc import Iterator

from afterturn.formats import fact_lines

Span = tuple[int, int]

SENTENCE_CHARS = 600

_END = re.compile(r"""(?<![.!?…؟।])[.!?…؟।]++["'”’)\]]*+(?=\s)|[。！？]++[”」』）]*""")
_ABBREVIATION = re.compile(
    r"(?:\b(?i:mrs?|ms|dr|prof|st|mt|vs|approx|incl|dept|cf|např|tzv|bzw|sra?)|\b[A-HJ-Z]|\b\w\.\w)\Z"
)
_MAY_GO_ON = re.compile(r"(?:\d|\b(?:etc|inc|ltd|co|min|max)|\.)\Z", re.IGNORECASE)
_CLAUSE_BREAK = re.compile(
    r"[,;]\s+(?:(?:and|but|so)\s+)?|(?<!\s)\s++(?:(?:and|but|with|using|[-–—])\s+|(?=\())|[，；、—]"
)


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def sentence_spans(text: str) -> Iterator[Span]:
    """A line break always ends a sentence, except in a fenced block. Very long ones are cut at a space."""
    offset = 0
    for block in fact_lines.blocks(text):
        if line := block.heading if block.is_heading else block.text:
            start = offset + block.raw.rindex(line)
            for span in _split_line(text, start, start + len(line)):
                yield from _cut(text, *span)
        offset += len(block.raw)


def clause_spans(text: str, start: int, end: int) -> Iterator[Span]:
    for gap in _CLAUSE_BREAK.finditer(text, start, end):
        yield start, gap.start()
        start = gap.end()
    yield start, end


def _split_line(text: str, start: int, end: int) -> Iterator[Span]:
    if not text.startswith(("```", "~~~"), start):
        for stop in _END.finditer(text, start, end):
            if not _goes_on(text, stop):
                yield start, stop.end()
                start = stop.end()
    yield start, end


def _goes_on(text: str, stop: re.Match[str]) -> bool:
    before, after = text[max(0, stop.start() - 8) : stop.start()], text[stop.end() : stop.end() + 2].lstrip()
    if stop[0] == ".":
        return bool(_ABBREVIATION.search(before) or (_MAY_GO_ON.search(before) and after.islower()))
    return stop[0] not in ("!", "?") and after.islower()


def _cut(text: str, start: int, end: int) -> Iterator[Span]:
    while start < end:
        if text[start].isspace():
            start += 1
            continue
        stop = min(end, start + SENTENCE_CHARS)
        if stop < end:
            stop = max(text.rfind(" ", start + SENTENCE_CHARS // 2, stop), 0) or stop
        yield start, stop
        start = stop
