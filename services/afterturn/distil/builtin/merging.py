"""Decides which facts repeat, replace or withdraw which. A wrong removal loses a true fact, so in doubt both stay."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from datetime import timedelta

import numpy as np

from afterturn.distil.builtin.classifier import Classifier
from afterturn.distil.builtin.pairs import shared_pair_model
from afterturn.distil.builtin.repeats import adds_little, repeats
from afterturn.distil.builtin.topics import is_about_another
from afterturn.distil.contract import Duplicate, Fact, Operation, Retract, Supersede
from afterturn.transcripts.dates import as_spoken

_REPLACE_ABOVE, _RETRACT_ABOVE, _SAME_ABOVE = 0.9, 0.6, 0.9
_ANNOUNCED_ABOVE, _REVISITED_ABOVE, _SURELY_ABOVE = 0.55, 0.7, 0.95
_SAME_SUBJECT_ABOVE, _ONE_CONVERSATION = 0.35, timedelta(minutes=30)
# In training such words are as common in remarks as in corrections. In life they make a correction likelier.
_ANNOUNCES_CHANGE = re.compile(
    r"\b(?:now|instead|any ?more|no (?:longer|more)|these days|going forward|actually|new|back|left|quit|gave up"
    r"|moved?|(?:switch|swap|chang|migrat|upgrad|downgrad|replac|stop|drop|cancel)\w{0,4})\b",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"\d+(?:\.\d{1,4}){0,3}")
_OUR_VERSION = re.compile(r"we\b\D{1,60} v?\d[\d.]{0,12}", re.IGNORECASE)
_TECHNICAL = ("knowledge", "projects", "work", "account")
_ADDS = re.compile(r"\b(?:also|as well|too[.!]?$)", re.IGNORECASE)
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
    relation = shared_pair_model().relate(earlier.text, as_spoken(later.text, later.time.date()))
    if later.takes_back:
        return Retract(earlier.number, by=later.number) if relation.ends > _RETRACT_ABOVE else None
    was_temporary, is_temporary = (classifier.sentence(fact.text).temporary for fact in (earlier, later))
    for goes, stays in ((later, earlier), (earlier, later)):
        if relation.same > _SAME_ABOVE and not is_temporary and adds_little(goes.text, stays.text):
            return Duplicate(goes.number, of=stays.number)
    # A week in York ends no home.
    may_replace = has_news and (was_temporary or not is_temporary) and not _is_old_story(later, earlier)
    if may_replace and relation.ends > _certainty_needed(earlier, later, classifier):
        return Supersede(later.number, replaces=earlier.number)
    return None


def _certainty_needed(earlier: Fact, later: Fact, classifier: Classifier) -> float:
    """Among a memory's many neighbours some reach even odds by chance, so those need a second sign of a correction."""
    first, second = (classifier.sentence(fact.text) for fact in (earlier, later))
    openings = {
        (re.split(r"\W", fact.text.casefold())[0], verdict.topic == "people")
        for fact, verdict in ((earlier, first), (later, second))
    }
    of_two_people = ("my", True) in openings and openings & {("i", False), ("im", False)}
    if of_two_people or _ADDS.search(later.text):
        return _SURELY_ABOVE
    said_apart = not (earlier.is_new and later.is_new) or later.time - earlier.time > _ONE_CONVERSATION
    if said_apart and repeats(_DIGITS.sub("0", earlier.text), _DIGITS.sub("0", later.text)):
        # The model knows no version numbers, and takes other numbers for corrections too readily.
        return 0 if _OUR_VERSION.fullmatch(later.text) and second.topic in _TECHNICAL else _REPLACE_ABOVE
    if _ANNOUNCES_CHANGE.search(later.text):
        return _ANNOUNCED_ABOVE
    return _REVISITED_ABOVE if said_apart and first.meaning @ second.meaning > _SAME_SUBJECT_ABOVE else _REPLACE_ABOVE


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
