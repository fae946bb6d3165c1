"""Reads each message in the light of those before it, and proposes facts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from afterturn.distil.builtin.classifier import WITHDRAWALS, Classifier
from afterturn.distil.builtin.expiry import end_of
from afterturn.distil.builtin.selection import Selector, Statement
from afterturn.distil.builtin.standing import is_standing
from afterturn.distil.builtin.topics import ASSISTANT, NOTES, Layout
from afterturn.distil.contract import Candidate, Sentence, Turn, WorkCounts
from afterturn.transcripts.sentences import SENTENCE_CHARS, split_sentences

_COMMITMENT_ABOVE = 0.6
# After a longer reply, "That was wrong" is more likely about the reply.
_ACKNOWLEDGEMENT_WORDS = 15
_FOREIGN_LETTERS = 8
_NUMBER = re.compile(r"\b\d++(?:[.,:]\d{1,9}){0,3}\b")
_BARE_SLIP = re.compile(r"\bmeant? \d[\d.,:]{0,20}$", re.IGNORECASE)
_READ_AT_EACH_END, _LEAST_CHARS_IN_THE_MIDDLE = 20, 20


@dataclass(slots=True)
class _Exchange:
    """The user's last message, and the assistant's words since."""

    message: Turn | None = None
    answered: str = ""
    """What the assistant had said before the message."""
    proposed: list[Candidate] = field(default_factory=list)
    reply: str = ""

    def open_fact(self) -> Candidate | None:
        """The fact that the user's next words may add to or mend, unless the assistant has moved on."""
        moved_on = "?" in self.reply or len(self.reply.split()) > _ACKNOWLEDGEMENT_WORDS
        fact = self.proposed[-1] if self.proposed and not moved_on else None
        return fact if fact and not fact.takes_back and len(fact.text) < SENTENCE_CHARS // 2 else None


class Reader:
    def __init__(self, classifier: Classifier, layout: Layout, counts: WorkCounts) -> None:
        self._classifier, self._layout, self._counts = classifier, layout, counts

    def read(self, turns: Sequence[Turn]) -> list[Candidate]:
        return [fact for _, session in groupby(turns, lambda turn: turn.session) for fact in self._session([*session])]

    def _session(self, turns: Sequence[Turn]) -> list[Candidate]:
        facts: list[Candidate] = []
        last = _Exchange()
        for turn in (replace(turn, sentences=_worth_reading(turn.sentences)) for turn in turns):
            if not turn.by_user:
                facts += self._commitments(turn)
                last.reply = turn.text
                continue
            selection = Selector(self._classifier, turn.time.date()).select(turn.sentences, last.reply)
            proposed = [self._candidate(statement, turn) for statement in selection.statements]
            if (remark := selection.about_last_message) and remark.verdict.kind in WITHDRAWALS:
                proposed = self._withdrawals(remark, last)
            elif remark and (fact := last.open_fact()):
                proposed = [replace(fact, text=_continued(fact.text, remark), cites=fact.cites + remark.cites)]
                facts.remove(fact)
            facts += proposed
            self._counts.items_in_other_languages += self._is_foreign(turn)
            last = _Exchange(turn, last.reply, proposed)
        return facts

    def _candidate(self, statement: Statement, turn: Turn) -> Candidate:
        verdict = statement.verdict
        foreign = verdict.kind == "foreign"
        return Candidate(
            statement.text,
            statement.cites,
            *self._layout.place(statement.text, NOTES if foreign else verdict.topic),
            expire_time=end_of(statement.quote, turn.time) if verdict.temporary and not foreign else None,
            standing=is_standing(verdict),
            takes_back=statement.takes_back,
        )

    def _withdrawals(self, remark: Statement, last: _Exchange) -> list[Candidate]:
        """For a bare "Forget that": the facts of the last message, word for word, so that merging finds them."""
        if not (message := last.message):
            return []
        sentences = message.sentences or [Sentence(0, each, each) for each in split_sentences(message.text)]
        only_acknowledged = len(last.reply.split()) <= _ACKNOWLEDGEMENT_WORDS and "?" not in message.text
        if remark.verdict.kind == "denies" and not only_acknowledged:
            return []
        proposed = last.proposed
        if not message.sentences:
            again = Selector(self._classifier, message.time.date()).select(sentences, last.answered)
            proposed = [self._candidate(statement, message) for statement in again.statements]
        return [replace(fact, cites=remark.cites, takes_back=True) for fact in proposed if not fact.takes_back]

    def _commitments(self, turn: Turn) -> list[Candidate]:
        judged = ((each, self._classifier.assistants_sentence(each.quote)) for each in turn.sentences)
        return [
            Candidate(each.text, (each.number,), *self._layout.place(each.text, ASSISTANT), standing=False)
            for each, verdict in judged
            if verdict.kind == "commitment" and verdict.certainty > _COMMITMENT_ABOVE
        ]

    def _is_foreign(self, turn: Turn) -> bool:
        """Whether most of the message is. A lone name or code may look foreign too."""
        judged = ((each.quote, self._classifier.sentence(each.quote)) for each in turn.sentences)
        foreign = "".join(quote for quote, verdict in judged if verdict.kind == "foreign" and verdict.certainty > 0.7)
        enough = len(foreign.encode()) >= _FOREIGN_LETTERS and (" " in foreign or not foreign.isascii())
        return enough and 2 * len(foreign) > sum(len(each.quote) for each in turn.sentences)


def _continued(fact: str, remark: Statement) -> str:
    if remark.verdict.kind == "leans":
        return f"{fact} {remark.text}" if fact.endswith((".", "!")) else f"{fact}, {remark.text}"
    wrong, right = _NUMBER.findall(fact), _NUMBER.findall(remark.text)
    if len(wrong) == len(right) == 1 and _BARE_SLIP.search(remark.text):
        return _NUMBER.sub(right[0], fact)
    return f"{fact} ({remark.text})"


def _worth_reading(sentences: Sequence[Sentence]) -> tuple[Sentence, ...]:
    """Each costs a run of the model however short it is, so a long message's scraps are passed over."""
    middle = range(_READ_AT_EACH_END, len(sentences) - _READ_AT_EACH_END)
    return tuple(
        each for at, each in enumerate(sentences) if at not in middle or len(each.quote) >= _LEAST_CHARS_IN_THE_MIDDLE
    )
