"""The `memory` role."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from afterturn.access.stores import StoreCatalog
from afterturn.memory.expiry import expire_all
from afterturn.memory.handlers.actors import ActorHandlers
from afterturn.memory.handlers.entries import EntryHandlers
from afterturn.memory.handlers.facts import FactHandlers
from afterturn.memory.handlers.history import HistoryHandlers
from afterturn.memory.handlers.ledger import LedgerHandlers
from afterturn.memory.handlers.recall import RecallHandlers
from afterturn.memory.handlers.search import SearchHandlers
from afterturn.memory.handlers.stores import StoreHandlers
from afterturn.memory.ledger.layout import Layouts
from afterturn.memory.retention import RetentionSettings, remove_old_changes
from afterturn.memory.search.engine import open_search
from afterturn.rpc.names import MEMORY_STORES
from afterturn.server.runtime import Runtime
from afterturn.v1 import fact_recall_pb2, memory_ledger_pb2, memory_pb2


@asynccontextmanager
async def serve(runtime: Runtime) -> AsyncIterator[None]:
    retention_days = RetentionSettings.load().history_retention_days
    await runtime.migrate("memory")
    db = runtime.db
    stores = StoreCatalog(db, runtime.access_db, "memory", MEMORY_STORES)
    async with open_search(runtime) as search:
        actors = ActorHandlers(db, stores, search)
        runtime.router.add(
            memory_pb2.DESCRIPTOR.services_by_name["MemoryStore"],
            StoreHandlers(stores, search),
            EntryHandlers(db, stores),
            FactHandlers(db, stores),
            SearchHandlers(db, stores, search),
            HistoryHandlers(db, stores),
            actors,
        )
        layouts = Layouts(db)
        ledger = LedgerHandlers(db, stores, search, layouts)
        runtime.router.add(memory_ledger_pb2.DESCRIPTOR.services_by_name["MemoryLedger"], ledger, actors)
        runtime.router.add(fact_recall_pb2.DESCRIPTOR.services_by_name["FactRecall"], RecallHandlers(stores, search))
        runtime.repeat(layouts.count_all, seconds=5)
        runtime.repeat(partial(expire_all, db), seconds=5)
        if retention_days:
            runtime.repeat(lambda: remove_old_changes(db, retention_days), seconds=600)
        yield
