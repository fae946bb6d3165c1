"""Gathers as much of an actor's new conversation as one model call can read."""

from collections import deque
from dataclasses import dataclass, field, replace
from datetime import MAXYEAR, MINYEAR, UTC, datetime
from zoneinfo import ZoneInfo

from afterturn.distil.contract import Sentence, Turn
from afterturn.distil.drafts import ASSISTANT_ROLE
from afterturn.distil.speech import Quote, Speech, SpeechReader, ends
from afterturn.distil.wording import estimate_tokens
from afterturn.transcripts import Kind, Message, read_item
from afterturn.transcripts.dates import resolve_dates
from afterturn.transcripts.fingerprints import imported_fingerprint, message_fingerprint
from afterturn.transcripts.secrets import SecretFilter
from afterturn.v1.memory_ledger_pb2 import LedgerSource, ReadActorResponse, RecogniseMessagesResponse
from afterturn.v1.session_feed_pb2 import FeedItem, FeedSession, ReadItemsResponse

_MAX_ITEMS = 5000
_CONTEXT_TURNS = 3
_CONTEXT_CHARS = 600
_QUOTED_CHARS = 240
_LINE_TOKENS = 6
# The facts of a window must fit into the merging call, beside the stored ones.
_TOKENS_PER_FACT = 50


@dataclass(slots=True)
class Excerpt:
    """What one call to a distiller reads."""

    turns: list[Turn] = field(default_factory=list)
    sources: dict[int, LedgerSource] = field(default_factory=dict)
    """By sentence number."""
    tokens: int = 0


class Window:
    """Takes whole items until it is full. It has one excerpt, unless a single item needs more."""

    def __init__(
        self, actor: ReadActorResponse, token_budget: int, *, time_zone: str = "", remember_assistant: bool = False
    ) -> None:
        self.excerpts: list[Excerpt] = []
        self.read_seqs: dict[int, int] = {}
        self.seen_messages: list[bytes] = []
        self.erased_messages: list[bytes] = []
        self.items_read = 0
        self.items_unreadable = 0
        self.full = False
        self._budget = token_budget
        self._time_zone = time_zone
        self._citable = {Kind.USER, Kind.ASSISTANT} if remember_assistant else {Kind.USER}
        self._erase_time = actor.erase_time.ToNanoseconds() if actor.HasField("erase_time") else None
        self._seen: set[bytes] = set()
        self._erased: set[bytes] = set()
        self._parsed: dict[tuple[int, int], list[Message] | None] = {}
        self._forgotten = set(actor.forgotten_sources)
        self._taken: set[bytes] = set()
        self._secrets = SecretFilter()
        self._speech = SpeechReader(self._secrets, self._forgotten)
        self._session_uid = 0
        # Turns wait here, unparsed, and are shown only if the user then says something new.
        self._context: deque[tuple[Turn, bytes]] = deque(maxlen=_CONTEXT_TURNS)
        self._answers_erased = self._answers_forgotten = False

    def fingerprints(self, page: ReadItemsResponse) -> list[bytes]:
        """Those of a page's messages that can be sources. The window must `recognise` them before it takes it."""
        self._parsed = {
            (page.session.uid, item.seq): read_item(item.data_json) for item in (*page.context, *page.items)
        }
        return [
            message_fingerprint(page.session, item, message)
            for item in (*page.context, *page.items)
            for message in self._messages(page.session, item) or ()
            if message.kind in self._citable
        ]

    def recognise(self, known: RecogniseMessagesResponse) -> None:
        self._seen.update(known.seen)
        self._erased.update(known.erased)

    def add(self, page: ReadItemsResponse) -> int:
        """Takes the page's items, or the first few if that fills the window, and says how many."""
        if page.session.uid != self._session_uid:
            self._session_uid, self._answers_erased, self._answers_forgotten = page.session.uid, False, False
            self._speech = SpeechReader(self._secrets, self._forgotten)
            self._context.clear()
            for item in page.context:
                self._read(page.session, item, self._messages(page.session, item) or [], is_new=False)
        for taken, item in enumerate(page.items):
            messages = self._messages(page.session, item)
            if self.full or not self._has_room(page.session, item, messages or []):
                self.full = True
                return taken
            self._read(page.session, item, messages or [], is_new=True)
            self.read_seqs[page.session.uid] = item.seq
            self.items_read += 1
            self.items_unreadable += messages is None
        return len(page.items)

    def _messages(self, session: FeedSession, item: FeedItem) -> list[Message] | None:
        if item.withdrawn:
            return []
        key = (session.uid, item.seq)
        return self._parsed[key] if key in self._parsed else read_item(item.data_json)

    def _has_room(self, session: FeedSession, item: FeedItem, messages: list[Message]) -> bool:
        if self.items_read >= _MAX_ITEMS:
            return False
        unseen = [
            message.text
            for message in messages
            if message.kind in self._citable and message_fingerprint(session, item, message) not in self._seen
        ]
        if not self.excerpts or not unseen:
            return True
        # Dates and sentence numbers make the text longer than it is now.
        needed = sum(estimate_tokens(text) * 3 // 2 + _LINE_TOKENS for text in unseen)
        needed += sum(estimate_tokens(turn.text[:_CONTEXT_CHARS]) + _LINE_TOKENS for turn, _ in self._context)
        excerpt = self.excerpts[-1]
        return excerpt.tokens + needed <= self._budget and len(excerpt.sources) < self._budget // _TOKENS_PER_FACT

    def _read(self, session: FeedSession, item: FeedItem, messages: list[Message], *, is_new: bool) -> None:
        stored = item.first_seen_time if item.HasField("first_seen_time") else item.create_time
        said = item.event_time if item.HasField("event_time") else stored
        before_erasure = self._erase_time is not None and (
            min(said.ToNanoseconds(), stored.ToNanoseconds()) <= self._erase_time
        )
        time = _in_zone(said.ToDatetime(UTC), session.time_zone or self._time_zone)
        for message in messages:
            turn = Turn(message.kind is Kind.USER, session.name, time, message.text)
            if not turn.by_user and (message.kind is not Kind.ASSISTANT or before_erasure or self._answers_erased):
                continue
            if message.kind not in self._citable:
                self._context.append((turn, b""))
                continue
            fingerprint = message_fingerprint(session, item, message)
            if before_erasure and fingerprint not in self._erased:
                self._erased.add(fingerprint)
                self.erased_messages.append(fingerprint)
            self._answers_erased = fingerprint in self._erased
            unseen = is_new and fingerprint not in self._seen
            if unseen:
                self._seen.add(fingerprint)
                self.seen_messages.append(fingerprint)
            if self._answers_erased or fingerprint in self._taken:
                self._context.clear()
            elif unseen and not item.copied:
                role = "" if turn.by_user else ASSISTANT_ROLE
                origin = LedgerSource(session=session.name, item_id=item.item_id, event_time=said, role=role)
                self._take(turn, fingerprint, origin)
            else:
                self._context.append((turn, fingerprint))

    def _take(self, turn: Turn, fingerprint: bytes, origin: LedgerSource) -> None:
        context = [shown for earlier in self._context if (shown := self._as_context(*earlier))]
        self._context.clear()
        self._taken.add(fingerprint)
        speech = self._hear(turn, fingerprint)
        turn = replace(turn, quoted=_shortened(speech.quoted, _QUOTED_CHARS))
        sentences: list[Sentence] = []
        for quote in speech.own:
            if imported_fingerprint(origin.session, origin.item_id, quote.text) in self._forgotten:
                continue
            text = resolve_dates(" ".join(quote.text.split()), turn.time.date())
            lines = [text, *(each.text + each.quoted for each in context), "" if sentences else turn.quoted]
            tokens = sum(estimate_tokens(line) + _LINE_TOKENS for line in lines if line)
            if not self.excerpts or self.excerpts[-1].tokens + tokens > self._budget:
                turn = self._end_turn(turn, sentences)
                self.excerpts.append(Excerpt())
            excerpt = self.excerpts[-1]
            excerpt.turns += context
            excerpt.tokens += tokens
            context = []
            sentences.append(Sentence(len(excerpt.sources) + 1, quote.text, text))
            excerpt.sources[sentences[-1].number] = _source(quote, origin)
        self._end_turn(turn, sentences)

    def _end_turn(self, turn: Turn, sentences: list[Sentence]) -> Turn:
        """Returns the turn as it goes on in the next excerpt."""
        if not sentences:
            return turn
        text = " ".join(sentence.text for sentence in sentences)
        self.excerpts[-1].turns.append(replace(turn, text=text, sentences=tuple(sentences)))
        sentences.clear()
        return replace(turn, quoted="")

    def _as_context(self, turn: Turn, fingerprint: bytes) -> Turn | None:
        speech = self._hear(turn, fingerprint)
        text = _shortened([quote.text for quote in speech.own], _CONTEXT_CHARS)
        return replace(turn, text=text, quoted=_shortened(speech.quoted, _QUOTED_CHARS)) if text else None

    def _hear(self, turn: Turn, fingerprint: bytes) -> Speech:
        speech = self._speech.read(turn.text, fingerprint, by_user=turn.by_user)
        if turn.by_user:
            self._answers_forgotten = speech.has_forgotten
        # The reply to a forgotten sentence is likely to repeat it.
        return Speech() if self._answers_forgotten and not turn.by_user else speech


def _in_zone(time: datetime, zone: str) -> datetime:
    """A time at either end of the calendar may have no local day."""
    return time.astimezone(ZoneInfo(zone)) if zone and MINYEAR < time.year < MAXYEAR else time


def _shortened(sentences: list[str], limit: int) -> str:
    return ends(" ".join(" ".join(sentences).split()), limit, " … ")


def _source(quote: Quote, origin: LedgerSource) -> LedgerSource:
    source = LedgerSource(quote=quote.text, fingerprint=quote.fingerprint)
    source.MergeFrom(origin)
    return source
