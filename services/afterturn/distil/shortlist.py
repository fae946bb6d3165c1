"""Chooses the facts that a distiller sees while it reads, and when it merges."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import chain, zip_longest

from afterturn.distil.contract import Fact, Shortlist
from afterturn.distil.drafts import Drafts, Line
from afterturn.distil.guards import FACT_CHARS
from afterturn.distil.wording import estimate_tokens
from afterturn.transcripts.secrets import holds_secret
from afterturn.v1.memory_ledger_pb2 import RelatedFact, RelateFactsResponse

_LINE_TOKENS = 10
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def lay_out(
    drafts: Drafts, stated: Sequence[Line], relatives: Sequence[Line], token_budget: int
) -> tuple[Shortlist, dict[int, Line]]:
    """The shortlist, and the line behind each of its numbers."""
    oversized = drafts.oversized
    movable = (line for draft in oversized for line in draft.facts if line.stands_alone)
    chosen = []
    for line in dict.fromkeys(chain(stated, relatives, movable)):
        if not _may_be_shown(line.text):
            continue
        token_budget -= estimate_tokens(line.text + line.draft.entry.path + line.heading) + _LINE_TOKENS
        if token_budget < 0:
            break
        chosen.append(line)
    shown = dict(enumerate(sorted(chosen, key=lambda line: line.stated), 1))
    facts = [_fact(number, line, is_new=line in stated) for number, line in shown.items()]
    on_show = {line.draft for line in chosen}
    return Shortlist(facts, [draft.entry.path for draft in oversized if draft in on_show]), shown


def known_facts(related: RelateFactsResponse, token_budget: int) -> list[str]:
    """Those to show beside a conversation."""
    chosen = []
    for text in dict.fromkeys(fact.text for fact in likeliest_first(related)):
        if _may_be_shown(text):
            token_budget -= estimate_tokens(text) + 2
            if token_budget < 0:
                break
            chosen.append(text)
    return chosen


def likeliest_first(related: RelateFactsResponse) -> list[RelatedFact]:
    by_rank = zip_longest(*(neighbours.facts for neighbours in related.neighbours))
    return [fact for fact in chain(*by_rank, *((pair.first, pair.second) for pair in related.pairs)) if fact]


def _may_be_shown(text: str) -> bool:
    """An agent may have stored a secret, and no model is to see it."""
    return len(text) <= FACT_CHARS and not holds_secret(text)


def _fact(number: int, line: Line, *, is_new: bool) -> Fact:
    time = _EPOCH + timedelta(microseconds=line.stated[0] // 1000)
    return Fact(number, line.text, line.draft.entry.path, time, is_new, line.heading, line.takes_back, line.expire_time)
