"""Takes one actor through its windows: read, distil, merge, commit."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field

from afterturn.distil.catalog import Distillers
from afterturn.distil.contract import Distiller, DistillerError, WorkCounts
from afterturn.distil.engine import Engine
from afterturn.distil.merging import Merged, Merger
from afterturn.distil.model.distiller import ModelDistiller
from afterturn.distil.model.halving import BudgetLimit, HalvingDistiller
from afterturn.distil.window import Window
from afterturn.errors import Aborted
from afterturn.pipelines.reading import Reading, Unread, fill
from afterturn.pipelines.store_clients import Feed, Ledger
from afterturn.v1.memory_ledger_pb2 import (
    ActorProgress,
    CommitStep,
    CommitWindowRequest,
    ReadActorResponse,
    RecogniseMessagesResponse,
)
from afterturn.v1.memory_pb2 import ManagedMemoryEntry
from afterturn.v1.pipelines_pb2 import ActorResult, DreamerPolicy, RunStats

_COMMIT_ATTEMPTS = 4
_REFUSED_ITEMS_LISTED = 100


@dataclass(frozen=True, slots=True)
class WindowResult:
    """What a window did. Empty if another worker had already done it."""

    reached: Mapping[int, int] = field(default_factory=dict)
    gone: Sequence[int] = ()
    steps: Sequence[CommitStep] = ()
    entries: Sequence[ManagedMemoryEntry] = ()


class ActorWindows:
    """Keeps `result` at the actor's outcome if it were to stop now: without a state while there was nothing to read.

    Each commit carries the result into the ledger, so whoever takes over after a crash goes on from the right counts.
    """

    def __init__(
        self,
        feed: Feed,
        ledger: Ledger,
        distillers: Distillers,
        policy: DreamerPolicy,
        result: ActorResult,
        *,
        propose: bool,
        limit: BudgetLimit,
    ) -> None:
        self._feed = feed
        self._ledger = ledger
        self._distillers = distillers
        self._policy = policy
        self._actor_id = result.actor_id
        self._propose = propose
        self._limit = limit
        self.result = result

    async def next_window(self, sessions: Mapping[int, Unread]) -> WindowResult:
        counts = WorkCounts()
        try:
            return await self._next_window(sessions, counts)
        except Exception:
            _add(self.result.stats, **asdict(counts))
            self.result.more_remain = True
            raise

    async def preview(self, sessions: Mapping[int, Unread]) -> Sequence[ManagedMemoryEntry]:
        """The entries that all the windows together would write. Their steps are proposed as one commit."""
        counts = WorkCounts()
        distiller = self._distiller(counts)
        engine = Engine(distiller, self._policy.instructions, counts)
        memory = await self._ledger.read_actor(self._actor_id)
        actor, merger = memory.position, Merger(memory, distiller)
        steps: list[CommitStep] = []
        known = RecogniseMessagesResponse()
        while True:
            window = self._new_window(actor, distiller.token_budget)
            window.recognise(known)
            reading = await fill(window, self._feed, memory, sessions)
            if window.excerpts:
                steps += (await engine.merge(await engine.distil(window, actor, memory), actor, merger)).steps
                _add_refused(self.result, window, distiller)
            if not reading.more_remain:
                break
            actor.checkpoints.update(reading.reached)
            known.seen.extend(window.seen_messages)
            known.erased.extend(window.erased_messages)
        request = CommitWindowRequest(
            run=self._ledger.run, actor_id=self._actor_id, window=1, steps=steps, propose=True
        )
        if actor.HasField("erase_time"):
            request.erase_time.CopyFrom(actor.erase_time)
        return (await self._ledger.commit(request)).entries

    async def _next_window(self, sessions: Mapping[int, Unread], counts: WorkCounts) -> WindowResult:
        distiller = self._distiller(counts)
        engine = Engine(distiller, self._policy.instructions, counts)
        read_for: ReadActorResponse | None = None
        for _ in range(_COMMIT_ATTEMPTS):
            memory = await self._ledger.read_actor(self._actor_id)
            actor = memory.position
            self.result.CopyFrom(result_of(self._actor_id, actor.progress))
            if self._propose and actor.progress.windows:
                return WindowResult()
            # When only entries have changed, as after an agent's edit, the facts still hold and are merged again.
            if read_for is None or _position(actor) != _position(read_for):
                reading = await fill(self._new_window(actor, distiller.token_budget), self._feed, memory, sessions)
                if not reading.moves:
                    self.result.more_remain = False
                    return WindowResult(reading.reached, reading.gone)
                facts, read_for = await engine.distil(reading.window, actor, memory), actor
            merged = Merged([], [], is_maintained=False)
            if reading.window.excerpts:
                merged = await engine.merge(facts, actor, Merger(memory, distiller))
            request = self._commit_request(actor, reading, merged, self._result_after(reading, distiller, counts))
            request.rejected_facts.extend(engine.rejected)
            try:
                committed = await self._ledger.commit(request)
            except Aborted:
                continue
            self.result.CopyFrom(result_of(self._actor_id, committed.progress))
            return (
                WindowResult()
                if committed.repeated
                else WindowResult(reading.reached, reading.gone, merged.steps, committed.entries)
            )
        raise DistillerError(
            f"The actor's memory changed under all {_COMMIT_ATTEMPTS} attempts to write it. Run again."
        )

    def _distiller(self, counts: WorkCounts) -> Distiller:
        distiller = self._distillers.get(self._policy.model, counts)
        return HalvingDistiller(distiller, self._limit) if isinstance(distiller, ModelDistiller) else distiller

    def _new_window(self, actor: ReadActorResponse, token_budget: int) -> Window:
        policy = self._policy
        return Window(actor, token_budget, time_zone=policy.time_zone, remember_assistant=policy.remember_assistant)

    def _result_after(self, reading: Reading, distiller: Distiller, counts: WorkCounts) -> ActorResult:
        window = reading.window
        had_words = window.excerpts or self.result.state == ActorResult.SUCCEEDED
        result = ActorResult(
            state=ActorResult.SUCCEEDED if had_words else ActorResult.SKIPPED,
            stats=self.result.stats,
            more_remain=reading.more_remain,
            refused_items=self.result.refused_items,
        )
        _add_refused(result, window, distiller)
        _add(
            result.stats,
            # A session that spans windows counts in its last, and a preview has only one.
            sessions_read=len(reading.moves) if self._propose else reading.sessions_finished,
            items_read=window.items_read,
            items_unreadable=window.items_unreadable,
            **asdict(counts),
        )
        return result

    def _commit_request(
        self, actor: ReadActorResponse, reading: Reading, merged: Merged, result: ActorResult
    ) -> CommitWindowRequest:
        window = reading.window
        return CommitWindowRequest(
            run=self._ledger.run,
            actor_id=self._actor_id,
            window=actor.progress.windows + 1,
            erase_time=actor.erase_time if actor.HasField("erase_time") else None,
            steps=merged.steps,
            maintained_version=actor.version if merged.is_maintained else 0,
            checkpoints=reading.moves,
            seen_messages=window.seen_messages,
            erased_messages=window.erased_messages,
            propose=self._propose,
            caller_counts=result.SerializeToString(),
        )


def result_of(actor_id: str, progress: ActorProgress) -> ActorResult:
    result = ActorResult.FromString(progress.caller_counts)
    result.actor_id = actor_id
    result.stats.entries_added = progress.entries_added
    result.stats.entries_updated = progress.entries_updated
    result.stats.entries_deleted = progress.entries_deleted
    return result


def _add_refused(result: ActorResult, window: Window, distiller: Distiller) -> None:
    if not isinstance(distiller, HalvingDistiller):
        return
    reasons = {
        (source.session, source.item_id): distiller.refused[sentence]
        for excerpt in window.excerpts
        for turn in excerpt.turns
        for sentence in turn.sentences
        if sentence in distiller.refused and (source := excerpt.sources[sentence.number])
    }
    result.stats.items_refused += len(reasons)
    for (session, item_id), reason in list(reasons.items())[: _REFUSED_ITEMS_LISTED - len(result.refused_items)]:
        result.refused_items.add(session=session, item_id=item_id, reason=reason)


def _position(actor: ReadActorResponse) -> object:
    """What decides which messages a window may use."""
    return actor.progress.windows, actor.erase_time, dict(actor.checkpoints)


def _add(stats: RunStats, **counts: int) -> None:
    for name, count in counts.items():
        setattr(stats, name, getattr(stats, name) + count)
