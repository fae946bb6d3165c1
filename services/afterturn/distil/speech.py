"""Cuts a message into what may be cited and what is only context."""

from bisect import bisect_right
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field

from afterturn.distil.voice import VoiceReader
from afterturn.distil.wording import words
from afterturn.transcripts.fingerprints import sentence_fingerprint
from afterturn.transcripts.secrets import SecretFilter
from afterturn.transcripts.sentences import Span

MESSAGE_CHARS = 100_000
"""Of a longer message, which is a pasted document, the beginning and the end are read."""


@dataclass(frozen=True, slots=True)
class Quote:
    text: str
    fingerprint: bytes
    """That of its whole sentence, so that what was forgotten stays so wherever the sentence is cut."""


@dataclass(slots=True)
class Speech:
    """A message without its secrets and its forgotten sentences."""

    own: list[Quote] = field(default_factory=list)
    quoted: list[str] = field(default_factory=list)
    """Pasted, quoted or imagined."""
    has_forgotten: bool = False


class SpeechReader:
    """Reads one session's messages in order: a question for a password, or a role-play, bears on those after it."""

    def __init__(self, secrets: SecretFilter, forgotten: Container[bytes]) -> None:
        self._secrets, self._forgotten = secrets, forgotten
        self._voice = VoiceReader()

    def read(self, text: str, fingerprint: bytes, *, by_user: bool) -> Speech:
        text = ends(text, MESSAGE_CHARS, "\n")
        own_spans = self._voice.own_spans(text) if by_user else [(0, len(text))]
        speech, end = Speech(), 0
        for sentence in self._secrets.safe_sentences(text):
            start = text.index(sentence, end)
            end = start + len(sentence)
            if (its_fingerprint := sentence_fingerprint(fingerprint, sentence)) in self._forgotten:
                speech.has_forgotten = True
                continue
            for (first, last), is_own in _pieces((start, end), own_spans):
                piece = text[first:last].strip()
                if is_own and (piece == sentence or words(piece)):
                    speech.own.append(Quote(piece, its_fingerprint))
                elif piece:
                    speech.quoted.append(piece)
        return speech


def ends(text: str, limit: int, gap: str) -> str:
    return text if len(text) <= limit else text[: limit // 2] + gap + text[-limit // 2 :]


def _pieces(sentence: Span, spans: Sequence[Span]) -> Iterator[tuple[Span, bool]]:
    """The sentence in parts, some of them empty, and whether each lies inside one of the spans."""
    start, end = sentence
    at = bisect_right(spans, start, key=lambda span: span[1])
    while at < len(spans) and spans[at][0] < end:
        first, last = max(start, spans[at][0]), min(end, spans[at][1])
        yield (start, first), False
        yield (first, last), True
        start, at = last, at + 1
    yield (start, end), False
