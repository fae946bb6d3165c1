"""Follows one message from sentence to sentence."""

from afterturn.distil.voice import marks
from afterturn.distil.voice.cues import Bar, Cue, first_cue
from afterturn.distil.voice.pieces import Piece, pieces_of
from afterturn.transcripts.sentences import Span

_SIGNATURE_WORDS = 3


class Message:
    def __init__(self, text: str, frame: Cue | None) -> None:
        self.frame = frame
        """The cue under which the words now are not the user's, if they are not."""
        self.announces_paste = False
        self._text = text
        self._pieces = pieces_of(text)
        self._own: list[Span] = []
        self._found_others = bool(frame)
        self._signed_paragraph: int | None = None

    def own_spans(self) -> list[Span]:
        at = 0
        while at < len(self._pieces):
            if self.frame is Cue.INTRODUCES:
                at, self.frame = self._end_of_paste(at), None
            elif self.frame:
                at = self._end_of_make_believe(at)
            else:
                self._read(at)
                at += 1
        return self._own

    def _read(self, at: int) -> None:
        """Takes a piece that no frame covers."""
        piece, following = self._pieces[at], next(iter(self._pieces[at + 1 : at + 2]), None)
        if piece.marked:
            self._found_others = True
            return
        if piece.opens_line and (marks.opens_mail(piece.text) or (at and marks.opens_letter(piece.text))):
            self._enter(Cue.INTRODUCES)
            return
        if piece.opens_line and marks.signs_off(piece.text):
            self._signed_paragraph = piece.paragraph
        leads = following is not None and following.opens_line and piece.paragraph != self._signed_paragraph
        other_typing = following is not None and piece.is_casual and following.is_tidy
        cue, (start, end) = _cue_in(piece, Bar.OTHER_TYPING if other_typing else Bar.BREAK if leads else Bar.PLAIN)
        if piece.paragraph == self._signed_paragraph and len(piece.text.split()) <= _SIGNATURE_WORDS:
            cue = None
        goes_on = end < len(piece.text)
        if at and not self._found_others and self._disowns(at, cue, is_last=not following and not goes_on):
            self._own.clear()
            self._found_others, end = True, len(piece.text)
        elif cue in (Cue.IMAGINES, Cue.PLAYS):
            self._enter(cue)
            end = start
        elif cue is Cue.INTRODUCES and not following and not goes_on:
            self.announces_paste = not self._found_others
        elif cue is Cue.INTRODUCES or (
            cue in (Cue.ASKS, Cue.DISOWNS) and not at and (leads or other_typing or ":" in piece.text)
        ):
            # Where marks show how far the paste goes, the user's own words go on after it.
            if not (following and following.marked and not goes_on):
                self._enter(Cue.INTRODUCES)
        else:
            end = len(piece.text)
        self._keep(piece.start, piece.start + len(piece.text[:end].rstrip()))

    def _disowns(self, at: int, cue: Cue | None, *, is_last: bool) -> bool:
        """Whether the piece shows that all before it was pasted."""
        before, piece = self._pieces[at - 1 : at + 1]
        is_apart = (before.is_tidy and piece.is_casual) or (piece.opens_line and not (at == 1 and before.is_casual))
        asks = cue is Cue.ASKS or (cue is Cue.INTRODUCES and is_last and not piece.text.endswith(":"))
        after_letter = self._signed_paragraph not in (None, piece.paragraph) and piece.text.endswith("?")
        return cue is Cue.DISOWNS or (asks and is_apart) or after_letter

    def _enter(self, frame: Cue) -> None:
        self.frame, self._found_others = frame, True

    def _keep(self, start: int, end: int) -> None:
        if start < end:
            adjoins = self._own and not self._text[self._own[-1][1] : start].strip()
            self._own.append((self._own.pop()[0] if adjoins else start, end))

    def _end_of_paste(self, first: int) -> int:
        """The piece at which the user speaks again: in the last paragraph, or after a letter's end."""
        pieces, signed = self._pieces, None
        for at in range(first, len(pieces)):
            piece = pieces[at]
            if piece.opens_line and marks.signs_off(piece.text):
                signed = piece.paragraph
            if piece.marked or (piece.paragraph != pieces[-1].paragraph and signed is None):
                continue
            # The user's own lower case is back, after a tidy text.
            if at > first > 0 and pieces[0].is_casual and piece.is_casual and pieces[at - 1].is_tidy:
                return at
            cue, _ = _cue_in(piece)
            # A paragraph such as "I'm her tenant. How do I reply?" is all the user's.
            second = at - 1 > first and pieces[at - 2].paragraph != piece.paragraph and not piece.opens_line
            if cue is Cue.ASKS and second and piece.paragraph != signed:
                return at - 1
            if cue in (Cue.ASKS, Cue.DISOWNS) or (cue is Cue.RETURNS and piece.opens_line):
                return at
        return len(pieces)

    def _end_of_make_believe(self, first: int) -> int:
        for at in range(first, len(self._pieces)):
            if not self._pieces[at].marked and _cue_in(self._pieces[at])[0] is Cue.RETURNS:
                self.frame = None
                return at
        return len(self._pieces)


def _cue_in(piece: Piece, bar: Bar = Bar.PLAIN) -> tuple[Cue | None, Span]:
    return first_cue(piece.text, bar) if piece.may_give_cue else (None, (0, len(piece.text)))
