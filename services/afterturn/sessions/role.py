"""The role `sessions`: SessionStore, the feed behind pipelines and Recall, and Principals."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from afterturn.access.handlers import PrincipalHandlers
from afterturn.access.queries import delete_expired_actor_tokens
from afterturn.access.stores import StoreCatalog
from afterturn.rpc import names
from afterturn.server.runtime import Runtime
from afterturn.sessions import retention
from afterturn.sessions.handlers.batch_appends import BatchAppendHandlers
from afterturn.sessions.handlers.batch_reads import BatchReadHandlers
from afterturn.sessions.handlers.feed import FeedHandlers
from afterturn.sessions.handlers.items import ItemHandlers
from afterturn.sessions.handlers.search_feed import SearchFeedHandlers
from afterturn.sessions.handlers.sessions import SessionHandlers
from afterturn.sessions.handlers.stores import StoreHandlers
from afterturn.sessions.write_locks import WriteLocks
from afterturn.v1 import access_pb2, session_feed_pb2, sessions_pb2


@asynccontextmanager
async def serve(runtime: Runtime) -> AsyncIterator[None]:
    await runtime.migrate("sessions")
    db, router = runtime.db, runtime.router
    stores = StoreCatalog(db, runtime.access_db, "sessions", names.SESSION_STORES)
    locks = WriteLocks(runtime.settings.database_pool_size)
    sessions = SessionHandlers(db, stores, locks)
    router.add(
        sessions_pb2.DESCRIPTOR.services_by_name["SessionStore"],
        StoreHandlers(db, stores),
        sessions,
        ItemHandlers(db, stores, locks),
        BatchReadHandlers(db, stores),
        BatchAppendHandlers(router, stores),
    )
    router.add(
        session_feed_pb2.DESCRIPTOR.services_by_name["SessionFeed"],
        FeedHandlers(db, stores),
        SearchFeedHandlers(db, stores),
        sessions,
    )
    router.add(access_pb2.DESCRIPTOR.services_by_name["Principals"], PrincipalHandlers(runtime.access_db))
    runtime.repeat(partial(retention.sweep, db, retention.RetentionSettings.load()), seconds=60)
    runtime.repeat(partial(delete_expired_actor_tokens, runtime.access_db), seconds=60)
    yield
