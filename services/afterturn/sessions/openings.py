"""How sessions began. It is read when asked for, so that an append does no work for it."""

import asyncio

from afterturn.db.database import Queryable, Row
from afterturn.sessions.queries.openings import first_items
from afterturn.transcripts import Kind, read_item

_CHARACTERS = 200
_BYTES_AT_ONCE = 8 << 20
# Items and bytes of each session. The user has nearly always spoken within the first look.
_LOOKS = ((3, 64 << 10), (50, 1 << 20))


async def read(db: Queryable, session_uids: list[int]) -> list[str]:
    words: dict[int, dict[Kind, str]] = {uid: {} for uid in session_uids}
    for count, max_bytes in _LOOKS:
        wanted, step = [uid for uid in session_uids if Kind.USER not in words[uid]], _BYTES_AT_ONCE // max_bytes
        for start in range(0, len(wanted), step):
            rows = await first_items(db, wanted[start : start + step], count, max_bytes)
            words |= await asyncio.to_thread(_first_words_by_uid, rows)
    return [_one_line(first.get(Kind.USER) or first.get(Kind.ASSISTANT, "")) for first in words.values()]


def _first_words_by_uid(rows: list[Row]) -> dict[int, dict[Kind, str]]:
    return {row["uid"]: _first_words(row["texts"]) for row in rows}


def _first_words(items: list[str]) -> dict[Kind, str]:
    """Each speaker's, up to the user's."""
    first: dict[Kind, str] = {}
    for item in items:
        for message in read_item(item) or ():
            first.setdefault(message.kind, message.text)
        if Kind.USER in first:
            break
    return first


def _one_line(text: str) -> str:
    line = " ".join(text.split(maxsplit=_CHARACTERS))
    return line if len(line) <= _CHARACTERS else f"{line[: _CHARACTERS - 1]}…"
