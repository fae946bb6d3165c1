"""What a sentence says that the fact made from it does not."""

import re
from datetime import date
from itertools import groupby, takewhile

from afterturn.search.terms import content_terms, terms
from afterturn.transcripts.dates import resolve_dates
from afterturn.transcripts.sentences import clause_spans

_YEAR = re.compile(r"\d{4}")
_MOST_DATE_WORDS = 5
# A clause has something of its own to say if the fact lacks this many of its terms, and most of them.
_LEAST_NEW_TERMS = 4


def date_as_said(sentence: str, fact: str, said_on: date) -> str:
    """Such as "three years ago", where the fact has a date in its place. It shows how exact that date is."""
    if not _YEAR.search(fact) or sentence in fact:
        return ""
    said, resolved = sentence.split(), resolve_dates(sentence, said_on).split()
    start, end = _alike(said, resolved), len(said) - _alike(said[::-1], resolved[::-1])
    words = " ".join(said[start:end]).strip(".,;:!?")
    return words if end - start <= _MOST_DATE_WORDS and words not in fact else ""


def _alike(words: list[str], others: list[str]) -> int:
    """How many words both begin with."""
    return sum(takewhile(bool, map(str.__eq__, words, others)))


def rest_of_sentence(sentence: str, fact: str) -> str:
    """The clauses that the fact leaves out, with … for those that it has."""
    if sentence in fact:
        return ""
    known = set(terms(fact))

    def is_new(clause: tuple[int, int]) -> bool:
        said = set(content_terms(sentence[slice(*clause)]))
        return len(said - known) >= max(_LEAST_NEW_TERMS, len(said) / 2)

    runs = [(new, list(clauses)) for new, clauses in groupby(clause_spans(sentence, 0, len(sentence)), is_new)]
    parts = [sentence[clauses[0][0] : clauses[-1][1]] if new else "…" for new, clauses in runs]
    return " ".join(parts) if parts != ["…"] else ""
