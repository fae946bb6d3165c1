"""The calls that a run or an extraction makes to the sessions and memory services."""

from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import dataclass

from google.protobuf.empty_pb2 import Empty

from afterturn.access.call import SYSTEM, Credentials, acting_for
from afterturn.pipelines.records import StorePair
from afterturn.rpc import names
from afterturn.server.router import Response, Router
from afterturn.v1 import memory_ledger_pb2 as ledger
from afterturn.v1 import session_feed_pb2 as feed

_LookUp = ledger.RecogniseMessagesRequest | ledger.RelateFactsRequest | ledger.ReadEntriesRequest

_SESSIONS_A_PAGE = 5000
_ITEMS_A_PAGE = 200


async def open_stores(
    router: Router, principal_uid: int, session_store: str, memory_store: str, session_id: str = ""
) -> tuple[StorePair, feed.FeedSession]:
    """Checks that the principal may read the one store and write the other. Each is an id or a resource name."""
    session_store = names.qualify(session_store, names.SESSION_STORES)
    memory_store = names.qualify(memory_store, names.MEMORY_STORES)
    credentials = acting_for(principal_uid)
    sessions = await router.call(
        feed.OpenFeedRequest(store=session_store, session_id=session_id), feed.OpenFeedResponse, credentials
    )
    memory = await router.call(ledger.OpenLedgerRequest(store=memory_store), ledger.OpenLedgerResponse, credentials)
    stores = StorePair(0, principal_uid, session_store, sessions.store_uid, memory_store, memory.store_uid)
    return stores, sessions.session


class Feed:
    """The sessions of one store that match a filter."""

    def __init__(self, router: Router, stores: StorePair, session_filter: str = "") -> None:
        self._router = router
        self._stores = stores
        self._credentials = acting_for(stores.principal_uid)
        self.filter = session_filter

    async def changed_since(self, cursor: str) -> AsyncIterator[feed.ListChangedSessionsResponse]:
        request = feed.ListChangedSessionsRequest(
            store=self._stores.session_store,
            store_uid=self._stores.session_store_uid,
            filter=self.filter,
            cursor=cursor,
            page_size=_SESSIONS_A_PAGE,
        )
        while True:
            page = await self._router.call(request, feed.ListChangedSessionsResponse, self._credentials)
            yield page
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    async def read(self, session_uid: int, after_seq: int, through_seq: int, context: int) -> feed.ReadItemsResponse:
        request = feed.ReadItemsRequest(
            store=self._stores.session_store,
            store_uid=self._stores.session_store_uid,
            filter=self.filter,
            session_uid=session_uid,
            after_seq=after_seq,
            through_seq=through_seq,
            context_size=context,
            page_size=_ITEMS_A_PAGE,
        )
        return await self._router.call(request, feed.ReadItemsResponse, self._credentials)

    async def last_item(self, session_uid: int, through_seq: int) -> feed.ReadItemsResponse:
        """The session as it is now, and as `last_kept` its last item up to that number."""
        request = feed.ReadItemsRequest(
            store=self._stores.session_store,
            store_uid=self._stores.session_store_uid,
            session_uid=session_uid,
            after_seq=through_seq,
            through_seq=through_seq,
            with_last_kept=True,
        )
        return await self._router.call(request, feed.ReadItemsResponse, self._credentials)


class Ledger:
    """One run's, or one extraction's, dealings with a memory store."""

    def __init__(self, router: Router, run: ledger.LedgerRun, principal_uid: int) -> None:
        self._router = router
        self._credentials = acting_for(principal_uid)
        self.run = run

    async def check_access(self) -> None:
        request = ledger.OpenLedgerRequest(store=self.run.store, store_uid=self.run.store_uid)
        await self._router.call(request, ledger.OpenLedgerResponse, self._credentials)

    async def read_actor(self, actor_id: str) -> "ActorMemory":
        request = ledger.ReadActorRequest(run=self.run, actor_id=actor_id, ledger_version=ledger.READS_ON_DEMAND)
        position = await self._router.call(request, ledger.ReadActorResponse, self._credentials)
        return ActorMemory(self._router, self._credentials, self.run, actor_id, position)

    async def commit(self, request: ledger.CommitWindowRequest) -> ledger.CommitWindowResponse:
        return await self._router.call(request, ledger.CommitWindowResponse, self._credentials)

    async def proposal_sessions(self, actor_id: str) -> Sequence[int]:
        request = ledger.DescribeProposalRequest(run=self.run, actor_id=actor_id)
        return (await self._router.call(request, ledger.DescribeProposalResponse, self._credentials)).session_uids

    async def apply(self, actor_id: str) -> ledger.ApplyProposalResponse:
        request = ledger.ApplyProposalRequest(run=self.run, actor_id=actor_id)
        return await self._router.call(request, ledger.ApplyProposalResponse, self._credentials)

    async def revert(self, actor_id: str) -> None:
        await self._router.call(ledger.RevertActorRequest(run=self.run, actor_id=actor_id), Empty, self._credentials)

    async def changes(self, actor_ids: Sequence[str]) -> Sequence[ledger.ListRunChangesResponse.Actor]:
        """For the first of the actors, and as many more as fit in an answer."""
        request = ledger.ListRunChangesRequest(run=self.run, actor_ids=actor_ids)
        return (await self._router.call(request, ledger.ListRunChangesResponse, self._credentials)).actors


@dataclass(frozen=True, slots=True)
class ActorMemory:
    """Where a run stands with one actor, and the look-ups in its memory that a window needs."""

    _router: Router
    _credentials: Credentials
    _run: ledger.LedgerRun
    actor_id: str
    position: ledger.ReadActorResponse

    @property
    def store(self) -> str:
        return self._run.store

    async def recognise(self, fingerprints: Sequence[bytes]) -> ledger.RecogniseMessagesResponse:
        request = ledger.RecogniseMessagesRequest(fingerprints=fingerprints)
        return await self._look_up(request, ledger.RecogniseMessagesResponse)

    async def relate(self, texts: Sequence[str], neighbour_count: int, pair_count: int) -> ledger.RelateFactsResponse:
        request = ledger.RelateFactsRequest(texts=texts, neighbour_count=neighbour_count, pair_count=pair_count)
        return await self._look_up(request, ledger.RelateFactsResponse)

    async def read_entries(self, request: ledger.ReadEntriesRequest) -> ledger.ReadEntriesResponse:
        return await self._look_up(request, ledger.ReadEntriesResponse)

    async def _look_up(self, request: _LookUp, response_type: type[Response]) -> Response:
        """An actor that has never been written has nothing to find."""
        if not self.position.version:
            return response_type()
        request.actor_id = self.actor_id
        request.run.CopyFrom(self._run)
        return await self._router.call(request, response_type, self._credentials)


# These must work when the principal has lost its access, or is gone.


async def changed_stores(router: Router, store_uids: Iterable[int], cursor: str) -> feed.ListChangedStoresResponse:
    request = feed.ListChangedStoresRequest(store_uids=store_uids, cursor=cursor)
    return await router.call(request, feed.ListChangedStoresResponse, acting_for(SYSTEM.uid))


async def close_run(router: Router, run: ledger.LedgerRun) -> None:
    await router.call(ledger.CloseRunRequest(run=run), Empty, acting_for(SYSTEM.uid))


async def drop_runs(router: Router, run_names: Sequence[str]) -> None:
    await router.call(ledger.DropRunsRequest(names=run_names), Empty, acting_for(SYSTEM.uid))


async def drop_pipeline(router: Router, pipeline_uid: int) -> None:
    await router.call(ledger.DropPipelineRequest(pipeline_uid=pipeline_uid), Empty, acting_for(SYSTEM.uid))
