"""Chooses the facts that a distiller sees when it merges."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from datetime import UTC, datetime, timedelta
from itertools import chain, zip_longest

from afterturn.distil.contract import ENTRY_CHARS, Fact, Shortlist
from afterturn.distil.drafts import Drafts, Line
from afterturn.distil.guards import FACT_CHARS
from afterturn.distil.wording import estimate_tokens
from afterturn.transcripts.secrets import holds_secret
from afterturn.v1.memory_ledger_pb2 import RelatedFact, RelateFactsResponse

Relate = Callable[[Sequence[str], int, int], Awaitable[RelateFactsResponse]]
"""Takes the new facts, how many neighbours to find for each, and how many look-alike pairs."""

_FEW = 12
_NEIGHBOURS = 6
_PAIRS = 20
_LINE_TOKENS = 10
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


async def find_relatives(drafts: Drafts, stated: Sequence[Line], relate: Relate) -> list[Line]:
    """The stored facts that bear on the stated ones or look alike, likeliest first."""
    stored = [line for line in drafts.facts() if not line.is_new]
    if len(stored) + len(stated) < 2 or not stored:
        return []
    if stated and len(stored) <= _FEW:
        return stored
    related = await relate([line.text for line in stated], _NEIGHBOURS, _PAIRS)
    by_rank = zip_longest(*(neighbours.facts for neighbours in related.neighbours))
    found: Iterable[RelatedFact | None] = chain(*by_rank, *((pair.first, pair.second) for pair in related.pairs))
    lines = {(line.draft.entry.name, line.text): line for line in stored}
    return [line for fact in found if fact and (line := lines.get((fact.entry, fact.text)))]


def lay_out(
    drafts: Drafts, stated: Sequence[Line], relatives: Sequence[Line], token_budget: int
) -> tuple[Shortlist, dict[int, Line]]:
    """The shortlist, and the line behind each of its numbers."""
    oversized = [draft for draft in drafts.entries if not draft.entry.pinned and len(draft.content) > ENTRY_CHARS]
    movable = (line for draft in oversized for line in draft.facts if line.stands_alone)
    chosen = []
    for line in dict.fromkeys(chain(stated, relatives, movable)):
        # An agent may have stored a secret, and no model is to see it.
        if len(line.text) > FACT_CHARS or holds_secret(line.text):
            continue
        token_budget -= estimate_tokens(line.text + line.draft.entry.path + line.heading) + _LINE_TOKENS
        if token_budget < 0:
            break
        chosen.append(line)
    shown = dict(enumerate(sorted(chosen, key=lambda line: line.latest), 1))
    facts = [
        Fact(number, line.text, line.draft.entry.path, _time(line), line in stated, line.heading)
        for number, line in shown.items()
    ]
    on_show = {line.draft for line in chosen}
    return Shortlist(facts, [draft.entry.path for draft in oversized if draft in on_show]), shown


def _time(line: Line) -> datetime:
    return _EPOCH + timedelta(microseconds=line.latest[0] // 1000)
