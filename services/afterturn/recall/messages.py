"""A session's items as the messages that are searched."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from afterturn.distil.voice import VoiceReader
from afterturn.search.passages import MAX_PASSAGE_BYTES
from afterturn.transcripts import Kind, read_item
from afterturn.transcripts.fingerprints import message_fingerprint
from afterturn.transcripts.secrets import SecretFilter
from afterturn.v1.session_feed_pb2 import FeedItem, FeedSession

# Of a longer message, which is a pasted document, the beginning and the end are read.
_MESSAGE_CHARS = 100_000


class IndexedMessage(NamedTuple):
    """The fields are columns of `recall.messages`."""

    session_uid: int
    seq: int
    part: int
    position: int
    item_id: str
    create_time: datetime
    first_seen_time: datetime
    said_time: datetime
    from_user: bool
    fingerprint: bytes
    sentences: list[str]
    passage_starts: list[int]
    # The sentences that the user pasted or quoted.
    pasted: list[int]

    @property
    def role(self) -> str:
        return "user" if self.from_user else "assistant"

    def passages(self) -> list[range]:
        """The places of each passage's sentences."""
        return [range(start, end) for start, end in pairwise([*self.passage_starts, len(self.sentences)])]

    def text(self, places: range) -> str:
        return one_line(" ".join(self.sentences[places.start : places.stop]))


def one_line(text: str) -> str:
    return " ".join(text.split())


class SessionReader:
    """Reads one session in order, since a secret may be asked for in one message and repeated in another. It blocks."""

    def __init__(self) -> None:
        self._secrets = SecretFilter()
        self._voice = VoiceReader()

    def read(self, session: FeedSession, item: FeedItem) -> Iterator[IndexedMessage]:
        if item.withdrawn:
            return
        first_seen = item.first_seen_time.ToDatetime(UTC)
        for part, message in enumerate(read_item(item.data_json) or []):
            if message.kind not in (Kind.USER, Kind.ASSISTANT):
                continue
            text, from_user = _ends(message.text), message.kind is Kind.USER
            sentences = self._secrets.safe_sentences(text)
            # A user's message that was all secret still begins a turn.
            if sentences or from_user:
                yield IndexedMessage(
                    session_uid=session.uid,
                    seq=item.seq,
                    part=part,
                    position=item.position,
                    item_id=item.item_id,
                    create_time=item.create_time.ToDatetime(UTC),
                    first_seen_time=first_seen,
                    said_time=item.event_time.ToDatetime(UTC) if item.HasField("event_time") else first_seen,
                    from_user=from_user,
                    fingerprint=message_fingerprint(session, item, message),
                    sentences=sentences,
                    passage_starts=passage_starts(sentences),
                    pasted=self._pasted(text, sentences) if from_user else [],
                )

    def _pasted(self, text: str, sentences: Sequence[str]) -> list[int]:
        own = bytearray(len(text))
        for start, end in self._voice.own_spans(text):
            own[start:end] = b"\1" * (end - start)
        pasted, end = [], 0
        for place, sentence in enumerate(sentences):
            start = text.index(sentence, end)
            end = start + len(sentence)
            if own.find(1, start, end) < 0:
                pasted.append(place)
        return pasted


def passage_starts(sentences: Sequence[str]) -> list[int]:
    """A passage is as many whole sentences as one vector can speak for."""
    starts: list[int] = []
    room = 0
    for place, sentence in enumerate(sentences):
        size = len(one_line(sentence).encode())
        if size > room or not starts:
            starts.append(place)
            room = MAX_PASSAGE_BYTES
        room -= size + 1
    return starts


def _ends(text: str) -> str:
    half = _MESSAGE_CHARS // 2
    return text if len(text) <= _MESSAGE_CHARS else f"{text[:half]}\n{text[-half:]}"
