"""The `builtin` model, behind the protocol that it shares with language models."""

import asyncio
import posixpath
import re
from collections.abc import Sequence
from itertools import combinations

from afterturn.distil.builtin.claims import Claim, read_claim
from afterturn.distil.builtin.classifier import Classifier, shared_classifier
from afterturn.distil.builtin.corrections import corrects, repeats
from afterturn.distil.builtin.selection import lasting_statements
from afterturn.distil.builtin.topics import Layout
from afterturn.distil.contract import (
    Candidate,
    DistillerUnusableError,
    Duplicate,
    Fact,
    Guidance,
    Operation,
    Shortlist,
    Supersede,
    Turn,
)
from afterturn.errors import SetupError

_NAMES_THE_USER = re.compile(
    r"(?:I|my|(?:the )?user)\b(?!:|.*\b(?:it|this|s?he|him|his|her|they|them)\b)", re.IGNORECASE
)
_SAID_OF_A_PERSON = re.compile(
    r"(?:(?:always|never) )?(?:(?:prefer|(?:dis)?like|love|enjoy|hate|keep|play|speak|drink|eat|drive|own)s"
    r"|lives in|works (?:at|as|for)|(?:is )?allergic)\b",
    re.IGNORECASE,
)
_GENERAL_FOLDERS = ("/", "/memories")


class BuiltinDistiller:
    token_budget = 12_000

    async def distil(self, turns: Sequence[Turn], guidance: Guidance) -> list[Candidate]:
        return await asyncio.to_thread(_distil, turns, guidance)

    async def merge(self, shortlist: Shortlist, guidance: Guidance) -> list[Operation]:
        return await asyncio.to_thread(_merge, shortlist.facts)


def _distil(turns: Sequence[Turn], guidance: Guidance) -> list[Candidate]:
    classifier, layout = _classifier(), Layout(guidance)
    return [
        Candidate(statement.text, (statement.sentence,), *layout.place(statement.text, statement.topic))
        for turn in turns
        for statement in lasting_statements(turn.sentences, classifier)
    ]


def _merge(facts: Sequence[Fact]) -> list[Operation]:
    operations: dict[int, Operation] = {}
    for (earlier, old), (later, new) in combinations([(fact, read_claim(fact.text)) for fact in facts], 2):
        if earlier.number in operations:
            continue
        has_news = earlier.is_new or later.is_new
        if repeats(new, old) and (has_news or _share_a_subject(earlier, later)):
            operations[earlier.number] = Duplicate(earlier.number, of=later.number)
        elif has_news and corrects(new, old) and not _is_old_story(new, earlier) and _mean_what_they_seem(new, old):
            operations[earlier.number] = Supersede(later.number, replaces=earlier.number)
    return list(operations.values())


def _share_a_subject(one: Fact, other: Fact) -> bool:
    """The same line under two headings, or in /people/anna.md and /people/ben.md, may be about two things."""
    if one.heading != other.heading:
        return False
    if one.path == other.path or _NAMES_THE_USER.match(one.text):
        return True
    in_collection = any(posixpath.dirname(fact.path) not in _GENERAL_FOLDERS for fact in (one, other))
    return not in_collection and bool(_SAID_OF_A_PERSON.match(one.text))


def _is_old_story(claim: Claim, earlier: Fact) -> bool:
    """As "I moved to Ghent in 2009" is, to someone who gave their home in 2024."""
    return any(int(year) < earlier.time.year - 1 for year in re.findall(r"\bin (?:\w+ )?(\d{4})\b", claim.rest))


def _mean_what_they_seem(*claims: Claim) -> bool:
    """Only the model knows that "I moved to Linux" names no home, and "I am a father" no job."""
    doubtful = [claim for claim in claims if claim.topic_needed]
    verdicts = _classifier().classify([claim.text.removesuffix(claim.rest) for claim in doubtful])
    return all(verdict.topic == claim.topic_needed for claim, verdict in zip(doubtful, verdicts, strict=True))


def _classifier() -> Classifier:
    try:
        return shared_classifier()
    except SetupError as error:
        raise DistillerUnusableError(str(error)) from error
