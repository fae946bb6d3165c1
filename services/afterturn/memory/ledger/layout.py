"""A store's layout: the paths that enough actors share for none of them to be private."""

import asyncio

from afterturn.access.stores import Store
from afterturn.db.database import Database
from afterturn.memory.queries import entries

_MIN_ACTORS = 3
_MAX_PATHS = 50
_MAX_RUNS = 1000


class Layouts:
    """Finding one reads the whole store, so it is done once for a run and not for each of its actors."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._by_run: dict[str, list[str]] = {}
        self._finding = asyncio.Lock()

    async def shared_paths(self, store: Store, run: str) -> list[str]:
        if run not in self._by_run:
            async with self._finding:
                if run not in self._by_run:
                    paths = await entries.shared_paths(self._db, store, min_actors=_MIN_ACTORS, limit=_MAX_PATHS)
                    if len(self._by_run) == _MAX_RUNS:
                        del self._by_run[next(iter(self._by_run))]
                    self._by_run[run] = paths
        return self._by_run[run]
