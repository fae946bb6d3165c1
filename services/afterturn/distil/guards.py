"""Decides whether what the user said supports a proposed fact.

Paraphrases and translations share few words with their source, so the guards look at what survives both
(numbers and identifiers) and for signs that the fact came from somewhere else.
"""

import re
from collections.abc import Sequence
from datetime import date
from enum import StrEnum

from afterturn.distil import wording
from afterturn.distil.contract import Candidate, Turn
from afterturn.transcripts.secrets import holds_secret
from afterturn.transcripts.sentences import SENTENCE_CHARS, clause_spans, split_sentences
from afterturn.transcripts.words import NEGATION

FACT_CHARS = 2 * SENTENCE_CHARS

_PLEASANTRY = re.compile(
    r"(?:\W*\b(?:hi|hello|hey|bye|goodbye|thanks|thank you|thx|cheers|ok|okay|great|cool|nice|perfect|got it|a lot"
    r"|(?:so|very) much|good (?:morning|evening|night)"
    r"|díky|děkuji|ahoj|danke|merci|gracias|obrigad[oa]|谢谢|你好)\b)*+\W*",
    re.IGNORECASE,
)
_ASSENT = re.compile(
    r"\b(?:yes|yeah|yep|right|correct|exactly|always|remember|agreed?|from now on|ano|ja|oui|sí|sim|да)\b|[是对]|はい",
    re.IGNORECASE,
)
_DATE = re.compile(r"\b(\d{4})-\d\d(?:-\d\d)?\b")
_SCALES = {"k": 10**3, "thousand": 10**3, "grand": 10**3, "hundred": 100, "m": 10**6, "million": 10**6, "万": 10**4}
_IMPLIED = {
    **dict.fromkeys(("noon", "midday", "dozen"), 12),
    **dict.fromkeys(("first", "once", "single"), 1),
    **dict.fromkeys(("second", "twice", "twins", "couple", "both", "fortnight"), 2),
    "third": 3,
    "fourth": 4,
    "fifth": 5,
    "decade": 10,
    "half": 30,
    "thousand": 1000,
}


class Rejection(StrEnum):
    MALFORMED = "malformed"
    UNCITED = "uncited"
    SECRET = "secret"
    INVENTED_NUMBER = "invented_number"
    INVENTED_IDENTIFIER = "invented_identifier"
    INVENTED_NAME = "invented_name"
    NOT_THE_USERS = "not_the_users"
    LOST_NEGATION = "lost_negation"


class Guard:
    """Judges the candidates from one excerpt."""

    def __init__(self, turns: Sequence[Turn], *, may_translate: bool) -> None:
        self._may_translate = may_translate
        self._context = " ".join(turn.text for turn in turns if not turn.sentences)
        self._sentences: dict[int, tuple[str, str, date]] = {}
        asked, session = "", ""
        for turn in turns:
            if turn.session != session:
                asked, session = "", turn.session
            for sentence in turn.sentences:
                self._sentences[sentence.number] = (sentence.text, asked, turn.time.date())
            asked = "" if turn.by_user else f"{asked} {turn.text}"

    def rejection(self, candidate: Candidate) -> Rejection | None:
        fact = candidate.text
        if not wording.stems(fact) or len(fact) > FACT_CHARS:
            return Rejection.MALFORMED
        if not candidate.cites or not self._sentences.keys() >= set(candidate.cites):
            return Rejection.UNCITED
        sentences, turns_before, days = zip(*(self._sentences[number] for number in candidate.cites), strict=True)
        cited, asked = " ".join(sentences), " ".join(dict.fromkeys(turns_before))
        if _PLEASANTRY.fullmatch(cited):
            return Rejection.UNCITED
        if holds_secret(fact):
            return Rejection.SECRET
        return None if fact in sentences else self._unsupported(fact, cited, asked, max(days))

    def _unsupported(self, fact: str, cited: str, asked: str, said_on: date) -> Rejection | None:
        evidence = f"{cited} {asked}"
        if any(identifier not in evidence.casefold() for identifier in wording.identifiers(fact)):
            return Rejection.INVENTED_IDENTIFIER
        if not wording.numerals(_without_fair_dates(fact, cited, said_on)) <= _fair_numbers(evidence, said_on):
            return Rejection.INVENTED_NUMBER
        if _loses_negation(fact, cited):
            return Rejection.LOST_NEGATION
        if wording.share_found(fact, cited):
            return None
        questions = " ".join(sentence for sentence in split_sentences(asked) if sentence.endswith(("?", "？")))
        if wording.share_found(fact, asked if _ASSENT.search(cited) else questions):
            return None
        others = (text for text, _, _ in self._sentences.values())
        if any(wording.share_found(fact, elsewhere) > 0.6 for elsewhere in (self._context, *others)):
            return Rejection.NOT_THE_USERS
        if wording.names(fact) and wording.looks_english(cited) and not self._may_translate:
            return Rejection.INVENTED_NAME
        return None


def _without_fair_dates(fact: str, cited: str, said_on: date) -> str:
    """A model may date a fact, or work out a date that our own rules did not."""
    fact = fact.replace(str(said_on), "")
    if _DATE.search(cited):
        return fact
    return _DATE.sub(lambda found: found[1] if abs(int(found[1]) - said_on.year) > 1 else "", fact)


def _fair_numbers(evidence: str, said_on: date) -> set[int]:
    """The numbers in the evidence, in every form that a fair paraphrase may give them."""
    stated = wording.numbers(evidence)
    words = re.findall(r"[a-z]+|万", evidence.casefold())
    fair = stated | {said_on.year} | {_IMPLIED[word] for word in words if word in _IMPLIED}
    fair |= {int(digits[:50]) for digits in re.findall(r"\d+", evidence)}
    fair |= {tens + units for tens in stated & set(range(20, 100, 10)) for units in stated & set(range(10))}
    amounts = stated | {float(decimal) for decimal in re.findall(r"\b\d{1,9}\.\d+", evidence)}
    fair |= {round(amount * _SCALES[word]) for word in words if word in _SCALES for amount in amounts}
    if hours := stated & set(range(25)):
        fair |= {0} | {(hour + 12) % 24 for hour in hours}
    if not stated and not wording.looks_english(evidence):
        # We cannot read this language's number words.
        fair |= set(range(21))
    return fair


def _loses_negation(fact: str, cited: str) -> bool:
    """Whether the fact is just a denied clause with the denial left out."""
    if NEGATION.search(fact):
        return False
    stated = set(wording.stems(fact))
    for start, end in clause_spans(cited, 0, len(cited)):
        if denial := NEGATION.search(cited, start, end):
            denied = wording.stems(cited[denial.end() : end])
            if denied and denied[0] in stated and stated <= set(denied):
                return True
    return False
