"""One actor's messages in memory, cut into passages that can be scored."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from afterturn.recall.messages import IndexedMessage, one_line
from afterturn.search.index import PassageIndex, searchable
from afterturn.transcripts.fingerprints import imported_fingerprint, sentence_fingerprint

Mask = NDArray[np.bool_]
# Sentences with the same key say the same thing.
SentenceKey = str | tuple[str, str | datetime]

# "Yes" and "12" mean something else each time that they are said.
_SELF_CONTAINED_BYTES = 16
# A line takes this much room however little it says.
_LEAST_BYTES = 20
_BRIEF_BYTES = 30
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_COLUMNS = [
    ("session", np.int64),
    ("position", np.int64),
    ("said", np.int64),
    # When it was said or first stored, whichever came first.
    ("known", np.int64),
    # Equal for messages with the same speaker and words.
    ("wording", np.int64),
    # The first row of its session and of its message, and the rows before and after it, or else itself.
    ("opening", np.intp),
    ("message", np.intp),
    ("previous", np.intp),
    ("next", np.intp),
    # A turn is what the user says and then what the assistant answers. This is its first row.
    ("turn", np.intp),
    ("bytes", np.float32),
    ("from_user", np.bool_),
    # Whether its message is only a few words, and whether it ends with a question.
    ("brief", np.bool_),
    ("asks", np.bool_),
]


class Sentence(NamedTuple):
    text: str
    key: SentenceKey
    pasted: bool


class Passage(NamedTuple):
    message: IndexedMessage
    session: str
    # The place in the message of its first sentence.
    start: int
    sentences: list[Sentence]


@dataclass(slots=True)
class HeldSession:
    name: str
    last: IndexedMessage | None = None
    rows: list[int] = field(default_factory=list)
    # The messages that have no vectors yet, by their first row.
    awaited: dict[int, IndexedMessage] = field(default_factory=dict)


def microseconds(time: datetime) -> int:
    return (time - _EPOCH) // timedelta(microseconds=1)


class Transcript:
    """A row is a passage. A removed one keeps its number. One thread uses it at a time."""

    def __init__(self) -> None:
        self.index = PassageIndex()
        self.passages: list[Passage] = []
        self.columns: dict[str, NDArray[Any]] = {name: np.empty(0, dtype=kind) for name, kind in _COLUMNS}
        self.sessions: dict[int, HeldSession] = {}
        self._keys: dict[bytes, SentenceKey] = {}
        self._rows_by_key: defaultdict[SentenceKey, list[int]] = defaultdict(list)
        self._rows_by_message: defaultdict[bytes, list[int]] = defaultdict(list)

    @property
    def present(self) -> Mask:
        return self.index.keywords.present

    def add(self, messages: Sequence[tuple[str, IndexedMessage, bytes | None]]) -> None:
        """Each comes with its session's name and its vectors, and follows the last one held of that session."""
        first = len(self.passages)
        count = sum(len(message.passage_starts) or 1 for _, message, _ in messages)
        self.columns = {name: np.pad(column, (0, count)) for name, column in self.columns.items()}
        vectors = {}
        for name, message, made in messages:
            session = self.sessions.setdefault(message.session_uid, HeldSession(name))
            if message.sentences:
                session.awaited[len(self.passages)] = message
                if made is not None:
                    vectors[len(self.passages)] = made
            self._add_message(session, message)
        self.index.add(
            [
                searchable(" ".join(each.text for each in passage.sentences), f"{passage.message.said_time:%Y-%m-%d}")
                for passage in self.passages[first:]
            ]
        )
        self.put_vectors(vectors)

    def put_vectors(self, vectors: dict[int, bytes]) -> None:
        """By the first row of each message."""
        rows: list[int] = []
        for first in vectors:
            message = self.sessions[self.passages[first].message.session_uid].awaited.pop(first)
            rows += range(first, first + len(message.passage_starts))
        if rows:
            matrix = np.frombuffer(b"".join(vectors.values()), dtype="<f2").reshape(len(rows), -1)
            self.index.meaning.put(np.array(rows), matrix.astype(np.float32))

    def remove(self, session_uid: int) -> None:
        if session := self.sessions.pop(session_uid, None):
            self.index.remove(np.array(session.rows, dtype=np.intp))

    def keys(self, fingerprints: Iterable[bytes]) -> set[SentenceKey]:
        """Of the sentences with these fingerprints."""
        return {key for fingerprint in fingerprints if (key := self._keys.get(fingerprint))}

    def rows(self, fingerprints: Iterable[bytes]) -> list[int]:
        """That hold the sentences with these fingerprints, or say the same."""
        return [row for key in self.keys(fingerprints) for row in self._rows_by_key[key]]

    def find(self, keys: set[SentenceKey], said: int) -> tuple[int, int] | None:
        """The row that holds one of these sentences as said at that time, and its place among that row's."""
        for row in (row for key in keys for row in self._rows_by_key[key] if self.columns["said"][row] == said):
            return row, next(place for place, each in enumerate(self.passages[row].sentences) if each.key in keys)
        return None

    def holding(self, keys: Iterable[SentenceKey]) -> Mask:
        return self._mask(self._rows_by_key.get(key, ()) for key in keys)

    def of_messages(self, fingerprints: Iterable[bytes]) -> Mask:
        return self._mask(self._rows_by_message.get(fingerprint, ()) for fingerprint in fingerprints)

    def replies_to(self, rows: Mask) -> Mask:
        """What the assistant said in the turns in which the user said any of these."""
        turns, from_user = self.columns["turn"], self.columns["from_user"]
        answered = np.zeros(len(rows), dtype=bool)
        answered[turns[rows & from_user]] = True
        replies: Mask = answered[turns] & ~from_user
        return replies

    def _mask(self, groups: Iterable[Iterable[int]]) -> Mask:
        mask = np.zeros(len(self.passages), dtype=bool)
        mask[[row for rows in groups for row in rows]] = True
        return mask

    def _add_message(self, session: HeldSession, message: IndexedMessage) -> None:
        first, said = len(self.passages), microseconds(message.said_time)
        opens_turn = session.last is None or (message.from_user and not session.last.from_user)
        turn = first if opens_turn else self.columns["turn"][session.rows[-1]]
        known, wording = min(said, microseconds(message.first_seen_time)), hash((message.from_user, *message.sentences))
        sentences = self._sentences(session, message)
        for places in message.passages() or [range(0)]:
            row = len(self.passages)
            opening, previous = (session.rows[0], session.rows[-1]) if session.rows else (row, row)
            size = sum(len(message.sentences[place].encode()) for place in places)
            brief = size <= _BRIEF_BYTES and len(message.passage_starts) <= 1
            asks = bool(places) and message.sentences[places[-1]].endswith(("?", "？", "؟"))
            values = (
                *(message.session_uid, message.position, said, known, wording),
                *(opening, first, previous, row, turn, max(size, _LEAST_BYTES), message.from_user, brief, asks),
            )
            for column, value in zip(self.columns.values(), values, strict=True):
                column[row] = value
            self.columns["next"][previous] = row
            self.passages.append(Passage(message, session.name, places.start, sentences[places.start : places.stop]))
            for place in places:
                self._rows_by_key[sentences[place].key].append(row)
            self._rows_by_message[message.fingerprint].append(row)
            session.rows.append(row)
        session.last = message

    def _sentences(self, session: HeldSession, message: IndexedMessage) -> list[Sentence]:
        """A short one is known by the words that it goes with: others of its message, or those that it answers."""
        answered = session.last.sentences[-1:] if session.last else []
        setting = next(filter(_is_self_contained, [*message.sentences, *answered]), message.said_time)
        sentences, pasted = [], set(message.pasted)
        for place, quote in enumerate(message.sentences):
            text = quote if (line := one_line(quote)) == quote else line
            key: SentenceKey = text if _is_self_contained(text) else (text, setting)
            self._keys[sentence_fingerprint(message.fingerprint, quote)] = key
            if message.from_user:
                self._keys[imported_fingerprint(session.name, message.item_id, quote)] = key
            sentences.append(Sentence(text, key, place in pasted))
        return sentences


def _is_self_contained(sentence: str) -> bool:
    return len(sentence.encode()) >= _SELF_CONTAINED_BYTES
