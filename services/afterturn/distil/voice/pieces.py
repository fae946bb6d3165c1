"""Cuts a message into sentences, and into the runs that marks show to be someone else's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from afterturn.distil.voice import marks
from afterturn.distil.voice.cues import LEAD_CHARS, cue_of, lays_down_wording
from afterturn.transcripts.sentences import sentence_spans

_SPEAKS = re.compile(r"\b(?:i|im|ive|my|me|we|our|always|never|please)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Piece:
    start: int
    text: str
    marked: bool
    opens_line: bool
    paragraph: int


def pieces_of(text: str) -> Iterator[Piece]:
    marked = bytearray(len(text))
    for start, end in marks.set_off(text):
        marked[start:end] = b"\1" * (end - start)
    for start, end in marks.quotations(text):
        if not marked[start] and _is_speech(text[start:end], text[max(0, start - LEAD_CHARS) : start]):
            marked[start:end] = b"\1" * (end - start)
    offset = last_end = paragraph = 0
    for is_marked, flags in groupby(marked):
        run = text[offset : offset + len(bytes(flags))]
        for start, end in [(0, len(run))] if is_marked else sentence_spans(run):
            breaks = text.count("\n", last_end, offset + start)
            paragraph += breaks > 1
            yield Piece(offset + start, run[start:end], bool(is_marked), bool(breaks) or not last_end, paragraph)
            last_end = offset + end
        offset += len(run)


def _is_speech(quotation: str, before: str) -> bool:
    """Whether it is someone's words, and not a title, a term or a wording that the user asks for."""
    words = len(quotation.split())
    if words < 3 or quotation.istitle():
        return False
    if not (lead := re.split(r"\n|[.!?] ", before)[-1].strip()):
        return words > 5 or bool(_SPEAKS.search(quotation))
    return bool(cue_of(lead) or (_SPEAKS.search(quotation) and not lays_down_wording(f"{lead} {quotation}")))
