"""Fills a context's room with facts and passages, each sentence at most once."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from afterturn.recall.context.lines import DAY_HEADING_BYTES, FRAME_BYTES, STANDING_HEADING, Line, as_piece, date_of
from afterturn.recall.context.overlap import date_as_said, rest_of_sentence
from afterturn.recall.context.visibility import Verdicts
from afterturn.recall.transcript import Mask, Sentence, SentenceKey, Transcript
from afterturn.v1.fact_recall_pb2 import Provenance, RecalledFact

_PASTED = "Pasted by the user"
_SHORTEST_CUT_BYTES = 24
_SHORT_ANSWER_BYTES = 100
# These say nothing unless they answer a question. Any other short line may be a name or a choice, and is kept.
_FILLERS = {"ok", "okay", "noted", "understood", "got it", "great", "thanks", "thank you", "thx", "you're welcome"}


class Packer:
    """What is added first gets the room. What no longer fits is passed over."""

    def __init__(
        self, room: int, actor_id: str, transcript: Transcript, verdicts: Verdicts, facts: Sequence[RecalledFact]
    ) -> None:
        self.lines: list[Line] = []
        self.room = room - FRAME_BYTES
        self._standing_room = room // 4 - len(STANDING_HEADING)
        self._actor_id = actor_id
        self._transcript = transcript
        self._verdicts = verdicts
        # Those that have a heading so far. None is the heading of the standing facts.
        self._days: set[int | None] = set()
        # Sentences, and the texts of facts.
        self._shown: set[SentenceKey] = set()
        # The text of the shown facts that each sentence gave.
        self._shown_as: dict[SentenceKey, str] = {}
        self._facts_of: dict[SentenceKey, list[RecalledFact]] = {}
        for fact in facts:
            for key in self._source_keys(fact):
                self._facts_of.setdefault(key, []).append(fact)

    def add_fact(self, fact: RecalledFact, *, standing: bool = False) -> None:
        if (text := fact.text) in self._shown:
            return
        stated, keys = fact.stated_time.ToMicroseconds(), self._source_keys(fact)
        label = "Fact from the assistant" if fact.from_assistant else "Fact"
        if fact.actor_id != self._actor_id:
            label = f"Fact shared by {as_piece(fact.actor_id)}"
        line = Line((stated,), f"{label}, {date_of(stated)}" if standing else label, as_piece(text), fact, standing)
        if found := self._transcript.find(keys - self._verdicts.forgotten, stated):
            sentence = self._transcript.passages[found[0]].sentences[found[1]]
            line = self._placed(line, *found)
            if sentence.pasted:
                # An earlier release, or a language model, took it for the user's own.
                if standing:
                    return
                line = line._replace(label=_PASTED)
            elif words := date_as_said(sentence.text, line.text, date_of(stated)):
                line = line._replace(text=f'{line.text} (said "{as_piece(words)}")')
        if self._add(line):
            self._shown.add(text)
            if line.rows:
                asked = self._transcript.passages[line.rows[0]].sentences
                self._shown.update(each.key for each in asked if each.text.endswith("?") and each.text in text)
            self._shown_as.update((key, f"{self._shown_as.get(key, '')} {line.text}") for key in keys)

    def add_passage(self, row: int, showable: Mask) -> None:
        """With the few words that complete it, such as an answer or "sorry, I meant 17", if they are `showable`."""
        columns = self._transcript.columns
        if columns["bytes"][row] > self.room and not self._verdicts.gave_fact[row] and self._has_a_match:
            return
        rows = [row, *(other for other in self._completions(row) if showable[other])]
        # Facts go first, since one made from an answer holds its question.
        for sentence in (sentence for each in rows for sentence in self._transcript.passages[each].sentences):
            for fact in self._facts_of.pop(sentence.key, ()):
                self.add_fact(fact)
        for each in rows:
            self._add_sentences(each)

    @property
    def _has_a_match(self) -> bool:
        """Whether any line but the standing facts has been added."""
        return bool(self._days - {None})

    def _completions(self, row: int) -> Iterator[int]:
        columns = self._transcript.columns
        asks, brief, from_user = columns["asks"], columns["brief"], columns["from_user"]
        previous, following = int(columns["previous"][row]), int(columns["next"][row])
        if brief[row] and asks[previous]:
            yield previous
        if asks[row]:
            # "It ships to Leeds. Is that right?" misleads without the user's "No, I have moved."
            if brief[following] or (from_user[following] and columns["bytes"][following] <= _SHORT_ANSWER_BYTES):
                yield following
            return
        if brief[following] and not from_user[following]:
            following = int(columns["next"][following])  # Past a mere "Noted."
        if brief[following] and from_user[following]:
            yield following

    def _add_sentences(self, row: int) -> None:
        """A sentence that gave a fact is shown as that fact. One whose fact has ended is marked."""
        passage, said = self._transcript.passages[row], int(self._transcript.columns["said"][row])
        answers = self._transcript.columns["asks"][self._transcript.columns["previous"][row]]
        remaining = [
            (self._label(sentence, said, from_user=passage.message.from_user), place, self._unsaid(sentence), sentence)
            for place, sentence in enumerate(passage.sentences)
        ]
        for label, group in groupby(remaining, key=lambda each: each[2] and each[0]):
            if not label:
                continue
            _, places, texts, sentences = zip(*group, strict=True)
            line = Line((said,), label, as_piece(" ".join(dict.fromkeys(texts))), passage)
            if not answers and line.text.lower().rstrip(".!") in _FILLERS:
                continue
            if self._add(self._placed(line, row, places[0])):
                self._shown.update(sentence.key for sentence in sentences)
                for past in filter(None, (self._past_fact(sentence, said) for sentence in sentences)):
                    if past.HasField("successor"):
                        self.add_fact(past.successor)

    def _placed(self, line: Line, row: int, place: int) -> Line:
        message, _, start, _ = self._transcript.passages[row]
        order = (*line.order, message.session_uid, message.seq, message.part, start + place)
        return line._replace(order=order, rows=(int(self._transcript.columns["previous"][row]), row))

    def _unsaid(self, sentence: Sentence) -> str:
        if sentence.key in self._shown or sentence.key in self._verdicts.forgotten:
            return ""
        if facts := self._shown_as.get(sentence.key):
            return rest_of_sentence(sentence.text, facts)
        return sentence.text

    def _label(self, sentence: Sentence, said: int, *, from_user: bool) -> str:
        speaker = _PASTED if sentence.pasted else "User" if from_user else "Assistant"
        if past := self._past_fact(sentence, said):
            return f"{speaker} (outdated since {date_of(past.end_time.ToMicroseconds())})"
        return speaker

    def _past_fact(self, sentence: Sentence, said: int) -> Provenance.PastFact | None:
        """The same words, said again after the fact had ended, are news."""
        past = self._verdicts.outdated.get(sentence.key)
        return past if past and said <= past.end_time.ToMicroseconds() else None

    def _source_keys(self, fact: RecalledFact) -> set[SentenceKey]:
        return self._transcript.keys(source.fingerprint for source in fact.sources)

    def _add(self, line: Line) -> bool:
        day = None if line.standing else line.day
        # With the blank line that may come before it.
        size = len(line.written().encode()) + 1
        room = self.room - (0 if day in self._days else DAY_HEADING_BYTES)
        if line.standing:
            if size > min(room, self._standing_room):
                return False
            self._standing_room -= size
        elif size > room:
            # The best match is cut short, rather than have nothing shown for the query.
            kept = len(line.text.encode()) - (size - room) - len("…".encode())
            if self._has_a_match or kept < _SHORTEST_CUT_BYTES:
                return False
            line, size = line._replace(text=line.text.encode()[:kept].decode(errors="ignore") + "…"), room
        self.room = room - size
        self._days.add(day)
        self.lines.append(line)
        return True
