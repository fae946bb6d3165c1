"""Follows messages through pops and clears, so that one which is appended again is still known to be old.

Frameworks compact a session by removing items and appending some of them again. Taken as new, those would bring back
what was erased from memory. A trim leaves a digest of each message. Appends do no extra work: what follows a trim is
compared with the digests when the feed reads it, or when it is removed or forked in its turn.
"""

import asyncio
import hashlib
from typing import NamedTuple

from afterturn.db.database import Database, Queryable, Row
from afterturn.rpc.paging import LAST_UID
from afterturn.sessions.queries import feed
from afterturn.sessions.queries import replays as queries
from afterturn.sessions.replay_matching import PROMPTLY, Appended, Removed, match
from afterturn.transcripts import Kind, read_item


class _Words(NamedTuple):
    """What the user or the assistant says in an item, however its JSON is spelt."""

    digest: int
    message_id: str
    from_user: bool


async def note_removal(connection: Queryable, session: Row, after_seq: int) -> None:
    """Call with the session locked, before its items after `after_seq` are deleted."""
    await compare(connection, session)
    async for rows in feed.texts_after(connection, session["uid"], after_seq):
        page = await asyncio.to_thread(_with_words, rows)
        await queries.add_removed(
            connection, session, [(row["seq"], words.digest, words.message_id) for row, words in page]
        )
    await queries.record_trim(connection, session, after_seq)


async def catch_up(db: Database, session: Row) -> None:
    """Makes the table of replays true up to the session's `last_seq`."""
    async with db.transaction() as connection:
        await queries.keep_session(connection, session)
        await compare(connection, session)


async def compare(connection: Queryable, session: Row) -> None:
    """`catch_up` inside a transaction that keeps the session from being deleted."""
    trim = await queries.uncompared_trim(connection, session)
    if trim is None:
        return
    appended, later_ones_exist = await _appended_promptly(connection, session, trim["after_seq"])
    by_old_hash: dict[int, int] = {}
    if trim["positional_seq"]:
        hashes = await queries.old_hashes(connection, session, [message.seq for message in appended])
        by_old_hash = {hashes[message.seq]: message.digest for message in appended if message.seq in hashes}
    digests = {*by_old_hash, *(message.digest for message in appended)}
    removed = [
        Removed(seq, by_old_hash.get(digest, digest), message_id, trim_seq == trim["after_seq"])
        for seq, digest, message_id, trim_seq in await queries.removed(connection, session, trim["after_seq"], digests)
    ]
    # Of a clear by 0.1.0 the time is not known.
    trim_time = trim["trim_time"] if trim["after_seq"] or not appended else appended[0].append_time
    matches = await asyncio.to_thread(match, removed, appended, trim_time)
    compared_seq = LAST_UID if matches.final or later_ones_exist else session["last_seq"]
    await queries.replace_replays(connection, session, trim, matches, compared_seq)


async def _appended_promptly(db: Queryable, session: Row, after_seq: int) -> tuple[list[Appended], bool]:
    """The messages that came with the first item after a trim or soon after it, and whether any item came later."""
    appended: list[Appended] = []
    deadline = None
    async for rows in feed.texts_after(db, session["uid"], after_seq):
        deadline = deadline or rows[0]["create_time"] + PROMPTLY
        prompt = [row for row in rows if row["create_time"] <= deadline]
        spoken = await asyncio.to_thread(_with_words, prompt)
        appended += [Appended(row["seq"], *words, row["create_time"]) for row, words in spoken]
        if len(prompt) < len(rows):
            return appended, True
    return appended, False


def _with_words(rows: list[Row]) -> list[tuple[Row, _Words]]:
    return [(row, words) for row in rows if (words := _words(row["data"]))]


def _words(data: str) -> _Words | None:
    spoken = [message for message in read_item(data) or [] if message.kind in (Kind.USER, Kind.ASSISTANT)]
    if not spoken:
        return None
    text = "\0".join(f"{message.kind}\0{message.text}" for message in spoken)
    digest = int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)
    return _Words(digest, spoken[0].id, any(message.kind is Kind.USER for message in spoken))
