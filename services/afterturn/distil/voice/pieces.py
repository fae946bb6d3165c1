"""Cuts a message into sentences, and into the runs that marks show to be someone else's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from afterturn.distil.voice import marks
from afterturn.distil.voice.cues import LEAD_CHARS, cue_of, lays_down_wording
from afterturn.transcripts.sentences import sentence_spans

# Bounds the model's work on one message. In the middle of a longer one, only layout counts.
_READ_AT_EACH_END, _QUOTATIONS_READ = 60, 30
_SPEAKS = re.compile(r"\b(?:i|im|ive|my|me|we|our|always|never|please)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Piece:
    start: int
    text: str
    marked: bool
    opens_line: bool
    paragraph: int
    may_give_cue: bool = True

    @property
    def is_casual(self) -> bool:
        return self.text[0].islower()

    @property
    def is_tidy(self) -> bool:
        return self.text[0].isupper() and self.text[-1] in ".!"


def pieces_of(text: str) -> list[Piece]:
    pieces = list(_cut(text))
    middle = slice(_READ_AT_EACH_END, -_READ_AT_EACH_END)
    pieces[middle] = [replace(piece, may_give_cue=False) for piece in pieces[middle]]
    return pieces


def _cut(text: str) -> Iterator[Piece]:
    marked, length = bytearray(len(text)), len(text.strip())
    for start, end in marks.set_off(text):
        marked[start:end] = b"\1" * (end - start)
    for count, (start, end) in enumerate(marks.quotations(text)):
        before = text[max(0, start - LEAD_CHARS) : start] if count < _QUOTATIONS_READ else ""
        # Marks around all of a message set it off from nothing.
        if not marked[start] and end - start < length and _is_speech(text[start:end], before):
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
