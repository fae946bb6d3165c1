"""Committing a window once, and only if all that it was worked out from still stands."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from afterturn.access.stores import Store
from afterturn.db.database import Database
from afterturn.errors import Aborted, FailedPrecondition
from afterturn.memory import writes
from afterturn.memory.change import Change
from afterturn.memory.entry import DREAMER, Entry, count_edits
from afterturn.memory.ledger.plan import Plan, cited, etags_read, plan
from afterturn.memory.messages import entry_message
from afterturn.memory.queries import actors, changes, entries, ledger
from afterturn.memory.queries.actors import LockedActor
from afterturn.memory.queries.ledger import RunPosition
from afterturn.rpc.times import to_datetime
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
    run = request.run
    position = await ledger.check_position(actor, run, cited(request.steps))
    if request.window <= position.progress.windows:
        return CommitWindowResponse(progress=position.progress, repeated=True)
    if position.closed:
        raise FailedPrecondition(f"{run.name} is closed and commits nothing more.")
    stored = await entries.with_ids(actor, set(etags_read(request.steps)))
    _check_unmoved(actor, request, position, stored.values())

    planned = plan(request.steps, actor.actor_id, stored, actor.now)
    progress = _progress_after(position.progress, planned, request)
    made = [Change.of(edits, DREAMER, actor.now, run=run.name if run.pipeline_uid else "") for edits in planned.changes]
    if request.propose:
        await ledger.propose(actor, request, made)
    else:
        await writes.save_or_abort(actor, planned.net)
        for change in made:
            await changes.record(actor, change)
        await ledger.advance(actor, request, progress)
    written = [entry_message(actor.store, edit.after) for edit in planned.net if edit.after]
    return CommitWindowResponse(progress=progress, entries=written)


def _check_unmoved(
    actor: LockedActor, request: CommitWindowRequest, position: RunPosition, stored: Iterable[Entry]
) -> None:
    if actor.erase_time != (to_datetime(request.erase_time) if request.HasField("erase_time") else None):
        raise Aborted("The actor has been erased since it was read.")
    if request.window != position.progress.windows + 1 or any(
        move.from_seq != position.checkpoints.get(move.session_uid, 0) for move in request.checkpoints
    ):
        raise Aborted("A checkpoint has moved since the actor was read.")
    # One sentence can support two facts, of which only one was removed.
    kept = {source.fingerprint for entry in stored for sources in entry.sources.values() for source in sources}
    if not kept.issuperset(position.forgotten_sources):
        raise Aborted("A fact has been removed since the actor was read.")


def _progress_after(earlier: ActorProgress, planned: Plan, request: CommitWindowRequest) -> ActorProgress:
    added, updated, deleted = count_edits(planned.counted)
    return ActorProgress(
        windows=request.window,
        entries_added=earlier.entries_added + added,
        entries_updated=earlier.entries_updated + updated,
        entries_deleted=earlier.entries_deleted + deleted,
        tally=request.tally,
    )
