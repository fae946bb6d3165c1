"""Follows one message from sentence to sentence."""

from afterturn.distil.voice import marks
from afterturn.distil.voice.cues import Cue, first_cue
from afterturn.distil.voice.pieces import Piece, pieces_of
from afterturn.transcripts.sentences import Span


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
        cue, (start, end) = _cue_in(piece, leads=leads)
        goes_on = end < len(piece.text)
        if at and not self._found_others and self._disowns(piece, cue, is_last=not following and not goes_on):
            self._own.clear()
            self._found_others, end = True, len(piece.text)
        elif cue in (Cue.IMAGINES, Cue.PLAYS):
            self._enter(cue)
            end = start
        elif cue is Cue.INTRODUCES and not following and not goes_on:
            self.announces_paste = not self._found_others
        elif cue is Cue.INTRODUCES or (cue in (Cue.ASKS, Cue.DISOWNS) and not at and (leads or ":" in piece.text)):
            # Where marks show how far the paste goes, the user's own words go on after it.
            if not (following and following.marked and not goes_on):
                self._enter(Cue.INTRODUCES)
        else:
            end = len(piece.text)
        self._keep(piece.start, piece.start + len(piece.text[:end].rstrip()))

    def _disowns(self, piece: Piece, cue: Cue | None, *, is_last: bool) -> bool:
        """Whether the piece shows that all before it was pasted."""
        asks = cue is Cue.ASKS or (cue is Cue.INTRODUCES and is_last and not piece.text.endswith(":"))
        after_letter = self._signed_paragraph not in (None, piece.paragraph) and piece.text.endswith("?")
        return cue is Cue.DISOWNS or (asks and piece.opens_line) or after_letter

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


def _cue_in(piece: Piece, *, leads: bool = False) -> tuple[Cue | None, Span]:
    return first_cue(piece.text, leads=leads) if piece.may_give_cue else (None, (0, len(piece.text)))
