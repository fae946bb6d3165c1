"""The stages of a window: distil its facts, then merge them into the actor's entries and maintain those."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from prometheus_client import Counter

from afterturn.distil.contract import Candidate, Distiller, Guidance, WorkCounts
from afterturn.distil.guards import FACT_CHARS, Guard
from afterturn.distil.merging import Merged, Merger, NewFact
from afterturn.distil.paths import DEFAULT_PATH, tidy_path
from afterturn.distil.window import Excerpt, Window
from afterturn.formats.fact_lines import as_fact
from afterturn.transcripts.secrets import holds_secret
from afterturn.v1.memory_ledger_pb2 import LedgerSource, ReadActorResponse
from afterturn.v1.memory_pb2 import FactSource, RejectedFact

REJECTIONS = Counter("afterturn_facts_rejected_total", "Proposals that the guards refused.", ["reason"])


class Engine:
    def __init__(self, distiller: Distiller, instructions: str, counts: WorkCounts) -> None:
        self._distiller, self._instructions, self._counts = distiller, instructions, counts
        self.rejected: list[RejectedFact] = []
        """What the guards refused in the last window that was distilled."""

    async def distil(self, window: Window, actor: ReadActorResponse) -> list[NewFact]:
        guidance = self._guidance(actor)
        facts: list[NewFact] = []
        self.rejected = []
        sentences_before = 0
        for excerpt in window.excerpts:
            candidates = await self._distiller.distil(excerpt.turns, guidance)
            facts += await asyncio.to_thread(self._admit, candidates, excerpt, guidance, sentences_before)
            sentences_before += len(excerpt.sources)
        return sorted(facts, key=lambda fact: fact.stated)

    async def merge(self, facts: Sequence[NewFact], actor: ReadActorResponse, merger: Merger) -> Merged:
        merged = await merger.merge(facts, self._guidance(actor))
        self._reject("operation", merged.operations_rejected)
        return merged

    def _guidance(self, actor: ReadActorResponse) -> Guidance:
        own = list(actor.own_paths)
        return Guidance(self._instructions, own, [path for path in actor.shared_paths if path not in own])

    def _admit(
        self, candidates: Sequence[Candidate], excerpt: Excerpt, guidance: Guidance, sentences_before: int
    ) -> list[NewFact]:
        guard = Guard(excerpt.turns, may_translate=bool(self._instructions))
        known_paths = {*guidance.own_paths, *guidance.shared_paths}
        facts = []
        for candidate in candidates:
            text = as_fact(candidate.text.replace("\0", " "))
            if rejection := guard.rejection(replace(candidate, text=text)):
                self._reject(rejection)
                self.rejected.append(_rejected(text, rejection, [excerpt.sources.get(n) for n in candidate.cites]))
                continue
            stated, last = max((excerpt.sources[n].event_time.ToNanoseconds(), n) for n in candidate.cites)
            path = candidate.path if candidate.path in known_paths else tidy_path(candidate.path)
            facts.append(
                NewFact(
                    text,
                    path if path and not holds_secret(path) else DEFAULT_PATH,
                    candidate.description,
                    [excerpt.sources[number] for number in sorted(set(candidate.cites))],
                    (stated, sentences_before + last),
                    candidate.expire_time,
                    candidate.standing,
                    candidate.takes_back,
                )
            )
        return facts

    def _reject(self, reason: str, count: int = 1) -> None:
        self._counts.facts_rejected += count
        REJECTIONS.labels(reason).inc(count)


def _rejected(text: str, reason: str, cited: Sequence[LedgerSource | None]) -> RejectedFact:
    sources = [
        FactSource(
            session=each.session, item_id=each.item_id, quote=each.quote, event_time=each.event_time, role=each.role
        )
        for each in cited
        if each
    ]
    return RejectedFact(text="" if holds_secret(text) else text[:FACT_CHARS], reason=reason, sources=sources)
