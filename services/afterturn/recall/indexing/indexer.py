"""The three steps of indexing, each of which wakes the next."""

import asyncio

from afterturn.db.database import Row
from afterturn.distil.voice import own_spans
from afterturn.recall.indexing.copier import Copier
from afterturn.recall.indexing.duty import Duty
from afterturn.recall.indexing.vectors import VectorMaker
from afterturn.recall.indexing.watcher import Watcher
from afterturn.search.encoder import Encoder
from afterturn.server.runtime import Runtime

_BACKLOG_SECONDS = 10


class Indexer:
    def __init__(self, runtime: Runtime, encoder: Encoder) -> None:
        self._runtime = runtime
        self._vectors = VectorMaker(runtime.db, encoder)
        self._embedding = Duty(self._vectors.do_round)
        self._copier = Copier(runtime.db, runtime.router, self._embedding.wake)
        self._copying = Duty(self._copier.do_round)
        self._watcher = Watcher(runtime.db, runtime.router, self._copying.wake)
        self._watching = Duty(self._watcher.do_round)

    @property
    def embedder(self) -> int:
        """The key of the vectors that this process can compare with its queries."""
        return self._vectors.key

    def start(self) -> None:
        for duty in (self._watching, self._copying, self._embedding):
            self._runtime.spawn(duty.run())
        self._runtime.spawn(self._load_voice_models())
        self._runtime.repeat(self._vectors.measure_backlog, seconds=_BACKLOG_SECONDS)

    def hurry(self) -> None:
        """Looks for changes now, since someone is waiting for them."""
        self._watching.wake()

    async def take_out_removed(self, session: Row) -> None:
        await self._copier.step(session, only_removals=True)
        self._copying.wake()

    async def _load_voice_models(self) -> None:
        """The first message should not wait the seconds that this takes. Only a searchable store needs it."""
        await self._watcher.found_a_store.wait()
        await asyncio.to_thread(own_spans, "This is a first message. It reads: load both models.")
