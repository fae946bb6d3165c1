"""Numbers and identifiers: what neither a paraphrase nor a translation can bring into a text.

Only what is surely invented is found here. "9:15" for "quarter past nine" takes understanding, and is left open.
"""

import re
from datetime import date
from math import isclose

from afterturn.distil import wording
from afterturn.distil.rejections import Rejection
from afterturn.transcripts.words import NUMBER_WORDS

_DATE = re.compile(r"\b(\d{4})-\d\d(?:-\d\d)?\b")
_THOUSANDS = re.compile(r"(?<=\d)[,. \u00a0\u202f](?=\d{3}(?!\d))")
_DIGITS = re.compile(r"\d{1,50}")
_AMOUNT = re.compile(r"\d{1,50}(?:\.\d{1,9})?")
# Digits after a letter are part of a name, as in Q3 or K8s.
_FREE_AMOUNT = re.compile(rf"(?<![A-Za-z\d.]){_AMOUNT.pattern}")
# Words for numbers that code does not try to read: small ones, and ones that can make a number of any size.
_SMALL = re.compile(
    r"half|halves|quarter\w*|noon|mid(?:day|night)|fortnight\w*|thrice|triple\w*|first|second|third"
    r"|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf)th|\w+(?:teenth|tieth)"
)
_LARGE = re.compile(
    r"dozens?|hundreds?|thousands?|grand|[mb]illions?|decades?|century|(?:twen|thir|for|fif|six|seven|eigh|nine)ties"
)
_SMALL_LIMIT = 100
_UNIT_RATIOS = (7, 12, 24, 60, 100, 1000, 1024, 10**4, 10**6, 10**9)
_TOKEN = re.compile(r"/?\w[\w./@-]*\w", re.ASCII)
_IDENTIFIER = re.compile(r"[_@]|[A-Za-z]{2}\.[A-Za-z]{2}|^[A-Za-z]+-?\d{3}|^/|/.*/|^\d+[a-f]+\d")
_SUFFIX_LETTERS = 3


def invention(fact: str, evidence: str, said_on: date) -> Rejection | None:
    if _invents_identifier(fact, evidence):
        return Rejection.INVENTED_IDENTIFIER
    return Rejection.INVENTED_NUMBER if _invents_number(fact, evidence, said_on) else None


def keeps_particulars(text: str, other: str) -> bool:
    """Whether each number and identifier of a text stands unchanged in the other."""
    return _particulars(text) <= _particulars(other)


def _particulars(text: str) -> set[str]:
    spelt = (str(NUMBER_WORDS[word]) for word in wording.words(text) if word in NUMBER_WORDS)
    return {*_AMOUNT.findall(_THOUSANDS.sub("", text)), *spelt, *_identifiers(text)}


def _identifiers(text: str) -> set[str]:
    """Table names, paths, addresses and codes."""
    return {token.casefold() for token in _TOKEN.findall(text) if _IDENTIFIER.search(token)}


def _invents_identifier(fact: str, evidence: str) -> bool:
    """A short part may be a spelling, as the "js" of Node.js is."""
    letters = "".join(wording.words(evidence))
    parts = (part for identifier in _identifiers(fact) for part in wording.words(identifier) if not part.isdigit())
    return any(len(part) > _SUFFIX_LETTERS and part not in letters for part in parts)


def _invents_number(fact: str, evidence: str, said_on: date) -> bool:
    words = wording.words(evidence)
    spelt = [NUMBER_WORDS[word] for word in words if word in NUMBER_WORDS]
    small = sum(bool(_SMALL.fullmatch(word)) for word in words)
    if len(spelt) + small > 1 or any(_LARGE.fullmatch(word) for word in words) or _is_foreign(evidence):
        return False
    forms = (evidence, _THOUSANDS.sub("", evidence), evidence.replace(",", "."))
    stated = {float(found) for form in forms for pattern in (_DIGITS, _AMOUNT) for found in pattern.findall(form)}
    stated.update(spelt)
    # Without any number, "a cat" is 1, "twins" are 2, and an hour has its ":00".
    fair = stated | {0, 1, 2, said_on.year - 1, said_on.year, said_on.year + 1}
    fair |= {(hour + 12) % 24 for hour in stated if hour <= 24}
    fair |= {century + year for year in stated if year < 100 for century in (1900, 2000)}
    fair |= {part for clock in stated if 100 <= clock < 2400 for part in divmod(clock, 100) if clock % 100 < 60}
    fair |= {said_on.year - years for years in stated}
    claimed = _FREE_AMOUNT.findall(_THOUSANDS.sub("", _without_fair_dates(fact, evidence, said_on)))
    # A text without any sign of English may be in another language, where a small number is one word.
    if small or not (stated or wording.looks_english(evidence)):
        claimed = [amount for amount in claimed if float(amount) > _SMALL_LIMIT]
    return any(
        not (float(amount) in fair or _converts(float(amount), stated) or _is_joined(amount, stated))
        for amount in claimed
    )


def _is_foreign(text: str) -> bool:
    """Its number words cannot be read."""
    return not wording.looks_english(text) and any(letter.isalpha() and not letter.isascii() for letter in text)


def _converts(amount: float, stated: set[float]) -> bool:
    """As 1.5k is 1,500, and 90 minutes are 1.5 hours."""
    pairs = ((max(amount, other), min(amount, other)) for other in stated)
    return any(isclose(large, small * ratio) for large, small in pairs for ratio in _UNIT_RATIOS)


def _is_joined(amount: str, stated: set[float]) -> bool:
    """As "py311" is Python 3.11."""
    return float(amount.replace(".", "")) in stated


def _without_fair_dates(fact: str, evidence: str, said_on: date) -> str:
    """A model may date a fact, or work out a date that our own rules did not."""
    fact = fact.replace(str(said_on), "")
    if _DATE.search(evidence):
        return fact
    return _DATE.sub(lambda found: found[1] if abs(int(found[1]) - said_on.year) > 1 else "", fact)
