"""Keeps the count of actors at each path, from which a run learns the store's layout without reading the store."""

from cachetools import LRUCache

from afterturn.access.recent import Recent
from afterturn.access.stores import Store
from afterturn.db.database import Database
from afterturn.memory.queries import layout

_RUNS_REMEMBERED = 1000


class Layouts:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._counted_for: LRUCache[str, bool] = LRUCache(_RUNS_REMEMBERED)
        self._recent: Recent[tuple[Store, str], list[str]] = Recent()
        db.on_new_server(self._recent.clear)

    async def count_all(self) -> None:
        for store_uid in await layout.stores_to_count(self._db):
            await layout.count_paths(self._db, store_uid)

    async def of(self, store: Store, run: str) -> list[str]:
        """A run sees every entry written before it. Its later actors leave the counting to `count_all`."""
        if run not in self._counted_for:
            await layout.count_paths(self._db, store.uid)
            self._counted_for[run] = True
        recent = self._recent.current()
        if (store, run) not in recent:
            recent[store, run] = await layout.shared_paths(self._db, store.uid)
        return recent[store, run]
