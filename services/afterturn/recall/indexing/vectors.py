"""Embeds the messages that have no vectors, or another embedder's."""

import hashlib
import time
from datetime import timedelta
from itertools import accumulate, pairwise

import numpy as np
from prometheus_client import Gauge

from afterturn.db.database import Database
from afterturn.recall.queries import messages, sessions
from afterturn.search.encoder import Encoder

BACKLOG = Gauge("afterturn_recall_backlog", "Items that wait to be read, and messages that wait to be embedded")

_PASSAGES_A_ROUND = 64
_LEASE = timedelta(seconds=15)
_CHECK_IN_SECONDS = 5
_ALIVE = timedelta(minutes=10)


class VectorMaker:
    def __init__(self, db: Database, encoder: Encoder) -> None:
        self._db = db
        self._encoder = encoder
        self._count = 1
        # Of replicas with different embedders, only those with the one that started last make vectors.
        self._leads = False
        self._next_check_in = 0.0
        # Stands for the embedder in the index. It is 0 until that has first answered.
        self.key = 0

    async def do_round(self) -> bool:
        if time.monotonic() >= self._next_check_in:
            await self.check_in()
        # A round that fails leaves the count at 1, so that a text which the embedder refuses holds up no other.
        count, self._count = self._count, 1
        claimed = await messages.claim_unembedded(self._db, self.key, count, _LEASE) if self._leads else []
        if not claimed:
            self._count = count
            return False
        passages = [list(map(each.text, each.passages())) for each in map(messages.as_message, claimed)]
        texts = [text for group in passages for text in group]
        vectors = (await self._encoder.passages(texts) if texts else np.empty(0)).astype("<f2")
        ends = accumulate(map(len, passages), initial=0)
        await messages.save_vectors(self._db, self.key, claimed, [vectors[a:b].tobytes() for a, b in pairwise(ends)])
        self._count = min(2 * count, 1 + _PASSAGES_A_ROUND * len(claimed) // max(len(texts), len(claimed)))
        return True

    async def check_in(self) -> None:
        name = await self._encoder.model_name()
        key = int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), signed=True)
        self._leads = await messages.use_embedder(self._db, key, name, starting=not self.key, alive=_ALIVE)
        self.key, self._next_check_in = key, time.monotonic() + _CHECK_IN_SECONDS

    async def measure_backlog(self) -> None:
        BACKLOG.set(await sessions.unread_items(self._db) + await messages.count_unembedded(self._db, self.key))
