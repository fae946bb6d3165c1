"""Decides which facts repeat, replace or withdraw which. A wrong removal loses a true fact, so in doubt both stay."""

import posixpath
import re
from collections.abc import Iterator, Sequence

import numpy as np

from afterturn.distil.builtin.classifier import Classifier
from afterturn.distil.builtin.pairs import relate
from afterturn.distil.builtin.repeats import adds_little, repeats
from afterturn.distil.builtin.topics import is_about_another
from afterturn.distil.contract import Duplicate, Fact, Operation, Retract, Supersede
from afterturn.transcripts.dates import as_spoken

_REPLACE_ABOVE, _RETRACT_ABOVE, _SAME_ABOVE = 0.7, 0.6, 0.9
# Each comparison costs as much as reading two sentences, and each is a chance to be wrong.
_COMPARED, _COMPARED_WITH_A_WITHDRAWAL = 3, 12
_UNRELATED_BELOW, _LOOKS_ALIKE_ABOVE = 0.15, 0.85
_ASSISTANTS = "The assistant: "
_YEAR = re.compile(r"\bin (?:\w+ )?(\d{4})\b")
_NAMES_THE_USER = re.compile(
    r"(?:I|my|(?:the )?user)\b(?!:|.*\b(?:it|this|s?he|him|his|her|they|them)\b)", re.IGNORECASE
)
_SAID_OF_A_PERSON = re.compile(
    r"(?:(?:always|never) )?(?:(?:prefer|(?:dis)?like|love|enjoy|hate|keep|play|speak|drink|eat|drive|own)s"
    r"|lives in|works (?:at|as|for)|(?:is )?allergic)\b",
    re.IGNORECASE,
)
_GENERAL_FOLDERS = ("/", "/memories")


def operations(facts: Sequence[Fact], classifier: Classifier) -> list[Operation]:
    """The facts are oldest first."""
    removals: dict[int, Operation] = {}
    for earlier, later in _worth_comparing(facts, classifier):
        if earlier.number not in removals and (operation := _compare(earlier, later, classifier)):
            removals[operation.replaces if isinstance(operation, Supersede) else operation.fact] = operation
    return list(removals.values())


def _worth_comparing(facts: Sequence[Fact], classifier: Classifier) -> Iterator[tuple[Fact, Fact]]:
    """Each new fact with those closest to it in meaning, and stored facts that look alike. Closest first."""
    meanings = np.array([classifier.sentence(fact.text).meaning for fact in facts])
    pairs: dict[tuple[int, int], float] = {}
    for at, fact in enumerate(facts):
        closeness = meanings @ meanings[at]
        ranked = [int(other) for other in np.argsort(-closeness) if not facts[other].takes_back]
        before = [other for other in ranked if other < at]
        if fact.takes_back:
            chosen = before[:_COMPARED_WITH_A_WITHDRAWAL]
        elif fact.is_new:
            # An imported conversation may be older than what is stored.
            after = [other for other in ranked if other > at and not facts[other].is_new]
            related = (*before[:_COMPARED], *after[:_COMPARED])
            chosen = [other for other in related if closeness[other] > _UNRELATED_BELOW or other == at - 1]
        else:
            chosen = [other for other in before[:1] if closeness[other] > _LOOKS_ALIKE_ABOVE]
        pairs |= {(min(at, other), max(at, other)): closeness[other] for other in chosen}
    for earlier, later in sorted(pairs, key=lambda pair: (pair[1], -pairs[pair])):
        yield facts[earlier], facts[later]


def _compare(earlier: Fact, later: Fact, classifier: Classifier) -> Operation | None:
    has_news = earlier.is_new or later.is_new
    if not has_news and not _share_a_subject(earlier, later):
        return None
    if repeats(earlier.text, later.text):
        return Retract(earlier.number, by=later.number) if later.takes_back else Duplicate(later.number, earlier.number)
    if not _readable(earlier, classifier) or not _readable(later, classifier):
        return None
    if has_news and any(_is_anothers(one, other) for one, other in ((earlier, later), (later, earlier))):
        return None
    relation = relate(earlier.text, as_spoken(later.text, later.time.date()))
    if later.takes_back:
        return Retract(earlier.number, by=later.number) if relation.ends > _RETRACT_ABOVE else None
    was_temporary, is_temporary = (classifier.sentence(fact.text).temporary for fact in (earlier, later))
    for goes, stays in ((later, earlier), (earlier, later)):
        if relation.same > _SAME_ABOVE and not is_temporary and adds_little(goes.text, stays.text):
            return Duplicate(goes.number, of=stays.number)
    # A week in York ends no home.
    may_replace = has_news and (was_temporary or not is_temporary) and not _is_old_story(later, earlier)
    if may_replace and relation.ends > _REPLACE_ABOVE:
        return Supersede(later.number, replaces=earlier.number)
    return None


def _readable(fact: Fact, classifier: Classifier) -> bool:
    """The pair model knows only English, and only what is said of the user."""
    return not fact.text.startswith(_ASSISTANTS) and classifier.sentence(fact.text).kind != "foreign"


def _is_anothers(stored: Fact, new: Fact) -> bool:
    """As "Lives in Tartu" in /people/anna.md is, unless the new fact speaks of Anna."""
    return not stored.is_new and not _NAMES_THE_USER.match(stored.text) and is_about_another(stored.path, new.text)


def _share_a_subject(one: Fact, other: Fact) -> bool:
    """The same line under two headings, or in /people/anna.md and /people/ben.md, may be about two things."""
    if one.heading != other.heading:
        return False
    if one.path == other.path or _NAMES_THE_USER.match(one.text):
        return True
    in_collection = any(posixpath.dirname(fact.path) not in _GENERAL_FOLDERS for fact in (one, other))
    return not in_collection and bool(_SAID_OF_A_PERSON.match(one.text))


def _is_old_story(later: Fact, earlier: Fact) -> bool:
    """As "I moved to Ghent in 2009" is, to someone who gave their home in 2024."""
    return any(int(year) < earlier.time.year - 1 for year in _YEAR.findall(later.text))
