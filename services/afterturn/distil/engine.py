"""The stages of a window: distil its facts, then merge them into the actor's entries and maintain those."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from prometheus_client import Counter

from afterturn.distil.contract import Candidate, Distiller, Guidance, Operation, WorkCounts
from afterturn.distil.drafts import Drafts, Line, Moment
from afterturn.distil.guards import Guard
from afterturn.distil.operations import Editor, merge_repeats
from afterturn.distil.paths import DEFAULT_PATH, tidy_path
from afterturn.distil.shortlist import Relate, find_relatives, lay_out
from afterturn.distil.splitting import split_oversized
from afterturn.distil.window import Excerpt, Window
from afterturn.formats.fact_lines import as_fact
from afterturn.transcripts.secrets import holds_secret
from afterturn.v1.memory_ledger_pb2 import CommitStep, LedgerSource, ReadActorResponse

REJECTIONS = Counter("afterturn_facts_rejected_total", "Proposals that the guards refused.", ["reason"])


@dataclass(frozen=True, slots=True)
class NewFact:
    """A candidate that passed the guards."""

    text: str
    path: str
    description: str
    sources: Sequence[LedgerSource]
    stated: Moment


class Engine:
    def __init__(self, distiller: Distiller, instructions: str, counts: WorkCounts) -> None:
        self._distiller, self._instructions, self._counts = distiller, instructions, counts

    async def distil(self, window: Window, actor: ReadActorResponse) -> list[NewFact]:
        guidance = self._guidance(actor)
        facts: list[NewFact] = []
        sentences_before = 0
        for excerpt in window.excerpts:
            candidates = await self._distiller.distil(excerpt.turns, guidance)
            facts += await asyncio.to_thread(self._admit, candidates, excerpt, guidance, sentences_before)
            sentences_before += len(excerpt.sources)
        return sorted(facts, key=lambda fact: fact.stated)

    async def merge(
        self, facts: Sequence[NewFact], actor: ReadActorResponse, relate: Relate, *, store: str, actor_id: str
    ) -> list[CommitStep]:
        """What to commit. It changes no argument, so after a conflict it can run again on fresh entries."""
        drafts = await asyncio.to_thread(Drafts, actor.entries, store, actor_id)
        stated = await asyncio.to_thread(_add, drafts, facts, set(actor.forgotten_sources))
        relatives = await find_relatives(drafts, stated, relate)
        shortlist, shown = await asyncio.to_thread(lay_out, drafts, stated, relatives, self._distiller.token_budget)
        operations: Sequence[Operation] = ()
        # Facts from one sentence can neither correct nor repeat each other.
        if len(shown) > 1 and (relatives or shortlist.oversized_paths or len({line.latest for line in stated}) > 1):
            operations = await self._distiller.merge(shortlist, self._guidance(actor))
        return await asyncio.to_thread(self._edit, drafts, shown, operations)

    def _guidance(self, actor: ReadActorResponse) -> Guidance:
        entries = sorted((each.entry for each in actor.entries), key=lambda entry: -entry.update_time.ToNanoseconds())
        own = dict.fromkeys(entry.path for entry in entries if not entry.pinned and not entry.session_id)
        taken = own.keys() | {entry.path for entry in entries if entry.pinned}
        return Guidance(self._instructions, list(own), [path for path in actor.shared_paths if path not in taken])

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
                )
            )
        return facts

    def _edit(self, drafts: Drafts, shown: dict[int, Line], operations: Sequence[Operation]) -> list[CommitStep]:
        editor = Editor(drafts, shown)
        editor.apply(operations)
        self._reject("operation", editor.rejected)
        split_oversized(drafts)
        return [step for step in (*editor.steps, drafts.take_step()) if step.writes or step.deletes]

    def _reject(self, reason: str, count: int = 1) -> None:
        self._counts.facts_rejected += count
        REJECTIONS.labels(reason).inc(count)


def _add(drafts: Drafts, facts: Sequence[NewFact], forgotten: set[bytes]) -> list[Line]:
    """Files the facts, and returns their lines: stored ones where the user only said it again."""
    lines = []
    for fact in facts:
        if not any(source.fingerprint in forgotten for source in fact.sources):
            draft = drafts.open(fact.path, description=fact.description)
            lines.append(Line("", fact.text, draft, list(fact.sources), fact.stated, fact.stated, is_new=True))
            draft.file(lines[-1])
    merge_repeats(drafts)
    return list(dict.fromkeys(line.survivor() for line in lines))
