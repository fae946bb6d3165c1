"""Places in the feed. A cursor is a transaction id, and means nothing to any other database server."""

from typing import NamedTuple, Self

from afterturn.db.database import Queryable
from afterturn.sessions.queries import feed


class Horizon(NamedTuple):
    server: str
    oldest_open: int

    @classmethod
    async def now(cls, db: Queryable) -> Self:
        return cls(*await feed.horizon(db))

    @property
    def cursor(self) -> str:
        return f"{self.server}:{self.oldest_open}"

    def first_xid(self, cursor: str) -> int:
        """The transaction id to list from: 0 for an empty or foreign cursor."""
        server, _, xid = cursor.partition(":")
        return int(xid) if server == self.server and int(xid) <= self.oldest_open else 0
