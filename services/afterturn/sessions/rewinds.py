"""Finds the items that a rewind took back. The rewind may stand any distance behind them."""

import asyncio
from dataclasses import dataclass, field

from cachetools import LRUCache

from afterturn.db.database import Database, Row
from afterturn.sessions.queries import feed as queries
from afterturn.transcripts.frameworks import adk

_SESSIONS_REMEMBERED = 10_000


@dataclass(frozen=True, slots=True)
class _Search:
    through_seq: int = 0
    first_seqs: dict[int, int] = field(default_factory=dict)
    """From the seq of each rewind to that of the first item which it takes back."""


class Rewinds:
    """Remembers how far each session has been searched, so that reading it page by page searches it once."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._searches: LRUCache[int, _Search] = LRUCache(_SESSIONS_REMEMBERED)
        db.on_new_server(self._searches.clear)

    async def withdrawn(self, session: Row) -> list[range]:
        """Ranges of seqs, oldest first, each ending with its rewind."""
        uid, earlier = session["uid"], self._searches.get(session["uid"], _Search())
        first_seqs = earlier.first_seqs
        if session["last_seq"] > earlier.through_seq:
            if await queries.any_item_matches(self._db, uid, earlier.through_seq, adk.MAY_BE_REWIND):
                first_seqs = await self._read_rewinds(uid)
            self._searches[uid] = _Search(session["last_seq"], first_seqs)
        ranges: list[range] = []
        # A rewind no longer counts once it has been popped, or taken back by a later one.
        for seq in reversed(await queries.existing_seqs(self._db, uid, list(first_seqs)) if first_seqs else []):
            if not ranges or seq < ranges[-1].start:
                ranges.append(range(first_seqs[seq], seq + 1))
        return ranges[::-1]

    async def _read_rewinds(self, uid: int) -> dict[int, int]:
        starts: dict[str, int] = {}
        first_seqs: dict[int, int] = {}
        async for rows in queries.texts_after(self._db, uid, 0):
            for seq, invocation in await asyncio.to_thread(_invocations, rows):
                if invocation.rewinds_before in starts:
                    first_seqs[seq] = starts[invocation.rewinds_before]
                if invocation.id:
                    starts.setdefault(invocation.id, seq)
        return first_seqs


def _invocations(rows: list[Row]) -> list[tuple[int, adk.Invocation]]:
    return [(row["seq"], adk.read_invocation(row["data"])) for row in rows]
