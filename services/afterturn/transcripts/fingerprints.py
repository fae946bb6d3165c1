"""Short digests by which memory recognises what it has read, or was told to forget, without keeping the words.

Stored fingerprints outlive releases, so what goes into one must never change.
"""

import hashlib
import re

from afterturn.transcripts.message import Message
from afterturn.v1.session_feed_pb2 import FeedItem, FeedSession

# An id such as "1" or "msg-12" starts again in every conversation.
_COUNTER = re.compile(r"\D{0,15}\d{0,5}")


def message_fingerprint(session: FeedSession, item: FeedItem, message: Message) -> bytes:
    """The same for a message and its replays, and another when the user says the same words anew."""
    message_id = item.first_message_id if item.HasField("first_message_id") else message.id
    if not _COUNTER.fullmatch(message_id):
        return _digest(message_id.encode(), message.text.encode())
    position = item.first_position if item.HasField("first_position") else item.position
    return _digest(f"{session.uid} {message_id or position}".encode(), message.text.encode())


def sentence_fingerprint(message_fingerprint: bytes, quote: str) -> bytes:
    return _digest(message_fingerprint, quote.encode())


def imported_fingerprint(session_name: str, item_id: str, quote: str) -> bytes:
    """Stands in for `sentence_fingerprint` in the sources of imported facts, whose messages memory never saw."""
    return _digest(session_name.encode(), item_id.encode(), quote.encode())


def _digest(*parts: bytes) -> bytes:
    return hashlib.blake2b(b"\0".join(parts), digest_size=16).digest()
