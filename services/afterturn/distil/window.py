"""Gathers as much of an actor's new conversation as one model call can read."""

from collections import deque
from dataclasses import dataclass, field, replace
from datetime import UTC

from afterturn.distil.contract import Sentence, Turn
from afterturn.distil.wording import estimate_tokens
from afterturn.transcripts import Kind, Message, read_item
from afterturn.transcripts.dates import resolve_dates
from afterturn.transcripts.fingerprints import imported_fingerprint, message_fingerprint, sentence_fingerprint
from afterturn.transcripts.secrets import SecretFilter
from afterturn.v1.memory_ledger_pb2 import LedgerSource, ReadActorResponse, RecogniseMessagesResponse
from afterturn.v1.session_feed_pb2 import FeedItem, FeedSession, ReadItemsResponse

MESSAGE_CHARS = 100_000
"""Of a longer message, which is a pasted document, the beginning and the end are read."""

_MAX_ITEMS = 5000
_CONTEXT_TURNS = 3
_CONTEXT_CHARS = 600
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

    def __init__(self, actor: ReadActorResponse, token_budget: int) -> None:
        self.excerpts: list[Excerpt] = []
        self.read_seqs: dict[int, int] = {}
        self.seen_messages: list[bytes] = []
        self.erased_messages: list[bytes] = []
        self.items_read = 0
        self.items_unreadable = 0
        self.full = False
        self._budget = token_budget
        self._erase_time = actor.erase_time.ToNanoseconds() if actor.HasField("erase_time") else None
        self._seen: set[bytes] = set()
        self._erased: set[bytes] = set()
        self._parsed: dict[tuple[int, int], list[Message] | None] = {}
        self._forgotten = set(actor.forgotten_sources)
        self._taken: set[bytes] = set()
        self._secrets = SecretFilter()
        self._session_uid = 0
        # Turns wait here, unparsed, and are shown only if the user then says something new.
        self._context: deque[tuple[Turn, bytes]] = deque(maxlen=_CONTEXT_TURNS)
        self._answers_erased = False

    def fingerprints(self, page: ReadItemsResponse) -> list[bytes]:
        """Those of the user's messages in a page. The window must `recognise` them before it takes the page."""
        self._parsed = {
            (page.session.uid, item.seq): read_item(item.data_json) for item in (*page.context, *page.items)
        }
        return [
            message_fingerprint(page.session, item, message)
            for item in (*page.context, *page.items)
            for message in self._messages(page.session, item) or ()
            if message.kind is Kind.USER
        ]

    def recognise(self, known: RecogniseMessagesResponse) -> None:
        self._seen.update(known.seen)
        self._erased.update(known.erased)

    def add(self, page: ReadItemsResponse) -> int:
        """Takes the page's items, or the first few if that fills the window, and says how many."""
        if page.session.uid != self._session_uid:
            self._session_uid, self._answers_erased = page.session.uid, False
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
        key = (session.uid, item.seq)
        return self._parsed[key] if key in self._parsed else read_item(item.data_json)

    def _has_room(self, session: FeedSession, item: FeedItem, messages: list[Message]) -> bool:
        if self.items_read >= _MAX_ITEMS:
            return False
        unseen = [
            message.text
            for message in messages
            if message.kind is Kind.USER and message_fingerprint(session, item, message) not in self._seen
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
        for message in messages:
            turn = Turn(message.kind is Kind.USER, session.name, said.ToDatetime(UTC), message.text)
            if message.kind is Kind.ASSISTANT and not (before_erasure or self._answers_erased):
                self._context.append((turn, b""))
            if message.kind is not Kind.USER:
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
                self._take(turn, fingerprint, LedgerSource(session=session.name, item_id=item.item_id, event_time=said))
            else:
                self._context.append((turn, fingerprint))

    def _take(self, turn: Turn, fingerprint: bytes, origin: LedgerSource) -> None:
        context = [
            replace(earlier, text=_ends(" ".join(" ".join(quotes).split()), _CONTEXT_CHARS, " … "))
            for earlier, its_fingerprint in self._context
            if (quotes := self._quotes(earlier, its_fingerprint))
        ]
        self._context.clear()
        self._taken.add(fingerprint)
        sentences: list[Sentence] = []
        for quote in self._quotes(turn, fingerprint):
            if imported_fingerprint(origin.session, origin.item_id, quote) in self._forgotten:
                continue
            text = resolve_dates(" ".join(quote.split()), turn.time.date())
            tokens = sum(estimate_tokens(line) + _LINE_TOKENS for line in [text, *(each.text for each in context)])
            if not self.excerpts or self.excerpts[-1].tokens + tokens > self._budget:
                self._end_turn(turn, sentences)
                self.excerpts.append(Excerpt())
            excerpt = self.excerpts[-1]
            excerpt.turns += context
            excerpt.tokens += tokens
            context = []
            sentences.append(Sentence(len(excerpt.sources) + 1, quote, text))
            source = excerpt.sources[sentences[-1].number] = LedgerSource(quote=quote)
            source.MergeFrom(origin)
            source.fingerprint = sentence_fingerprint(fingerprint, quote)
        self._end_turn(turn, sentences)

    def _end_turn(self, turn: Turn, sentences: list[Sentence]) -> None:
        if sentences:
            text = " ".join(sentence.text for sentence in sentences)
            self.excerpts[-1].turns.append(replace(turn, text=text, sentences=tuple(sentences)))
            sentences.clear()

    def _quotes(self, turn: Turn, fingerprint: bytes) -> list[str]:
        quotes = self._secrets.safe_sentences(_ends(turn.text, MESSAGE_CHARS, "\n"))
        return [quote for quote in quotes if sentence_fingerprint(fingerprint, quote) not in self._forgotten]


def _ends(text: str, limit: int, gap: str) -> str:
    return text if len(text) <= limit else text[: limit // 2] + gap + text[-limit // 2 :]
