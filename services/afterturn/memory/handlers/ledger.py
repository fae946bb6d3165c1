"""The MemoryLedger handlers."""

from google.protobuf.empty_pb2 import Empty

from afterturn.access.call import Call
from afterturn.access.stores import Store, StoreCatalog
from afterturn.db.database import Database
from afterturn.errors import FailedPrecondition
from afterturn.limits import PAGE_BYTES
from afterturn.memory import reverts, writes
from afterturn.memory.ledger import commit
from afterturn.memory.ledger.layout import Layouts
from afterturn.memory.ledger.plan import entry_id_in
from afterturn.memory.messages import change_message, entry_message, entry_name, ledger_fact
from afterturn.memory.queries import changes, entries, ledger, lines
from afterturn.memory.search.actor_index import IndexedFact
from afterturn.memory.search.engine import Search
from afterturn.v1 import memory_ledger_pb2 as pb
from afterturn.v1.access_pb2 import READ, WRITE, PermissionLevel


class LedgerHandlers:
    def __init__(self, db: Database, stores: StoreCatalog, search: Search, layouts: Layouts) -> None:
        self._db = db
        self._stores = stores
        self._search = search
        self._layouts = layouts

    async def OpenLedger(self, request: pb.OpenLedgerRequest, call: Call) -> pb.OpenLedgerResponse:
        store = await self._stores.open(request.store, call.principal, WRITE, request.store_uid)
        return pb.OpenLedgerResponse(store_uid=store.uid)

    async def ReadActor(self, request: pb.ReadActorRequest, call: Call) -> pb.ReadActorResponse:
        if request.ledger_version != pb.READS_ON_DEMAND:
            raise FailedPrecondition("This worker is from another release than the memory service. Upgrade both.")
        layout = await self._layouts.of(await self._reopen(request.run, call), request.run.name)
        return await ledger.read_actor(self._db, request.run, request.actor_id, layout)

    async def RecogniseMessages(self, request: pb.RecogniseMessagesRequest, call: Call) -> pb.RecogniseMessagesResponse:
        await self._reopen(request.run, call)
        return await ledger.recognise(self._db, request)

    async def ReadEntries(self, request: pb.ReadEntriesRequest, call: Call) -> pb.ReadEntriesResponse:
        store, actor_id, response = await self._reopen(request.run, call), request.actor_id, pb.ReadEntriesResponse()
        # Read before their facts: whatever is written between the two then makes the commit conflict.
        found = await entries.for_window(self._db, store, request, [entry_id_in(name) for name in request.names])
        their_lines, facts = await lines.current(self._db, store.uid, actor_id, [entry.entry_id for entry in found])
        for entry in found:
            held = (facts[line.fact_id] for line in their_lines[entry.entry_id] if line.fact_id)
            response.entries.add(entry=entry_message(store, entry), facts=map(ledger_fact, held))
        if request.prefixes:
            response.taken_places.extend(await entries.places_under(self._db, store, actor_id, request.prefixes))
        if request.sources:
            response.spent_sources.extend(await ledger.spent(self._db, request.run, actor_id, request.sources))
        return response

    async def RelateFacts(self, request: pb.RelateFactsRequest, call: Call) -> pb.RelateFactsResponse:
        store, response = await self._reopen(request.run, call), pb.RelateFactsResponse()
        related = await self._search.relate(
            store,
            request.actor_id,
            list(request.texts),
            request.neighbour_count,
            request.pair_count,
            pair_old_facts=request.run.from_start,
        )

        def message(fact: IndexedFact) -> pb.RelatedFact:
            return pb.RelatedFact(id=fact.id, entry=entry_name(store, fact.entry_id), text=fact.text)

        for nearest in related.nearest:
            response.neighbours.add(facts=map(message, nearest))
        for first, second in related.pairs:
            response.pairs.add(first=message(first), second=message(second))
        return response

    async def CommitWindow(self, request: pb.CommitWindowRequest, call: Call) -> pb.CommitWindowResponse:
        return await commit.commit_window(self._db, await self._open(request.run, call), request)

    async def DescribeProposal(self, request: pb.DescribeProposalRequest, call: Call) -> pb.DescribeProposalResponse:
        await self._open(request.run, call)
        uids = await ledger.proposal_sessions(self._db, request.run, request.actor_id)
        return pb.DescribeProposalResponse(session_uids=uids)

    async def ApplyProposal(self, request: pb.ApplyProposalRequest, call: Call) -> pb.ApplyProposalResponse:
        store = await self._open(request.run, call)
        return await commit.apply_proposal(self._db, store, request.run, request.actor_id)

    async def RevertActor(self, request: pb.RevertActorRequest, call: Call) -> Empty:
        async with writes.locked(self._db, await self._open(request.run, call), request.actor_id) as actor:
            for uid in await changes.unreverted_uids(actor, request.run.name):
                await reverts.revert(actor, uid, spare_pinned=True)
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
            actor.rejected_facts.extend(await ledger.rejected(self._db, request.run, actor_id))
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

    async def _reopen(self, run: pb.LedgerRun, call: Call) -> Store:
        """For a window's reads. Its commit checks the store and the grant afresh."""
        return await self._stores.reopen(run.store, call.principal, WRITE, run.store_uid)
