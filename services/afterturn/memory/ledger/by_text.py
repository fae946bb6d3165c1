"""Works out what became of each fact in a write that gives only texts, as those stored by release 0.1.0 do."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence

from afterturn.formats import fact_lines
from afterturn.memory.entry import Entry
from afterturn.memory.fact import Fact, State
from afterturn.memory.revision import Revision


def names_by_text(
    revision: Revision, written: Sequence[Entry], deleted: Iterable[str], returning: Iterable[Fact] = ()
) -> dict[str, list[tuple[str, str]]]:
    """For `Revision.put`, by entry. A text that leaves one entry and appears in another is the same fact."""
    texts = {entry.entry_id: fact_lines.facts(entry.content) for entry in written}
    texts |= {entry_id: [] for entry_id in deleted}
    named: dict[str, list[tuple[str, str]]] = {entry_id: [] for entry_id in texts}
    loose: defaultdict[str, deque[str]] = defaultdict(deque)
    unclaimed = {entry_id: Counter(wanted) for entry_id, wanted in texts.items()}
    for entry_id, wanted in unclaimed.items():
        for line in revision.lines.get(entry_id, ()):
            if line.fact_id and wanted[line.text]:
                wanted[line.text] -= 1
                named[entry_id].append((line.text, line.fact_id))
            elif line.fact_id:
                loose[line.text].append(line.fact_id)
    for fact in returning:
        loose[fact.text].append(fact.id)
    for entry_id, wanted in unclaimed.items():
        named[entry_id] += ((text, loose[text].popleft()) for text in wanted.elements() if loose[text])
    return named


def infer_endings(revision: Revision) -> None:
    """A pipeline deletes nothing. A line that left was merged if its sources live on, and else superseded."""
    changed = list(revision.just_changed())
    stated = [
        fact for old, fact in changed if fact.state is State.CURRENT and fact.sources != (old.sources if old else ())
    ]
    holders = {source.fingerprint: fact for fact in stated for source in fact.sources}
    for _, fact in changed:
        if fact.state is not State.DELETED:
            continue
        holder = holders.get(fact.sources[0].fingerprint) if fact.sources else None
        later = [each for each in stated if each.last_stated_time >= fact.last_stated_time]
        if holder or not fact.sources:
            revision.set_fact(fact.but(state=State.MERGED, successor_id=holder.id if holder else None))
        elif len(later) == 1:
            revision.set_fact(fact.superseded_by(later[0]))
        else:
            end_time = min((each.last_stated_time for each in later), default=revision.now)
            revision.set_fact(fact.but(state=State.SUPERSEDED, end_time=end_time))
