"""The stages of a window: distil its facts, then merge them into the actor's entries and maintain those."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import replace

from prometheus_client import Counter

from afterturn.distil.contract import Candidate, Distiller, Guidance, WorkCounts
from afterturn.distil.doubts import Checker
from afterturn.distil.drafts import ASSISTANT_PREFIX, ASSISTANT_ROLE
from afterturn.distil.guards import FACT_CHARS, Guard
from afterturn.distil.merging import Merged, Merger, NewFact, StoredMemory
from afterturn.distil.paths import DEFAULT_PATH, tidy_path
from afterturn.distil.rejections import Rejected, Rejection
from afterturn.distil.shortlist import known_facts
from afterturn.distil.window import Excerpt, Window
from afterturn.formats.fact_lines import as_fact
from afterturn.transcripts.secrets import holds_secret
from afterturn.v1.memory_ledger_pb2 import ReadActorResponse
from afterturn.v1.memory_pb2 import FactSource, RejectedFact

REJECTIONS = Counter("afterturn_facts_rejected_total", "Proposals that the guards refused.", ["reason"])

_KNOWN_PER_SENTENCE = 3
_NAMES_THE_ASSISTANT = re.compile(r"\A(?:the )?assistant:? ", re.IGNORECASE)


class Engine:
    def __init__(self, distiller: Distiller, instructions: str, counts: WorkCounts) -> None:
        self._distiller, self._instructions, self._counts = distiller, instructions, counts
        self._by_guards: list[Rejected] = []
        self._in_merging: Sequence[Rejected] = ()

    @property
    def rejected(self) -> list[RejectedFact]:
        """What was refused in the last window."""
        return [_rejected_fact(each) for each in (*self._by_guards, *self._in_merging)]

    async def distil(self, window: Window, actor: ReadActorResponse, memory: StoredMemory) -> list[NewFact]:
        facts: list[NewFact] = []
        self._by_guards, self._in_merging = [], ()
        sentences_before = 0
        for excerpt in window.excerpts:
            guidance = replace(self._guidance(actor), known_facts=await self._known_facts(excerpt, memory))
            candidates = await self._distiller.distil(excerpt.turns, guidance)
            facts += await asyncio.to_thread(self._admit, candidates, excerpt, guidance, sentences_before)
            sentences_before += len(excerpt.sources)
        self._count(self._by_guards)
        return sorted(facts, key=lambda fact: fact.stated)

    async def merge(self, facts: Sequence[NewFact], actor: ReadActorResponse, merger: Merger) -> Merged:
        """After a conflict it can run again, and only the last attempt's rejections count."""
        merged = await merger.merge(facts, self._guidance(actor))
        self._counts.facts_rejected -= len(self._in_merging)
        self._in_merging = merged.rejected
        self._count(merged.rejected)
        return merged

    def _guidance(self, actor: ReadActorResponse) -> Guidance:
        own = list(actor.own_paths)
        return Guidance(self._instructions, own, [path for path in actor.shared_paths if path not in own])

    async def _known_facts(self, excerpt: Excerpt, memory: StoredMemory) -> list[str]:
        if not isinstance(self._distiller, Checker):
            return []
        said = [sentence.text for turn in excerpt.turns for sentence in turn.sentences]
        related = await memory.relate(said, _KNOWN_PER_SENTENCE, 0)
        return await asyncio.to_thread(known_facts, related, self._distiller.token_budget // 4)

    def _admit(
        self, candidates: Sequence[Candidate], excerpt: Excerpt, guidance: Guidance, sentences_before: int
    ) -> list[NewFact]:
        guard = Guard(excerpt.turns, wary=isinstance(self._distiller, Checker))
        known_paths = {*guidance.own_paths, *guidance.shared_paths}
        facts = []
        for candidate in candidates:
            text, cites = as_fact(candidate.text.replace("\0", " ")), guard.citations(candidate)
            sources = [excerpt.sources[number] for number in cites]
            by_assistant = any(source.role == ASSISTANT_ROLE for source in sources)
            text = _NAMES_THE_ASSISTANT.sub("", text) if by_assistant else text
            verdict = guard.judge(replace(candidate, text=text))
            if isinstance(verdict, Rejection):
                self._by_guards.append(Rejected(verdict, text, sources))
                continue
            stated, last = max((excerpt.sources[n].event_time.ToNanoseconds(), n) for n in cites)
            path = candidate.path if candidate.path in known_paths else tidy_path(candidate.path)
            facts.append(
                NewFact(
                    as_fact(ASSISTANT_PREFIX + text) if by_assistant else text,
                    path if path and not holds_secret(path) else DEFAULT_PATH,
                    candidate.description,
                    sources,
                    (stated, sentences_before + last),
                    candidate.expire_time,
                    # The assistant's own words must not become an instruction in its every prompt.
                    False if by_assistant else candidate.standing,
                    candidate.takes_back,
                    candidate.builds_on,
                    verdict,
                )
            )
        return facts

    def _count(self, rejected: Sequence[Rejected]) -> None:
        self._counts.facts_rejected += len(rejected)
        for each in rejected:
            REJECTIONS.labels(each.reason.name.lower()).inc()


def _rejected_fact(rejected: Rejected) -> RejectedFact:
    sources = [
        FactSource(
            session=each.session, item_id=each.item_id, quote=each.quote, event_time=each.event_time, role=each.role
        )
        for each in rejected.sources
    ]
    text = "" if holds_secret(rejected.text) else rejected.text[:FACT_CHARS]
    return RejectedFact(text=text, reason=rejected.reason.value, sources=sources, stays=rejected.stays)
