"""Merges a window's facts into the actor's entries, and maintains those. It reads only the entries that it needs."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from afterturn.distil.contract import ENTRY_CHARS, Distiller, Guidance, Move, Operation, Shortlist
from afterturn.distil.doubts import Checker, Doubt, Support
from afterturn.distil.drafts import ASSISTANT_PREFIX, ASSISTANT_ROLE, Drafts, EntryDraft, Line, Moment
from afterturn.distil.operations import Editor, merge_repeats
from afterturn.distil.particulars import keeps_particulars
from afterturn.distil.paths import parts_prefix, tidy_path
from afterturn.distil.rejections import Rejected, Rejection
from afterturn.distil.shortlist import lay_out, likeliest_first
from afterturn.distil.splitting import split_oversized
from afterturn.distil.wording import share_found
from afterturn.v1.memory_ledger_pb2 import (
    CommitStep,
    EntryPlace,
    LedgerSource,
    ReadEntriesRequest,
    ReadEntriesResponse,
    RelatedFact,
    RelateFactsResponse,
)
from afterturn.v1.memory_pb2 import ManagedMemoryEntry

_NEIGHBOURS = 6
_PAIRS = 20


class StoredMemory(Protocol):
    """One actor's memory, as the ledger shows it."""

    @property
    def store(self) -> str: ...

    @property
    def actor_id(self) -> str: ...

    async def relate(self, texts: Sequence[str], neighbour_count: int, pair_count: int) -> RelateFactsResponse: ...

    async def read_entries(self, request: ReadEntriesRequest) -> ReadEntriesResponse: ...


@dataclass(frozen=True, slots=True)
class NewFact:
    """A candidate that the guards did not refuse."""

    text: str
    path: str
    description: str
    sources: Sequence[LedgerSource]
    stated: Moment
    expire_time: datetime | None = None
    standing: bool | None = None
    takes_back: bool = False
    builds_on: Sequence[str] = ()
    doubt: Support | None = None


@dataclass(frozen=True, slots=True)
class Merged:
    steps: list[CommitStep]
    rejected: Sequence[Rejected]
    is_maintained: bool
    """Whether the look-alikes among the stored facts have all been dealt with."""


class Merger:
    """Each merge builds on those before it, committed or not. After a conflict, begin again with a new one."""

    def __init__(self, memory: StoredMemory, distiller: Distiller) -> None:
        self._memory, self._distiller = memory, distiller
        self._drafts = Drafts(memory.store, memory.actor_id)
        # The index knows nothing of what earlier merges have added.
        self._added: list[Line] = []

    async def merge(self, facts: Sequence[NewFact], guidance: Guidance) -> Merged:
        drafts = self._drafts
        texts = dict.fromkeys(text for fact in facts for text in (fact.text, *fact.builds_on))
        related = await self._memory.relate(list(texts), _NEIGHBOURS, _PAIRS)
        found = likeliest_first(related)
        facts = await self._read_entries_for(facts, found)

        def file_facts() -> tuple[list[Rejected], list[Line], list[Line], tuple[Shortlist, dict[int, Line]]]:
            kept, rejected = _weigh(drafts, facts, found)
            stated = _add(drafts, kept)
            by_id = {line.id: line for line in drafts.facts()}
            ids = [*(fact.id for fact in found), *(line.id for line in reversed(self._added))]
            relatives = [by_id[fact_id] for fact_id in ids if fact_id in by_id]
            return rejected, stated, relatives, lay_out(drafts, stated, relatives, self._distiller.token_budget)

        rejected, stated, relatives, (shortlist, shown) = await asyncio.to_thread(file_facts)
        operations: Sequence[Operation] = ()
        # Facts from one sentence can neither correct nor repeat each other.
        if len(shown) > 1 and (relatives or shortlist.oversized_paths or len({line.stated for line in stated}) > 1):
            operations = await self._distiller.merge(shortlist, guidance)

        await self._read_places(_destinations(operations, shown))
        editor = await asyncio.to_thread(Editor, drafts, shown, operations, wary=isinstance(self._distiller, Checker))
        doubtful = {line: line.doubt for line in stated if line.doubt and not (line.takes_back or line.has_ended)}
        denied = await self._denied(list(doubtful.values()), editor.doubts)
        if doubtful:
            rejected += await asyncio.to_thread(_settle, drafts, doubtful, denied)
        await asyncio.to_thread(editor.apply, denied)
        if oversized := drafts.oversized:
            await self._read_parts(oversized)
            await asyncio.to_thread(split_oversized, drafts)
        steps = [step for step in (*editor.steps, drafts.take_step()) if step.writes or step.deletes]
        self._added += (line for line in stated if line.is_new)
        for line in stated:
            line.is_new = False
        more_to_merge = len(related.pairs) == _PAIRS and any(step.endings for step in steps)
        return Merged(steps, rejected + editor.rejected, is_maintained=not more_to_merge)

    async def _denied(self, facts: Sequence[Support], removals: Sequence[Doubt]) -> set[Doubt]:
        if not isinstance(self._distiller, Checker):
            # With nobody to ask, a fact must be in the words of its exchange, and the distiller's removals stand.
            return {doubt for doubt in facts if share_found(doubt.fact, f"{doubt.before} {doubt.said}") < 1}
        doubts = list(dict.fromkeys([*facts, *removals]))
        verdicts = await self._distiller.check(doubts) if doubts else ()
        return {doubt for doubt, confirmed in zip(doubts, verdicts, strict=True) if not confirmed}

    async def _read_entries_for(self, facts: Sequence[NewFact], relatives: Sequence[RelatedFact]) -> list[NewFact]:
        """Returns the facts without those whose sentence has had its day: its fact was superseded, or removed."""
        request = ReadEntriesRequest(
            names={fact.entry for fact in relatives},
            places=[EntryPlace(path=path) for path in {fact.path for fact in facts}],
            longer_than=ENTRY_CHARS,
            sources={source.fingerprint for fact in facts for source in fact.sources},
        )
        spent = set((await self._read(request)).spent_sources)
        targets = (self._drafts.find(place.path) for place in request.places)
        await self._read_parts([draft for draft in targets if draft and draft.is_protected])
        return [fact for fact in facts if not any(source.fingerprint in spent for source in fact.sources)]

    async def _read_places(self, places: set[tuple[str, str]]) -> None:
        if unread := [EntryPlace(session_id=s, path=path) for s, path in places if not self._drafts.find(path, s)]:
            await self._read(ReadEntriesRequest(places=unread))

    async def _read_parts(self, drafts: Sequence[EntryDraft]) -> None:
        """What does not fit into these goes to their latest part, or to a new one."""
        prefixes = [EntryPlace(session_id=each.entry.session_id, path=parts_prefix(each.entry.path)) for each in drafts]
        if prefixes:
            await self._read(ReadEntriesRequest(prefixes=prefixes))

    async def _read(self, request: ReadEntriesRequest) -> ReadEntriesResponse:
        response = await self._memory.read_entries(request)
        if response.entries:
            await asyncio.to_thread(self._drafts.add_stored, response)
        return response


def _destinations(operations: Sequence[Operation], shown: dict[int, Line]) -> set[tuple[str, str]]:
    moves = (each for each in operations if isinstance(each, Move) and each.fact in shown)
    return {(shown[move.fact].draft.entry.session_id, path) for move in moves if (path := tidy_path(move.path))}


def _weigh(
    drafts: Drafts, facts: Sequence[NewFact], relatives: Sequence[RelatedFact]
) -> tuple[list[NewFact], list[Rejected]]:
    """Refuses what only the stored facts can show to be wrong."""
    stored = {line.text: line for line in drafts.facts()}
    kept, rejected = [], []
    known = [each.text for each in relatives if each.text in stored and not stored[each.text].by_assistant]
    for fact in facts:
        by_assistant = fact.sources[0].role == ASSISTANT_ROLE
        if not stored.keys() >= set(fact.builds_on):
            # Someone may have deleted it to have it forgotten, so the reason does not repeat it either.
            rejected.append(Rejected(Rejection.BASIS_GONE, sources=fact.sources))
        elif by_assistant and _recalls(fact.text, " ".join(dict.fromkeys(known))):
            rejected.append(Rejected(Rejection.RECALLED, fact.text, fact.sources))
        else:
            kept.append(fact)
            if not by_assistant:
                known.append(fact.text)
    return kept, rejected


def _recalls(text: str, known: str) -> bool:
    """Whether it has no word of its own. A reworded recollection is for the distiller to call a duplicate."""
    text = text.removeprefix(ASSISTANT_PREFIX)
    return share_found(text, known) == 1 and keeps_particulars(text, known)


def _settle(drafts: Drafts, doubtful: Mapping[Line, Support], denied: set[Doubt]) -> list[Rejected]:
    refused = [line for line, doubt in doubtful.items() if doubt in denied]
    for line in refused:
        line.discard()
    for line in doubtful:
        line.doubt = None
    merge_repeats(drafts)
    return [Rejected(Rejection.UNSUPPORTED, line.text, line.sources) for line in refused]


def _add(drafts: Drafts, facts: Sequence[NewFact]) -> list[Line]:
    """Files the facts, and returns their lines: stored ones where the user only said it again."""
    lines = []
    for fact in facts:
        if fact.takes_back:
            draft = EntryDraft(ManagedMemoryEntry(path=fact.path))
        else:
            draft = drafts.open(fact.path, description=fact.description)
        line = Line("", fact.text, draft, list(fact.sources), fact.stated, is_new=True, takes_back=fact.takes_back)
        line.expire_time, line.standing, line.doubt = fact.expire_time, fact.standing, fact.doubt
        draft.file(line)
        lines.append(line)
    merge_repeats(drafts)
    return list(dict.fromkeys(line.survivor() for line in lines))
