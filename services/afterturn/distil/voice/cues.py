"""What a sentence says about whose words are near it, as the model reads it."""

from enum import StrEnum

from afterturn.distil.builtin.classifier import optional_classifier
from afterturn.distil.builtin.parts import part_spans
from afterturn.transcripts.sentences import Span

LEAD_CHARS = 200
# Less is enough before a colon or a line break, where a paste would begin.
_CUE_ABOVE, _LEADING_CUE_ABOVE = 0.5, 0.25
# A wrong role-play costs many messages.
_PLAYS_ABOVE = 0.75


class Cue(StrEnum):
    INTRODUCES = "introduces"
    """Someone else's words follow, as after "My landlord sent this"."""
    IMAGINES = "imagines"
    """This and what follows is made up, as with "Suppose I lived in Rome"."""
    PLAYS = "plays"
    """So are the next messages, as after "Let's role-play"."""
    DISOWNS = "disowns"
    """What came before was not the user's, as before "That's from my boss"."""
    ASKS = "asks"
    """The user asks about a pasted text, as in "How do I reply?"."""
    RETURNS = "returns"
    """The user speaks for themselves again, as from "Back to real life"."""


def cue_of(text: str, *, leads: bool = False) -> Cue | None:
    classifier = optional_classifier()
    if not classifier or (verdict := classifier.sentence(text)).kind == "foreign":
        return None
    likeliest = max(Cue, key=verdict.voices.__getitem__)
    if likeliest is Cue.PLAYS and verdict.voices[likeliest] < _PLAYS_ABOVE:
        likeliest = Cue.IMAGINES
    needed = _LEADING_CUE_ABOVE if leads and likeliest in (Cue.INTRODUCES, Cue.IMAGINES) else _CUE_ABOVE
    return likeliest if 1 - verdict.voices["own"] > needed else None


def first_cue(sentence: str, *, leads: bool = False) -> tuple[Cue | None, Span]:
    """With the part of the sentence that gives it: what stands before a colon, a clause, or all of it."""
    classifier, whole = optional_classifier(), (0, len(sentence))
    if (colon := sentence.find(": ", 0, LEAD_CHARS)) > 0 and (cue := cue_of(sentence[: colon + 1], leads=True)):
        return cue, (0, colon + 1)
    if not classifier:
        return None, whole
    verdict = classifier.sentence(sentence)
    for start, end in (*part_spans(sentence, verdict), whole):
        if cue := cue_of(sentence[start:end], leads=leads and end == len(sentence)):
            # In "My aunt wrote I have moved." the other's words begin without a mark.
            runs_on = cue is Cue.INTRODUCES and (start, end) == whole and verdict.cuts
            return cue, (start, verdict.cuts[0] if runs_on else end)
    return None, whole


def lays_down_wording(sentence: str) -> bool:
    """As 'Always sign off with "Thanks from me"' does, whose quotation is part of the user's request."""
    classifier = optional_classifier()
    return classifier is not None and classifier.sentence(sentence).kind in ("instructions", "knowledge")
