"""Chooses the facts that a distiller sees when it merges."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from datetime import UTC, datetime, timedelta
from itertools import chain, zip_longest

from afterturn.distil.contract import ENTRY_CHARS, Board, Fact
from afterturn.distil.guards import FACT_CHARS
from afterturn.distil.notebook import Line, Notebook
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


async def find_relatives(notebook: Notebook, stated: Sequence[Line], relate: Relate) -> list[Line]:
    """The stored facts that bear on the stated ones or look alike, likeliest first."""
    stored = [line for line in notebook.facts() if not line.is_new]
    if len(stored) + len(stated) < 2 or not stored:
        return []
    if stated and len(stored) <= _FEW:
        return stored
    related = await relate([line.text for line in stated], _NEIGHBOURS, _PAIRS)
    by_rank = zip_longest(*(neighbours.facts for neighbours in related.neighbours))
    found: Iterable[RelatedFact | None] = chain(*by_rank, *((pair.first, pair.second) for pair in related.pairs))
    lines = {(line.page.entry.name, line.text): line for line in stored}
    return [line for fact in found if fact and (line := lines.get((fact.entry, fact.text)))]


def lay_out(
    notebook: Notebook, stated: Sequence[Line], relatives: Sequence[Line], token_budget: int
) -> tuple[Board, dict[int, Line]]:
    """The board, and the line behind each of its numbers."""
    oversized = [page for page in notebook.pages if not page.entry.pinned and len(page.content) > ENTRY_CHARS]
    movable = (line for page in oversized for line in page.facts if line.stands_alone)
    chosen = []
    for line in dict.fromkeys(chain(stated, relatives, movable)):
        # An agent may have stored a secret, and no model is to see it.
        if len(line.text) > FACT_CHARS or holds_secret(line.text):
            continue
        token_budget -= estimate_tokens(line.text + line.page.entry.path + line.heading) + _LINE_TOKENS
        if token_budget < 0:
            break
        chosen.append(line)
    shown = dict(enumerate(sorted(chosen, key=lambda line: line.latest), 1))
    facts = [
        Fact(number, line.text, line.page.entry.path, _time(line), line in stated, line.heading)
        for number, line in shown.items()
    ]
    pages = {line.page for line in chosen}
    return Board(facts, [page.entry.path for page in oversized if page in pages]), shown


def _time(line: Line) -> datetime:
    return _EPOCH + timedelta(microseconds=line.latest[0] // 1000)
