"""Weighs a message's layout, its cues and the tagger's reading."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from afterturn.distil.builtin.classifier import optional_classifier
from afterturn.distil.voice import marks
from afterturn.distil.voice.cues import FAINTEST_CUE, Cue, chance_of_a_cue, cue_in
from afterturn.distil.voice.tagger import optional_tagger
from afterturn.transcripts.sentences import Span, sentence_spans

# Bounds the sentence model's work on one message.
_READ_AT_EACH_END = 30
# The sentence model's opinion counts beside the tagger's, within these bounds. Layout alone is worth even odds.
_LEAST_CHANCE, _CHANCE_BY_LAYOUT, _GREATEST_CHANCE = 0.1, 0.5, 0.8
_CHANCE_BESIDE_WHAT_IS_SET_OFF = 0.25


class Message:
    def __init__(self, text: str, *, in_play: bool = False, announcement: str = "") -> None:
        """`announcement` is the sentence with which the last message promised a paste."""
        self._text, self._classifier = text, optional_classifier()
        self._set_off = [*marks.set_off(text)]
        self._sentences = self._sentences_to_read()
        self.ends_in_play = in_play
        others = [*self._played()]
        others += [] if in_play else self._borrowed(announcement)
        self.announcement = "" if others or self._set_off else self._closing_introduction()
        self.own_spans = [*_outside(text, others + self._set_off)]

    def _sentences_to_read(self) -> list[Span]:
        spans = [
            (start + first, start + last)
            for start, end in _outside(self._text, self._set_off)
            for first, last in sentence_spans(self._text[start:end])
        ]
        del spans[_READ_AT_EACH_END:-_READ_AT_EACH_END]
        return spans

    def _cues(self, spans: Iterable[Span]) -> Iterator[tuple[int, Cue]]:
        for start, end in spans:
            if self._classifier and (cue := cue_in(self._text[start:end], self._classifier)):
                yield start, cue

    def _played(self) -> Iterator[Span]:
        """From where a role-play begins to where the user leaves it."""
        begun = 0
        for start, cue in self._cues(self._sentences):
            if cue is Cue.RETURNS and self.ends_in_play:
                self.ends_in_play = False
                yield begun, start
            elif cue is Cue.PLAYS and not self.ends_in_play:
                self.ends_in_play, begun = True, start
            elif cue is Cue.INTRODUCES and not self.ends_in_play:
                # A paste may ask for a role-play too.
                break
        if self.ends_in_play:
            yield begun, len(self._text)

    def _borrowed(self, announcement: str) -> list[Span]:
        chance = 1 if announcement else max(self._strongest_cue(), _CHANCE_BY_LAYOUT * self._has_layout_in_english())
        if self._set_off:
            chance = min(chance, _CHANCE_BESIDE_WHAT_IS_SET_OFF)
        # Most messages give no reason to run the tagger.
        if chance < FAINTEST_CUE or not (tagger := optional_tagger()):
            return [*marks.likely_borrowed(self._text)]
        lead = announcement and f"{announcement}\n\n"
        shift = len(lead)
        set_off = [(start + shift, end + shift) for start, end in self._set_off]
        found = tagger.others(lead + self._text, set_off, min(max(chance, _LEAST_CHANCE), _GREATEST_CHANCE))
        return [(max(start - shift, 0), end - shift) for start, end in found if end > shift]

    def _strongest_cue(self) -> float:
        if not (classifier := self._classifier):
            return 0
        return max((chance_of_a_cue(self._text[start:end], classifier) for start, end in self._sentences), default=0)

    def _has_layout_in_english(self) -> bool:
        if not (self._classifier and self._sentences and marks.has_layout(self._text)):
            return False
        return all(self._classifier.sentence(self._text[start:end]).kind != "foreign" for start, end in self._sentences)

    def _closing_introduction(self) -> str:
        introduces = any(cue is Cue.INTRODUCES for _, cue in self._cues(self._sentences[-1:]))
        return self._text[slice(*self._sentences[-1])] if introduces else ""


def _outside(text: str, spans: Iterable[Span]) -> Iterator[Span]:
    """The rest of the text, without white space at its edges. The spans may overlap."""
    inside = bytearray(len(text))
    for start, end in spans:
        inside[start:end] = b"\1" * (end - start)
    end = 0
    for is_inside, flags in groupby(inside):
        start, end = end, end + len(bytes(flags))
        run = text[start:end]
        if not is_inside and run.strip():
            yield end - len(run.lstrip()), start + len(run.rstrip())
