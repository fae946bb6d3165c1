"""Takes a run-on sentence apart, so that each part can be kept, dropped or corrected without the others."""

import re
from itertools import pairwise

from afterturn.distil.builtin.classifier import Classifier, Verdict
from afterturn.transcripts.sentences import Span

_JOINT = re.compile(
    r"(?:(?:oh|and|but|so|also|btw|anyway|since|because|given that|as(?= (?:i|we|my|our)\b)),? )*", re.I
)
_REASON = re.compile(r"\b(?:since|because|given that|as) $", re.IGNORECASE)
_OPENING_REASON = re.compile(r"(?:since|because|given that|as) (?:i|we|my|our)\b[^,]{1,200}, (?=.{1,400}\?$)", re.I)
_TRAILING = " ,;-–—"
_OWN_SUBJECT = re.compile(r"(?:i|im|ive|my|we|were|weve|our|always|never|from now)\b", re.IGNORECASE)
_DEPENDENT = ("fragment", "leans", "amends")


def part_spans(text: str, verdict: Verdict) -> list[Span]:
    """Without the words and marks that only join them. A sentence of one part is left as it is."""
    tidy = _is_tidy(text)
    cuts = [at for at in verdict.cuts if not tidy or text[at - 2] in _TRAILING or _after_joint(text, at) > at]
    if not cuts and (reason := _OPENING_REASON.match(text)):
        cuts = [reason.end()]
    spans = [
        (_after_joint(text, start), start + len(text[start:end].rstrip(_TRAILING)))
        for start, end in pairwise((0, *cuts, len(text)))
    ]
    spans = [(start, end) for start, end in spans if start < end]
    return spans if len(spans) > 1 else [(0, len(text))]


def separable_spans(text: str, classifier: Classifier) -> list[Span]:
    """The parts, with those that need each other joined again."""
    first, *others = part_spans(text, classifier.sentence(text))
    spans = [first]
    for start, end in others:
        after = text[start:end]
        joins = _belong_together(text[slice(*spans[-1])], after, classifier)
        joins |= _is_tidy(text) and not (_OWN_SUBJECT.match(after) or text.endswith("?"))
        spans.append((spans.pop()[0] if joins else start, end))
    # In "What can I eat, given that I'm vegan?" the mark belongs to the first part.
    if text.endswith("?") and _REASON.search(text, 0, spans[-1][0]):
        spans.append((spans.pop()[0], len(text) - 1))
    return spans


def _belong_together(before: str, after: str, classifier: Classifier) -> bool:
    first, second = classifier.sentence(before), classifier.sentence(after)
    if second.kind in _DEPENDENT:
        return True
    if second.lasting < 0.5:
        return False
    # As "traded it in, I have the big one now" and "I moved, new address is…" do.
    impersonal = not _OWN_SUBJECT.match(before) and first.standing == second.standing
    same_matter = first.lasting > 0.3 and (first.topic == second.topic or impersonal)
    return first.kind == "fragment" or (same_matter and not _OWN_SUBJECT.match(after))


def _is_tidy(text: str) -> bool:
    """Someone who types capitals and full stops also marks where a clause ends, and gives it a subject."""
    return text[0].isupper() and text[-1] in ".!?"


def _after_joint(text: str, start: int) -> int:
    return joint.end() if (joint := _JOINT.match(text, start)) else start
