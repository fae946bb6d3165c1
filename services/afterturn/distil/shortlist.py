"""Chooses the facts that a distiller sees when it merges."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import chain

from afterturn.distil.contract import Fact, Shortlist
from afterturn.distil.drafts import Drafts, Line
from afterturn.distil.guards import FACT_CHARS
from afterturn.distil.wording import estimate_tokens
from afterturn.transcripts.secrets import holds_secret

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
        # An agent may have stored a secret, and no model is to see it.
        if len(line.text) > FACT_CHARS or holds_secret(line.text):
            continue
        token_budget -= estimate_tokens(line.text + line.draft.entry.path + line.heading) + _LINE_TOKENS
        if token_budget < 0:
            break
        chosen.append(line)
    shown = dict(enumerate(sorted(chosen, key=lambda line: line.stated), 1))
    facts = [
        Fact(number, line.text, line.draft.entry.path, _time(line), line in stated, line.heading, line.takes_back)
        for number, line in shown.items()
    ]
    on_show = {line.draft for line in chosen}
    return Shortlist(facts, [draft.entry.path for draft in oversized if draft in on_show]), shown


def _time(line: Line) -> datetime:
    return _EPOCH + timedelta(microseconds=line.stated[0] // 1000)
