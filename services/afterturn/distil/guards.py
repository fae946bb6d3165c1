"""Sorts a proposed fact: refused for what code can know, fine if it only restates its source, or else in doubt."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from afterturn.distil import wording
from afterturn.distil.contract import Candidate, Turn
from afterturn.distil.doubts import Support
from afterturn.distil.particulars import invention
from afterturn.distil.rejections import Rejection
from afterturn.transcripts.secrets import holds_secret
from afterturn.transcripts.sentences import SENTENCE_CHARS, split_sentences

FACT_CHARS = 2 * SENTENCE_CHARS

# It never admits a fact. It only lets the check see one that is wholly in the words of the assistant's statement.
_YES = re.compile(r"\b(?:yes|yeah|yep|right|correct|exactly|agreed?|ano|ja|oui|sí|sim|да)\b|[是对]|はい", re.IGNORECASE)
_QUESTION_MARKS = ("?", "？", "؟")
_YEAR = re.compile(r"\b\d{4}\b")
_MOSTLY = 0.6


@dataclass(frozen=True, slots=True)
class _Source:
    text: str
    by_user: bool
    day: date
    asked: str
    """The assistant's turn that it answers."""
    previous: str
    """What the user said last before it."""


class Guard:
    """Judges the candidates from one excerpt."""

    def __init__(self, turns: Sequence[Turn], *, wary: bool = False) -> None:
        """It is `wary` of a language model, which may confirm its own invention."""
        self._wary = wary
        self._sources = dict(_sources(turns))
        context = " ".join(turn.quoted if turn.sentences else f"{turn.text} {turn.quoted}" for turn in turns)
        self._other_texts = [context, *(source.text for source in self._sources.values())]

    def citations(self, candidate: Candidate) -> list[int]:
        """The sentences that are a fact's sources. A fact has one speaker: that of the last sentence it cites."""
        cites = sorted(self._sources.keys() & candidate.cites)
        return [number for number in cites if self._sources[number].by_user == self._sources[cites[-1]].by_user]

    def judge(self, candidate: Candidate) -> Rejection | Support | None:
        fact = candidate.text
        if not wording.stems(fact) or len(fact) > FACT_CHARS:
            return Rejection.MALFORMED
        if holds_secret(fact):
            return Rejection.SECRET
        if not candidate.cites or not self._sources.keys() >= set(candidate.cites):
            return Rejection.UNCITED
        cited = [self._sources[number] for number in self.citations(candidate)]
        said = " ".join(source.text for source in cited)
        if candidate.takes_back:
            # It is never stored. What it removes is checked instead, against these words.
            return Support(fact, said, _spoken("User", cited[0].previous) + _spoken("Assistant", cited[0].asked))
        if any(wording.restates(fact, text) for text in (said, *(source.text for source in cited))):
            return None
        return self._weigh(candidate, cited, said)

    def _weigh(self, candidate: Candidate, cited: Sequence[_Source], said: str) -> Rejection | Support:
        fact, day = candidate.text, cited[-1].day
        borrowed = set(wording.stems(fact)).difference(wording.stems(said))
        asked = split_sentences(" ".join(dict.fromkeys(source.asked for source in cited)))
        questions = [sentence for sentence in asked if sentence.endswith(_QUESTION_MARKS)]
        asked = [sentence for sentence in asked if sentence in questions or borrowed & set(wording.stems(sentence))]
        previous = cited[0].previous if borrowed & set(wording.stems(cited[0].previous)) else ""
        known = [text for text in candidate.builds_on if not wording.restates(fact, text)]

        if invented := invention(fact, " ".join([said, previous, *asked, *known]), day):
            return invented
        answered = " ".join(asked if _YES.search(said) else questions)
        if not wording.share_found(fact, f"{said} {answered}") and any(
            wording.share_found(fact, text) > _MOSTLY for text in (*self._other_texts, *candidate.builds_on)
        ):
            return Rejection.NOT_THE_USERS
        before = f"On {day:%A} {day}. " if set(_YEAR.findall(fact)).difference(_YEAR.findall(said)) else ""
        before += _spoken("Known", " ".join(known)) + _spoken("User", previous) + _spoken("Assistant", " ".join(asked))
        doubt = Support(fact, said, before, cited[-1].by_user)
        return Rejection.UNSUPPORTED if self._wary and _is_plainly_unsupported(doubt) else doubt


def _is_plainly_unsupported(doubt: Support) -> bool:
    # Imported here, so that a process that judges no fact never loads onnxruntime.
    from afterturn.distil.builtin.support import is_plainly_unsupported

    return is_plainly_unsupported(doubt)


def _sources(turns: Sequence[Turn]) -> Iterator[tuple[int, _Source]]:
    asked = previous = session = ""
    for turn in turns:
        if turn.session != session:
            asked, previous, session = "", "", turn.session
        for sentence in turn.sentences:
            yield sentence.number, _Source(sentence.text, turn.by_user, turn.time.date(), asked, previous)
            previous = sentence.text if turn.by_user else previous
        if turn.by_user and not turn.sentences:
            previous = turn.text
        asked = "" if turn.by_user else f"{asked} {turn.text}"[-SENTENCE_CHARS:].strip()


def _spoken(speaker: str, text: str) -> str:
    return f'{speaker}: "{text}" ' if text else ""
