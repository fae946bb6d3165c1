"""Follows a message from sentence to sentence, and a conversation from message to message."""

from afterturn.distil.voice import marks
from afterturn.transcripts.sentences import Span, sentence_spans


class VoiceReader:
    """Reads the user's messages of one session, in order."""

    def own_spans(self, text: str) -> list[Span]:
        """The parts of the message that are in the user's own voice, in order."""
        others = bytearray(len(text))
        for start, end in marks.set_off(text):
            others[start:end] = b"\1" * (end - start)
        spans: list[Span] = []
        for start, end in sentence_spans(text):
            if marks.opens_mail(text[start:end]) or (spans and marks.opens_letter(text[start:end])):
                break
            if not others[start]:
                joins = spans and not text[spans[-1][1] : start].strip()
                spans.append((spans.pop()[0] if joins else start, end))
        return spans


def own_spans(text: str) -> list[Span]:
    """For a message that stands alone."""
    return VoiceReader().own_spans(text)
