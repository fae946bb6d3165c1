"""The newest page of each busy session, ready to send. Postgres confirms on every read that it is current."""

from dataclasses import dataclass
from datetime import datetime
from functools import partial

from cachetools import TTLCache

from afterturn.db.batching import Batcher
from afterturn.db.database import Database, Row
from afterturn.limits import MIB
from afterturn.sessions import item_forms as forms
from afterturn.sessions.queries import items as queries
from afterturn.sessions.queries.items import SessionKey
from afterturn.v1 import sessions_pb2 as pb

_CACHE_BYTES = 32 * MIB
_TAIL_BYTES = MIB // 2
_PIECE_OVERHEAD_BYTES = 100
_SECONDS = 600


@dataclass(slots=True)
class ItemPage:
    uid: int
    actor_id: str
    # The session's revision and last activity when the page was read.
    version: tuple[int, datetime]
    form: "pb.ItemFormat.V"
    size: int
    seqs: list[int]
    # Each item as `item_forms.render` writes it.
    pieces: list[bytes]
    more: bool

    def weight(self) -> int:
        return sum(map(len, self.pieces)) + _PIECE_OVERHEAD_BYTES * (len(self.pieces) + 5)


class Tails:
    def __init__(self, db: Database) -> None:
        self._pages: TTLCache[SessionKey, ItemPage] = TTLCache(_CACHE_BYTES, _SECONDS, getsizeof=ItemPage.weight)
        # `extend` trusts revisions, which a promoted replica gives out again.
        db.on_new_server(self._pages.clear)
        self._versions: Batcher[SessionKey, Row] = Batcher(partial(queries.versions, db))

    async def get(self, key: SessionKey, form: "pb.ItemFormat.V", size: int) -> ItemPage | None:
        page = self._pages.get(key)
        if page is None or (page.form, page.size) != (form, size):
            return None
        now = await self._versions.submit(key)
        return (
            page
            if now and (now["uid"], now["revision"], now["last_activity_time"]) == (page.uid, *page.version)
            else None
        )

    def put(self, key: SessionKey, page: ItemPage) -> None:
        if page.weight() <= _TAIL_BYTES:
            self._pages[key] = page
        else:
            self._pages.pop(key, None)

    def extend(self, key: SessionKey, receipt: Row, items: list[forms.StoredItem]) -> None:
        """Adds an append's items, if nothing else has changed the session since its page was read."""
        old = self._pages.get(key)
        if old and items and (old.uid, old.version[0] + 1) == (receipt["uid"], receipt["revision"]):
            newest = items[: -old.size - 1 : -1]
            seqs = ([item[0] for item in newest] + old.seqs)[: old.size]
            pieces = ([forms.render(old.uid, item, old.form) for item in newest] + old.pieces)[: old.size]
            more = old.more or len(items) + len(old.seqs) > old.size
            version = (receipt["revision"], receipt["create_time"])
            self.put(key, ItemPage(old.uid, old.actor_id, version, old.form, old.size, seqs, pieces, more))
