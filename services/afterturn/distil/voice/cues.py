"""What one sentence says about whose words are near it, as the sentence model reads it."""

from enum import StrEnum

from afterturn.distil.builtin.classifier import Classifier
from afterturn.distil.builtin.parts import part_spans

_LEAD_CHARS = 200
FAINTEST_CUE = 0.05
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


def chance_of_a_cue(sentence: str, classifier: Classifier) -> float:
    """In the sentence, or in what stands before its colon."""
    lead = sentence[: sentence.find(": ", 0, _LEAD_CHARS) + 1]
    verdicts = (classifier.sentence(text) for text in (sentence, lead) if text)
    return max((1 - verdict.voices["own"] for verdict in verdicts if verdict.kind != "foreign"), default=0)


def cue_in(sentence: str, classifier: Classifier) -> Cue | None:
    """That of the whole, or else of the first part of a run-on sentence that gives one."""
    verdict = classifier.sentence(sentence)
    if 1 - verdict.voices["own"] < FAINTEST_CUE:
        return None
    texts = (sentence, *(sentence[start:end] for start, end in part_spans(sentence, verdict)))
    return next(filter(None, (_cue_of(text, classifier) for text in texts)), None)


def _cue_of(text: str, classifier: Classifier) -> Cue | None:
    verdict = classifier.sentence(text)
    if verdict.kind == "foreign" or verdict.voices["own"] > 0.5:
        return None
    likeliest = max(Cue, key=verdict.voices.__getitem__)
    return Cue.IMAGINES if likeliest is Cue.PLAYS and verdict.voices[likeliest] < _PLAYS_ABOVE else likeliest
