"""Keyset paging with opaque tokens."""

import base64
import zlib
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any, Protocol, TypeVar

import msgspec
from google.protobuf.message import Message

from afterturn.errors import InvalidArgument
from afterturn.limits import PAGE_BYTES

Row = TypeVar("Row")
Element = TypeVar("Element", bound=Message)
Key = tuple[Any, ...]

# Keys to start from, before or after every real one.
LAST_UID = 2**63 - 1
FIRST_TIME = datetime(1, 1, 2, tzinfo=UTC)
LAST_TIME = datetime(9999, 12, 30, tzinfo=UTC)


class PagedRequest(Protocol):
    page_size: int
    page_token: str


def page_size(requested: int, *, default: int = 10, maximum: int = 100) -> int:
    if requested < 0:
        raise InvalidArgument("page_size must not be negative.")
    return min(requested or default, maximum)


class Page:
    """One page of a listing.

    `scope` names the parent, filter and order: a token from another scope is refused. `start` is the key that the
    first page comes after. Select `limit` rows beyond `after`, and hand them to `fill`.
    """

    __slots__ = ("_scope", "after", "next_token", "size")

    def __init__(self, request: PagedRequest, scope: object, start: Key, *, default: int = 10, maximum: int = 100):
        self._scope = zlib.crc32(repr(scope).encode())
        self.size = page_size(request.page_size, default=default, maximum=maximum)
        self.after = self._read(request.page_token, start) if request.page_token else start
        self.next_token = ""

    @property
    def limit(self) -> int:
        """One more than fits, to learn whether more remain."""
        return self.size + 1

    def fill(self, rows: Sequence[Row], convert: Callable[[Row], Element], key: Callable[[Row], Key]) -> list[Element]:
        """The elements that fit. Sets `next_token` if rows are left over."""
        elements: list[Element] = []
        room = PAGE_BYTES
        for row in rows[: self.size]:
            element = convert(row)
            room -= element.ByteSize()
            if room < 0 and elements:
                break
            elements.append(element)
        if len(elements) < len(rows):
            self.next_token = self.token(key(rows[len(elements) - 1]))
        return elements

    def token(self, key: Key) -> str:
        packed = msgspec.msgpack.encode(key)
        return base64.urlsafe_b64encode(zlib.crc32(packed, self._scope).to_bytes(4) + packed).decode().rstrip("=")

    def _read(self, token: str, start: Key) -> Key:
        try:
            packed = base64.urlsafe_b64decode(token + "==")[4:]
            key = tuple(msgspec.msgpack.decode(packed, type=list))
            if self.token(key) == token and list(map(type, key)) == list(map(type, start)) and all(map(_fits, key)):
                return key
        except (ValueError, RecursionError):
            pass
        raise InvalidArgument(
            "page_token is damaged, or belongs to another parent, filter or order. List again without it."
        )


def _fits(part: object) -> bool:
    """Whether Postgres can take it."""
    return abs(part) <= LAST_UID if isinstance(part, int) else "\0" not in str(part)
