"""Committing a window once, and only if all that it was worked out from still stands."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from functools import partial

from afterturn.access.stores import Store
from afterturn.db.database import Database
from afterturn.errors import Aborted, AlreadyExists, FailedPrecondition
from afterturn.memory import writes
from afterturn.memory.change import Change
from afterturn.memory.entry import DREAMER, Edit, count_edits, edits_between
from afterturn.memory.fact import Fact
from afterturn.memory.ledger.plan import cited, entry_id_in, etags_read, plan, successors
from afterturn.memory.messages import entry_message
from afterturn.memory.queries import actors, entries, ledger
from afterturn.memory.queries.actors import LockedActor
from afterturn.memory.queries.ledger import RunPosition
from afterturn.rpc.times import optional_time
from afterturn.v1.memory_ledger_pb2 import (
    ActorProgress,
    ApplyProposalResponse,
    CommitWindowRequest,
    CommitWindowResponse,
    LedgerRun,
)


async def commit_window(db: Database, store: Store, request: CommitWindowRequest) -> CommitWindowResponse:
    async with _committing(db, store, request.run, request.actor_id) as actor:
        return await _commit(actor, request)


async def apply_proposal(db: Database, store: Store, run: LedgerRun, actor_id: str) -> ApplyProposalResponse:
    async with _committing(db, store, run, actor_id) as actor:
        if request := await ledger.take_proposal(actor, run):
            request.propose = False
            await _commit(actor, request)
        position = await ledger.check_position(actor, run)
        if not position.progress.windows:
            raise Aborted("Nothing is proposed for this actor any more: it has been erased since the dry run.")
    return ApplyProposalResponse(progress=position.progress, checkpoints=position.checkpoints)


@asynccontextmanager
async def _committing(db: Database, store: Store, run: LedgerRun, actor_id: str) -> AsyncIterator[LockedActor]:
    async with db.transaction() as connection:
        await ledger.hold_open(connection, run)
        yield await actors.lock(connection, store, actor_id)


async def _commit(actor: LockedActor, request: CommitWindowRequest) -> CommitWindowResponse:
    run, steps = request.run, request.steps
    position = await ledger.check_position(actor, run, cited(steps))
    if request.window <= position.progress.windows:
        return CommitWindowResponse(progress=position.progress, repeated=True)
    if position.closed:
        raise FailedPrecondition(f"{run.name} is closed and commits nothing more.")
    # Should a new entry's id be taken, its insert fails.
    stored = await entries.with_ids(actor, {entry_id for entry_id, etag in etags_read(steps).items() if etag})
    revision = await writes.begin(actor, stored, successors(steps))
    _check_unmoved(actor, request, position, revision.facts.values())

    size = request.ByteSize() + sum(len(entry.content) for entry in stored)
    deltas = await writes.compute(partial(plan, steps, actor.actor_id, revision), size)
    net = edits_between({entry.entry_id: entry for entry in stored}, revision.entries)
    progress = _progress_after(position.progress, net, request)
    run_name = run.name if run.pipeline_uid else ""
    made = [(delta, Change.of(delta, actor.actor_id, DREAMER, actor.now, run=run_name)) for delta in deltas]
    if request.propose:
        await ledger.propose(actor, request, [change for delta, change in made if delta.is_a_change])
    else:
        try:
            for delta, change in made:
                await writes.save(actor, delta, change)
        except AlreadyExists:
            raise Aborted("Another entry has since taken the path or id of one that this would create.") from None
        await ledger.advance(actor, request, progress)
    if request.rejected_facts:
        await ledger.keep_rejected(actor, request)
    written = dict.fromkeys(entry_id_in(write.entry.name) for step in steps for write in step.writes)
    shown = [entry_message(actor.store, revision.entries[each]) for each in written if each in revision.entries]
    return CommitWindowResponse(progress=progress, entries=shown)


def _check_unmoved(
    actor: LockedActor, request: CommitWindowRequest, position: RunPosition, stored: Iterable[Fact]
) -> None:
    if actor.erase_time != optional_time(request, "erase_time"):
        raise Aborted("The actor has been erased since it was read.")
    if request.window != position.progress.windows + 1 or any(
        move.from_seq != position.checkpoints.get(move.session_uid, 0) for move in request.checkpoints
    ):
        raise Aborted("A checkpoint has moved since the actor was read.")
    # One sentence can support two facts, of which only one was removed.
    kept = {source.fingerprint for fact in stored for source in fact.sources}
    if not kept.issuperset(position.forgotten_sources):
        raise Aborted("A fact has been removed since the actor was read.")


def _progress_after(earlier: ActorProgress, net: list[Edit], request: CommitWindowRequest) -> ActorProgress:
    added, updated, deleted = count_edits(net)
    return ActorProgress(
        windows=request.window,
        entries_added=earlier.entries_added + added,
        entries_updated=earlier.entries_updated + updated,
        entries_deleted=earlier.entries_deleted + deleted,
        caller_counts=request.caller_counts,
    )
