"""SQL that reads what is new in several sessions, for several callers at once."""

from collections import defaultdict
from itertools import count
from typing import NamedTuple

from afterturn.db.database import Queryable, Row

# Of each call, shared out among its sessions. They keep a statement short, since all its callers wait for all of it.
_MAX_ITEMS, _MAX_BYTES = 800, 256 * 1024
_LEAST_SHARES = 4


class Wanted(NamedTuple):
    store_uid: int
    session_id: str
    # The item to begin at.
    start_uid: int
    start_seq: int


async def read(db: Queryable, calls: list[list[Wanted]]) -> dict[int, list[list[Row]]]:
    """By the call's position, the rows of `sessions.read_batch` for each of its sessions."""
    columns = zip(*(wanted for call in calls for wanted in call), strict=True)
    shares = [max(len(call), _LEAST_SHARES) for call in calls for _ in call]
    found = defaultdict(list)
    statement = "SELECT * FROM sessions.read_batch($1, $2, $3, $4, $5, $6, $7)"
    for row in await db.fetch(statement, *columns, shares, _MAX_ITEMS, _MAX_BYTES):
        found[row["index"]].append(row)
    indexes = count()
    return {position: [found[next(indexes)] for _ in call] for position, call in enumerate(calls)}
