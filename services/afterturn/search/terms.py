"""Turns text in any script into the terms that keyword search compares."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from itertools import pairwise

import Stemmer

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, where spaces do not mark off what people search for.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\U00020000-\U000323af"
)
# `\w` leaves out the vowel signs of Indic scripts.
_WORD = re.compile(rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+")
_TOKEN = re.compile(rf"(?P<run>[{_UNSPACED}]+)|{_WORD.pattern}(?:[-_./:@#\\]+{_WORD.pattern})*")
_IDENTIFIER_SIGN = re.compile(r"[\d_./@\\]")
_LATIN_WORD = re.compile("[A-Za-z0-9]+")
_HUMP = re.compile("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ISO_DATE = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u0655]")
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})

_PREFIX_LENGTH = 4
_MIN_IDENTIFIER_LENGTH = 5
_MONTHS = "January February March April May June July August September October November December"
_FUNCTION_WORDS = (
    "a about am an and any are as at be been by can could did do does for from had has have he her him his how i "
    "in is it its me my of on or our s she should that the their them they this to was we were what when where "
    "which who why with would you your"
)
_STOP_WORDS = frozenset(_FUNCTION_WORDS.split())


def terms(text: str, *, skip: frozenset[str] = frozenset()) -> list[str]:
    """Word stems, and characters of unspaced scripts. Pairs record the order within a path or a run."""
    found: list[str] = []
    for token in _TOKEN.finditer(_fold(" ".join([text, *_humps(text)]))):
        parts = list(token[0]) if token["run"] else _WORD.findall(token[0])
        found += (term for part in parts if part not in skip for term in _forms(part))
        found += (f"{first} {second}" for first, second in pairwise(parts))
    return found


def content_terms(query: str) -> list[str]:
    """The terms without those of English function words, unless the query has no others."""
    return terms(query, skip=_STOP_WORDS) or terms(query)


def identifiers(text: str) -> list[str]:
    """Terms for whole paths, order numbers, addresses and the like, which only an exact match satisfies."""
    tokens = (token[0] for token in _TOKEN.finditer(_fold(text)))
    return [f"={token}" for token in tokens if len(token) >= _MIN_IDENTIFIER_LENGTH and _IDENTIFIER_SIGN.search(token)]


def spoken_dates(text: str) -> str:
    """Each ISO date in the text as a question would put it: 2024-03-09 gives `9 9th March 3月 2024`."""
    spoken = []
    for written in _ISO_DATE.findall(text):
        try:
            day = date.fromisoformat(written)
        except ValueError:
            continue
        ordinal = "th" if 11 <= day.day <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
        spoken.append(f"{day.day} {day.day}{ordinal} {_MONTHS.split()[day.month - 1]} {day.month}月 {day.year}")
    return " ".join(spoken)


def _humps(text: str) -> Iterator[str]:
    """The words that each camelCase name is made of."""
    for word in _LATIN_WORD.findall(text) if _HUMP.search(text) else ():
        if len(parts := _HUMP.split(word)) > 1:
            yield from parts


def _fold(text: str) -> str:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", plain).translate(_PLAIN_LETTERS)


@lru_cache(maxsize=50_000)
def _forms(word: str) -> tuple[str, ...]:
    """The English stem, and its first letters, which stand in for a stemmer in other languages."""
    if not word.isalpha():
        return (word,)
    stem: str = Stemmer.Stemmer("english", 0).stemWord(word)  # Threads cannot share a stemmer.
    return (stem, f"{stem[:_PREFIX_LENGTH]}*") if len(stem) >= _PREFIX_LENGTH else (stem,)
