"""What a sentence says about whose words are near it, as the model reads it."""

from enum import Enum, StrEnum

from afterturn.distil.builtin.classifier import optional_classifier
from afterturn.distil.builtin.parts import part_spans
from afterturn.transcripts.sentences import Span

LEAD_CHARS = 200
# Most sentences are, and so cost one run of the model.
_SURELY_OWN_ABOVE = 0.98
# A wrong role-play costs many messages.
_PLAYS_ABOVE = 0.75


class Bar(float, Enum):
    """How likely a cue must be. Less is enough where it looks as if a paste begins."""

    PLAIN = 0.5
    BREAK = 0.25
    """Before a colon, a line break or a new clause."""
    OTHER_TYPING = 0.08
    """Where someone who types in lower case goes on with capitals and full stops."""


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


def cue_of(text: str, bar: Bar = Bar.PLAIN) -> Cue | None:
    classifier = optional_classifier()
    if not classifier or (verdict := classifier.sentence(text)).kind == "foreign":
        return None
    likeliest = max(Cue, key=verdict.voices.__getitem__)
    if likeliest is Cue.PLAYS and verdict.voices[likeliest] < _PLAYS_ABOVE:
        likeliest = Cue.IMAGINES
    needed = bar if likeliest in (Cue.INTRODUCES, Cue.IMAGINES) else Bar.PLAIN
    return likeliest if 1 - verdict.voices["own"] > needed else None


def first_cue(sentence: str, bar: Bar = Bar.PLAIN) -> tuple[Cue | None, Span]:
    """With the part of the sentence that gives it: what stands before a colon, a clause, or all of it."""
    classifier, whole = optional_classifier(), (0, len(sentence))
    if (colon := sentence.find(": ", 0, LEAD_CHARS)) > 0 and (cue := cue_of(sentence[: colon + 1], Bar.BREAK)):
        return cue, (0, colon + 1)
    if not classifier or (verdict := classifier.sentence(sentence)).voices["own"] > _SURELY_OWN_ABOVE:
        return None, whole
    of_whole = cue_of(sentence, min(bar, Bar.BREAK) if verdict.cuts and verdict.lasting < 0.7 else bar)
    for start, end in part_spans(sentence, verdict) if verdict.cuts else ():
        if (cue := cue_of(sentence[start:end], bar if end == len(sentence) else Bar.PLAIN)) and end - start < whole[1]:
            return (of_whole if of_whole is Cue.INTRODUCES and cue is Cue.ASKS else cue), (start, end)
    # In "My aunt wrote I have moved." the other's words begin without a mark.
    return of_whole, (0, verdict.cuts[0]) if of_whole is Cue.INTRODUCES and verdict.cuts else whole


def lays_down_wording(sentence: str) -> bool:
    """As 'Always sign off with "Thanks from me"' does, whose quotation is part of the user's request."""
    classifier = optional_classifier()
    return classifier is not None and classifier.sentence(sentence).kind in ("instructions", "knowledge")
