"""SessionStore: sessions and their actors."""

import uuid
from functools import partial

from google.protobuf.empty_pb2 import Empty

from afterturn.access.call import Call
from afterturn.access.stores import Store, StoreCatalog
from afterturn.db.database import Database, Row
from afterturn.formats import session_filter
from afterturn.rpc import masks
from afterturn.rpc.paging import FIRST_TIME, LAST_TIME, Page
from afterturn.rpc.times import to_timestamp
from afterturn.sessions import openings, ordering, session_names
from afterturn.sessions.queries import sessions as queries
from afterturn.sessions.write_locks import WriteLocks
from afterturn.v1 import sessions_pb2 as pb
from afterturn.v1.access_pb2 import READ, WRITE
from afterturn.v1.actors_pb2 import EraseActorResponse
from afterturn.v1.session_feed_pb2 import EraseFromSessionStoresRequest


class SessionHandlers:
    def __init__(self, db: Database, stores: StoreCatalog, locks: WriteLocks) -> None:
        self._db = db
        self._stores = stores
        self._locks = locks

    async def CreateSession(self, request: pb.CreateSessionRequest, call: Call) -> pb.Session:
        store = await self._stores.open(request.parent, call.principal, WRITE)
        session_id = request.session_id or str(uuid.uuid4())
        return _session(store, await queries.create(self._db, store, session_id, request.session, call.only_actor))

    async def GetSession(self, request: pb.GetSessionRequest, call: Call) -> pb.Session:
        store_name, session_id = session_names.split(request.name)

        async def read(store: Store) -> pb.Session:
            return _session(store, await queries.get(self._db, store, session_id, call.only_actor))

        return await self._stores.within(store_name, call.principal, READ, read)

    async def ListSessions(self, request: pb.ListSessionsRequest, call: Call) -> pb.ListSessionsResponse:
        store = await self._stores.open(request.parent, call.principal, READ)
        terms = session_filter.parse(request.filter)
        if scope := call.principal.scope:
            for term in terms:
                if term.column == "actor_id":
                    scope.require(term.value)
            terms.append(session_filter.Term("actor_id", scope.actor_id))
        column, descending = ordering.parse(request.order_by, "last_activity_time", "create_time")
        page = Page(request, (store, terms, column, descending), (LAST_TIME if descending else FIRST_TIME, 0))
        rows = await queries.page(
            self._db, store, terms, request.id_contains, (column, descending), page.after, page.limit
        )
        sessions = page.fill(rows, lambda row: _session(store, row), lambda row: (row[column], row["uid"]))
        if request.show_opening:
            found = await openings.read(self._db, [row["uid"] for row in rows[: len(sessions)]])
            for session, opening in zip(sessions, found, strict=True):
                session.opening = opening
        return pb.ListSessionsResponse(sessions=sessions, next_page_token=page.next_token)

    async def UpdateSession(self, request: pb.UpdateSessionRequest, call: Call) -> pb.Session:
        store_name, session_id = session_names.split(request.session.name)
        store = await self._stores.open(store_name, call.principal, WRITE)
        leaves = masks.resolve(request.update_mask, request.session)
        if not leaves:
            return _session(store, await queries.get(self._db, store, session_id, call.only_actor))
        async with self._locks.writing(request.session.name):
            return _session(
                store, await queries.update(self._db, store, session_id, request.session, leaves, call.only_actor)
            )

    async def DeleteSession(self, request: pb.DeleteSessionRequest, call: Call) -> Empty:
        store_name, session_id = session_names.split(request.name)
        store = await self._stores.open(store_name, call.principal, WRITE)
        async with self._locks.writing(request.name), self._locks.bulk:
            call.owner = await queries.delete(self._db, store, session_id, request.force, call.only_actor)
        return Empty()

    async def ForkSession(self, request: pb.ForkSessionRequest, call: Call) -> pb.ForkSessionResponse:
        store = await self._stores.open(request.parent, call.principal, WRITE)
        async with self._locks.bulk:
            fork = await queries.fork(
                self._db, store, request.session_id or str(uuid.uuid4()), request, call.only_actor
            )
        return pb.ForkSessionResponse(session=_session(store, fork))

    async def ListSessionActors(self, request: pb.ListSessionActorsRequest, call: Call) -> pb.ListSessionActorsResponse:
        store = await self._stores.open(request.parent, call.principal, READ)
        page = Page(request, (store, "actors"), ("",))
        rows = await queries.actors(self._db, store, request.id_contains, page.after[0], page.limit)
        actors = page.fill(rows, _actor, lambda row: (row["actor_id"],))
        return pb.ListSessionActorsResponse(actors=actors, next_page_token=page.next_token)

    async def EraseSessionActor(self, request: pb.EraseSessionActorRequest, call: Call) -> Empty:
        await self._erase(request.actor_id, await self._stores.open(request.parent, call.principal, WRITE))
        return Empty()

    async def EraseFromSessionStores(self, request: EraseFromSessionStoresRequest, call: Call) -> EraseActorResponse:
        return await self._stores.erase_everywhere(call.principal, partial(self._erase, request.actor_id))

    async def _erase(self, actor_id: str, store: Store) -> bool:
        async with self._locks.bulk:
            return await queries.erase_actor(self._db, store, actor_id)


def _session(store: Store, row: Row) -> pb.Session:
    return pb.Session(
        name=session_names.session_name(store.name, row["session_id"]),
        session_id=row["session_id"],
        actor_id=row["actor_id"],
        parent_session_id=row["parent_session_id"],
        root_session_id=row["root_session_id"],
        forked_from_session_id=row["forked_from_session_id"],
        metadata=row["metadata"],
        create_time=to_timestamp(row["create_time"]),
        update_time=to_timestamp(row["update_time"]),
        last_activity_time=to_timestamp(row["last_activity_time"]),
        time_zone=row["time_zone"],
        revision=row["revision"],
        item_count=row["item_count"],
    )


def _actor(row: Row) -> pb.SessionActor:
    return pb.SessionActor(
        actor_id=row["actor_id"],
        session_count=row["session_count"],
        item_count=row["item_count"],
        last_activity_time=to_timestamp(row["last_activity_time"]),
    )
