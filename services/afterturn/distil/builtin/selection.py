"""Picks the statements in a user's message that will still be true and useful later, and those that take one back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from afterturn.distil.builtin import answers
from afterturn.distil.builtin.classifier import WITHDRAWALS, Classifier, Verdict
from afterturn.distil.builtin.languages import states_something_lasting
from afterturn.distil.builtin.parts import separable_spans
from afterturn.distil.contract import Sentence
from afterturn.transcripts.dates import resolve_dates
from afterturn.transcripts.sentences import SENTENCE_CHARS

_KEEP_ABOVE, _KEEP_PERSONAL_ABOVE, _KEEP_ANSWER_ABOVE, _WITHDRAW_ABOVE = 0.5, 0.08, 0.5, 0.6
_CONTINUE_ABOVE = 0.6
_PERSONAL = re.compile(r"\b(?:i|me|my|we|our)\b", re.IGNORECASE)
_CLEARLY_PASSING = ("passing", "hypothetical", "command", "question", "schema", "error", "secret", "fragment", "leans")
_QUESTION = re.compile(r"[?？؟]\W{0,5}$|^¿")
_NAMES_ITS_SUBJECT = re.compile(r"\b(?:my|our) \w{1,20},? (?:and )?s?he(?:['’]?s)?\b", re.IGNORECASE)
_SAME_SUBJECT = re.compile(r",? and (?=(?:work|live|have|am|love|like|prefer|speak|drive) )")


@dataclass(frozen=True, slots=True)
class Statement:
    cites: tuple[int, ...]
    quote: str
    """What the model read, where "today" still marks a passing value."""
    text: str
    """The quote with its dates resolved."""
    verdict: Verdict
    takes_back: bool = False

    @property
    def has_room(self) -> bool:
        return not self.takes_back and len(self.text) < SENTENCE_CHARS // 2

    def followed_by(self, other: "Statement") -> "Statement":
        cites = tuple(dict.fromkeys(self.cites + other.cites))
        return replace(self, cites=cites, quote=f"{self.quote} {other.quote}", text=f"{self.text} {other.text}")


@dataclass(frozen=True, slots=True)
class Selection:
    statements: list[Statement]
    about_last_message: Statement | None = None
    """It adds to, amends, unsays or denies something, and nothing before it in this message fits."""


class Selector:
    def __init__(self, classifier: Classifier, said_on: date) -> None:
        self._classifier, self._said_on = classifier, said_on

    def select(self, sentences: Sequence[Sentence], reply: str = "") -> Selection:
        """The sentences are those of one message, and `reply` is what the assistant said just before it."""
        kept, answered = self._answer(sentences, reply)
        about_last_message = previous = None
        for part in (part for sentence in sentences[answered:] for part in self._parts(sentence)):
            kind, follows = part.verdict.kind, bool(kept) and kept[-1] is previous
            if _withdraws(part.verdict) and kind == "withdraws":
                kept.append(replace(part, takes_back=True))
            elif _withdraws(part.verdict) or (_continues(part.verdict) and not previous):
                if follows and kind != "denies":
                    kept[-1] = replace(kept[-1], cites=part.cites, takes_back=True)
                elif not kept:
                    about_last_message = about_last_message or part
            elif follows and kind in ("leans", "amends") and kept[-1].has_room:
                part = kept[-1] = kept[-1].followed_by(part)
            elif _is_lasting(part.quote, part.verdict):
                kept.append(part)
            elif kind == "leans" and previous and (joined := self._introduced(previous, part)):
                kept.append(part := joined)
            previous = part
        # In "That was wrong. I live in Bath." the second sentence says what was.
        return Selection(kept, None if kept else about_last_message)

    def _answer(self, sentences: Sequence[Sentence], reply: str) -> tuple[list[Statement], int]:
        """The answer with its question if that is worth keeping, and how many sentences are dealt with."""
        opening = answers.answer_in(sentences, self._classifier) if reply else ()
        quote = " ".join(sentence.quote for sentence in opening)
        if not quote or _QUESTION.search(quote) or not (question := answers.question_in(reply, quote)):
            return [], 0
        alone = self._classifier.sentence(quote)
        if _withdraws(alone) or answers.stands_alone(quote, alone, question):
            return [], 0
        if len(opening) < len(sentences) and alone.kind in ("greeting", "reaction"):
            return [], 0
        if alone.kind == "foreign" and self._classifier.sentence(question).kind == "foreign":
            return [], 0
        # "Please confirm your postcode." asks too, but a statement does not.
        if not question.endswith("?") and (
            alone.kind == "acknowledgement" or self._classifier.sentence(question).kind not in ("command", "question")
        ):
            return [], 0
        verdict = self._classifier.answer(question, quote)
        if verdict.lasting > _KEEP_ANSWER_ABOVE:
            text = " ".join([question, *(sentence.text for sentence in opening)])
            return [Statement(tuple(sentence.number for sentence in opening), quote, text, verdict)], len(opening)
        passing = verdict.kind == "passing" and verdict.certainty > alone.lasting
        return [], len(opening) if passing and alone.kind != "amends" else 0

    def _parts(self, sentence: Sentence) -> Iterator[Statement]:
        """The sentence, or its parts if some are worth keeping alone. No question is among them."""
        quote = sentence.quote
        if quote.startswith(("```", "~~~")) or quote.endswith(":"):
            return
        whole = Statement((sentence.number,), quote, sentence.text, self._classifier.sentence(quote))
        parts = list(self._cut(whole)) if whole.verdict.kind != "foreign" else [whole]
        if _withdraws(whole.verdict):
            yield whole
            yield from (part for part in parts[1:] if part.verdict.lasting > 0.9)
        elif len(parts) > 1 and any(_is_lasting(part.quote, part.verdict) for part in parts):
            yield from parts
        else:
            yield whole

    def _cut(self, whole: Statement) -> Iterator[Statement]:
        for start, end in separable_spans(whole.quote, self._classifier):
            first, *more = _SAME_SUBJECT.split(quote := whole.quote[start:end])
            # A home or a job gets a line of its own, so that correcting it later loses nothing else.
            shares_subject = first.startswith(("I ", "i ", "I'm ")) and whole.verdict.topic in ("profile", "work")
            for each in [first, *(f"I {rest}" for rest in more)] if shares_subject else [quote]:
                yield Statement(whole.cites, each, resolve_dates(each, self._said_on), self._classifier.sentence(each))

    def _introduced(self, previous: Statement, part: Statement) -> Statement | None:
        """As "She is twelve" is by "Look at my dog"."""
        if not re.search(r"\b(?:my|our) \w", previous.quote, re.IGNORECASE) or _QUESTION.search(previous.quote):
            return None
        joined = previous.followed_by(part)
        verdict = self._classifier.sentence(joined.quote)
        return replace(joined, verdict=verdict) if verdict.lasting > _KEEP_ABOVE else None


def _is_lasting(quote: str, verdict: Verdict) -> bool:
    if _QUESTION.search(quote):
        return verdict.kind == "instructions" and verdict.certainty > 0.8
    if verdict.kind == "foreign":
        return states_something_lasting(quote)
    if verdict.kind == "leans" and _NAMES_ITS_SUBJECT.search(quote):
        return True
    # What people say of themselves gets the benefit of the doubt.
    personal = _PERSONAL.search(quote) and verdict.kind not in _CLEARLY_PASSING
    return verdict.lasting > (_KEEP_PERSONAL_ABOVE if personal else _KEEP_ABOVE)


def _continues(verdict: Verdict) -> bool:
    return verdict.kind in ("leans", "amends") and verdict.certainty > _CONTINUE_ABOVE


def _withdraws(verdict: Verdict) -> bool:
    return verdict.kind in WITHDRAWALS and verdict.certainty > _WITHDRAW_ABOVE
