"""The MemoryLedger handlers."""

from dataclasses import dataclass

from google.protobuf.empty_pb2 import Empty
from msgspec import structs

from afterturn.access.call import Call
from afterturn.access.stores import Store, StoreCatalog
from afterturn.db.database import Database
from afterturn.limits import PAGE_BYTES
from afterturn.memory import writes
from afterturn.memory.entry import Entry
from afterturn.memory.ledger import commit
from afterturn.memory.ledger.layout import Layouts
from afterturn.memory.messages import change_message, entry_message, entry_name
from afterturn.memory.queries import changes, entries, ledger
from afterturn.memory.search.engine import Search
from afterturn.memory.search.likeness import FactMatch
from afterturn.rpc.paging import Page
from afterturn.rpc.times import to_timestamp
from afterturn.v1 import memory_ledger_pb2 as pb
from afterturn.v1.access_pb2 import READ, WRITE, PermissionLevel

_ENTRIES_PER_PAGE = 5000


@dataclass
class _EntryPage:
    page_token: str
    page_size: int = _ENTRIES_PER_PAGE


class LedgerHandlers:
    def __init__(self, db: Database, stores: StoreCatalog, search: Search) -> None:
        self._db = db
        self._stores = stores
        self._search = search
        self._layouts = Layouts(db)

    async def OpenLedger(self, request: pb.OpenLedgerRequest, call: Call) -> pb.OpenLedgerResponse:
        store = await self._stores.open(request.store, call.principal, WRITE, request.store_uid)
        return pb.OpenLedgerResponse(store_uid=store.uid)

    async def ReadActor(self, request: pb.ReadActorRequest, call: Call) -> pb.ReadActorResponse:
        store = await self._open(request.run, call)
        if request.page_token:
            return await self._with_entries(pb.ReadActorResponse(), store, request)
        shared_paths = await self._layouts.shared_paths(store, request.run.name)
        # Read before the entries: whatever is written between the two then makes the commit conflict.
        position = await ledger.read_position(self._db, request.run, request.actor_id)
        if not position:
            return pb.ReadActorResponse(shared_paths=shared_paths)
        response = pb.ReadActorResponse(
            checkpoints=position.checkpoints,
            progress=position.progress,
            erase_time=to_timestamp(position.erase_time),
            seen_messages=position.seen_messages,
            erased_messages=position.erased_messages,
            forgotten_sources=position.forgotten_sources,
            shared_paths=shared_paths,
        )
        return await self._with_entries(response, store, request)

    async def RelateFacts(self, request: pb.RelateFactsRequest, call: Call) -> pb.RelateFactsResponse:
        store = await self._open(request.run, call)
        related = await self._search.relate(
            store.uid, request.actor_id, list(request.texts), request.neighbour_count, request.pair_count
        )
        uids = {match.entry_uid for group in (*related.nearest, *related.pairs) for match in group}
        entry_ids = await entries.ids(self._db, uids)

        def surviving(*matches: FactMatch) -> list[pb.RelatedFact]:
            return [
                pb.RelatedFact(entry=entry_name(store, entry_ids[match.entry_uid]), text=match.text)
                for match in matches
                if match.entry_uid in entry_ids
            ]

        pairs = (surviving(*pair) for pair in related.pairs)
        return pb.RelateFactsResponse(
            neighbours=[pb.RelateFactsResponse.Neighbours(facts=surviving(*nearest)) for nearest in related.nearest],
            pairs=[pb.RelateFactsResponse.Pair(first=pair[0], second=pair[1]) for pair in pairs if len(pair) == 2],
        )

    async def CommitWindow(self, request: pb.CommitWindowRequest, call: Call) -> pb.CommitWindowResponse:
        return await commit.commit_window(self._db, await self._open(request.run, call), request)

    async def ApplyProposal(self, request: pb.ApplyProposalRequest, call: Call) -> pb.ApplyProposalResponse:
        store = await self._open(request.run, call)
        return await commit.apply_proposal(self._db, store, request.run, request.actor_id)

    async def RevertActor(self, request: pb.RevertActorRequest, call: Call) -> Empty:
        async with writes.locked(self._db, await self._open(request.run, call), request.actor_id) as actor:
            for uid in await changes.unreverted_uids(actor, request.run.name):
                await writes.revert(actor, uid, spare_pinned=True)
        return Empty()

    async def CloseRun(self, request: pb.CloseRunRequest, call: Call) -> Empty:
        await ledger.close(self._db, request.run)
        return Empty()

    async def ListRunChanges(self, request: pb.ListRunChangesRequest, call: Call) -> pb.ListRunChangesResponse:
        store = await self._open(request.run, call, READ)
        response, room = pb.ListRunChangesResponse(), PAGE_BYTES
        for actor_id in request.actor_ids:
            made = await changes.of_run(self._db, store, actor_id, request.run.name)
            listed = made or await ledger.proposed_changes(self._db, request.run, actor_id)
            actor = response.Actor(actor_id=actor_id, changes=[change_message(store, change) for change in listed])
            room -= actor.ByteSize()
            if room < 0 and response.actors:
                break
            response.actors.append(actor)
        return response

    async def DropRuns(self, request: pb.DropRunsRequest, call: Call) -> Empty:
        await ledger.drop_runs(self._db, list(request.names))
        return Empty()

    async def DropPipeline(self, request: pb.DropPipelineRequest, call: Call) -> Empty:
        await ledger.drop_pipeline(self._db, request.pipeline_uid)
        return Empty()

    async def _open(self, run: pb.LedgerRun, call: Call, permission: "PermissionLevel.V" = WRITE) -> Store:
        return await self._stores.open(run.store, call.principal, permission, run.store_uid)

    async def _with_entries(
        self, response: pb.ReadActorResponse, store: Store, request: pb.ReadActorRequest
    ) -> pb.ReadActorResponse:
        scope = ("ledger", store.uid, request.actor_id)
        page = Page(_EntryPage(request.page_token), scope, entries.FIRST_KEY, maximum=_ENTRIES_PER_PAGE)
        listed = await entries.page(self._db, store, request.actor_id, page, sources=True)
        response.entries.extend(page.fill(listed, lambda entry: _sourced(store, entry), entries.page_key))
        response.next_page_token = page.next_token
        return response


def _sourced(store: Store, entry: Entry) -> pb.SourcedEntry:
    facts = [
        pb.LedgerFact(text=text, sources=[pb.LedgerSource(**structs.asdict(source)) for source in sources])
        for text, sources in entry.sources.items()
    ]
    return pb.SourcedEntry(entry=entry_message(store, entry), facts=facts)
