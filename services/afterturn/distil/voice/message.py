"""Weighs a message's layout, its cues and the tagger's reading."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from afterturn.distil.builtin.classifier import optional_classifier
from afterturn.distil.voice import marks
from afterturn.distil.voice.cues import Cue, cue_in, raises_doubt
from afterturn.distil.voice.tagger import optional_tagger
from afterturn.transcripts.sentences import Span, sentence_spans

# Bounds the sentence model's work on one message.
_READ_AT_EACH_END = 30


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
        if not (announcement or self._is_in_doubt()) or not (tagger := optional_tagger()):
            return [*marks.likely_borrowed(self._text)]
        lead = announcement and f"{announcement}\n\n"
        shift = len(lead)
        found = tagger.others(lead + self._text, [(start + shift, end + shift) for start, end in self._set_off])
        return [(max(start - shift, 0), end - shift) for start, end in found if end > shift]

    def _is_in_doubt(self) -> bool:
        """Most messages are not, and so do not cost a run of the tagger, which reads only English."""
        if not (classifier := self._classifier):
            return False
        sentences = [self._text[start:end] for start, end in self._sentences]
        if any(raises_doubt(sentence, classifier) for sentence in sentences):
            return True
        in_english = bool(sentences) and all(classifier.sentence(each).kind != "foreign" for each in sentences)
        return in_english and marks.has_layout(self._text)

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
