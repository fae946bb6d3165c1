"""Takes back one change, fact by fact, and leaves what was written since."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

from msgspec import structs

from afterturn.memory.change import Change
from afterturn.memory.entry import Edit
from afterturn.memory.fact import Fact, FactEvent, State
from afterturn.memory.lines import Line, align, join
from afterturn.memory.revision import Revision

# An entry's lines before a change and after it.
Sides = tuple[list[Line], list[Line]]


class Overtaken(Exception):
    """Something later stands in the way of a revert."""

    def __init__(self, path: str, problem: str, *, change_uid: int = 0, entry_id: str = "") -> None:
        self.path, self.problem, self.change_uid, self.entry_id = path, problem, change_uid, entry_id


def undo(revision: Revision, change: Change, events: Sequence[FactEvent], sides: Mapping[str, Sides]) -> None:
    """The revision must hold the change's entries that still exist, and the facts of its events."""
    retyped = _retyped(revision, sides)
    facts = [
        _undone(revision, structs.replace(each, fact_id=retyped.get(each.fact_id, each.fact_id))) for each in events
    ]
    ended = {fact.id for fact in facts if fact.state is not State.CURRENT}
    homes = {fact.id: fact.entry_id for fact in [*revision.facts.values(), *facts] if fact.state is State.CURRENT}
    homes = {fact_id: entry_id for fact_id, entry_id in homes.items() if fact_id not in ended}
    for edit in change.edits:
        entry_id = edit.entry.entry_id
        before, after = (
            [structs.replace(line, fact_id=line.fact_id and retyped.get(line.fact_id, line.fact_id)) for line in side]
            for side in sides[entry_id]
        )
        current = revision.lines.get(entry_id, [])
        if _keys(after) == _keys(current) and join(after) == join(current):
            lines = before
        elif change.reverted:
            raise Overtaken(edit.entry.path, "has had this change undone", entry_id=entry_id)
        else:
            lines = _undone_lines(before, after, current)
        _undo_entry(revision, edit, [line for line in lines if not line.fact_id or homes.get(line.fact_id) == entry_id])
    for fact in facts:
        placed = revision.facts[fact.id]
        if fact.state is State.CURRENT and placed.state is not State.CURRENT:
            raise Overtaken(fact.path, "has no place for a fact that would come back", entry_id=fact.entry_id)
        revision.set_fact(fact.but(position=placed.position, heading=placed.heading, searched=placed.searched))


def _retyped(revision: Revision, sides: Mapping[str, Sides]) -> dict[str, str]:
    """Where someone has typed an entry back to what the change left, its new facts stand in for the old ones."""
    return {
        then.fact_id: now.fact_id
        for entry_id, (_, after) in sides.items()
        if join(after) == join(current := revision.lines.get(entry_id, []))
        for then, now in zip(after, current, strict=False)
        if then.fact_id and now.fact_id and then.raw == now.raw
    }


def _undone(revision: Revision, event: FactEvent) -> Fact:
    fact = revision.facts.get(event.fact_id)
    if fact is None:
        raise Overtaken(event.after.path, "has lost a fact of this change", entry_id=event.after.entry_id)
    if event.before != event.after:
        # Nobody's work is lost if a fact that this change added has only run out since.
        ran_out = event.before is None and fact.state is State.EXPIRED
        if (fact.but(state=State.CURRENT, end_time=None) if ran_out else fact).version != event.after != fact.version:
            raise Overtaken(event.after.path, "holds a fact that has changed since", change_uid=fact.change_uid)
        fact = fact.but(**structs.asdict(event.before)) if event.before else fact.but(state=State.DELETED)
        if event.after.state is State.EXPIRED and fact.state is State.CURRENT:
            fact = fact.but(expire_time=None)
    gained = set(event.gained)
    return fact.but(sources=tuple(source for source in fact.sources if source not in gained)).with_sources(event.lost)


def _undo_entry(revision: Revision, edit: Edit, lines: list[Line]) -> None:
    """Keeps a description or a pin that came later."""
    before, after, entry_id = edit.before, edit.after, edit.entry.entry_id
    current = revision.entries.get(entry_id)
    if current and (after is None or current.place != after.place):
        raise Overtaken(edit.entry.path, "has had its place taken", entry_id=entry_id)
    if current is None:
        if before is None or (after and not any(line.fact_id for line in lines)):
            raise Overtaken(edit.entry.path, "has been deleted since", entry_id=entry_id)
        revision.put_lines(before, lines)
    elif before and after:
        labels = {name: getattr(before, name) for name in ("description", "pinned")}
        changed = {name: value for name, value in labels.items() if value != getattr(after, name)}
        put = revision.put_lines_or_delete if before.content.strip() else revision.put_lines
        put(structs.replace(current, **changed, content=before.content), lines)
    elif any(line.raw.strip() for line in lines):
        revision.put_lines(current, lines)
    else:
        revision.delete(entry_id)


def _undone_lines(before: list[Line], after: list[Line], current: list[Line]) -> list[Line]:
    """A three-way merge: the current lines, less what the change added, with what it removed back in its place."""
    before, after, current = (_one_by_one(side) for side in (before, after, current))
    stayed = {old: new for new, old in align(_keys(before), _keys(after)).items()}
    # A line that was too far down to be a fact may have moved up and become one.
    known = set(_keys(after))
    keys_now = [line.fact_id if line.fact_id in known else (line.raw,) for line in current]
    standing_at = {then: now for now, then in align(_keys(after), keys_now).items()}
    by_fact = {line.fact_id: index for index, line in enumerate(current)}
    standing_at |= {
        then: by_fact[line.fact_id] for then, line in enumerate(after) if line.fact_id in by_fact and line.text
    }
    untouched = {then: now for then, now in standing_at.items() if after[then].text in ("", current[now].text)}
    kept = dict(enumerate(current))
    for then in untouched.keys() - set(stayed.values()):
        del kept[untouched[then]]

    present = {line.fact_id for line in kept.values() if line.fact_id}
    restored_below: defaultdict[int, list[Line]] = defaultdict(list)
    anchor = -1
    for index, line in enumerate(before):
        if index not in stayed:
            if line.fact_id not in present:
                restored_below[anchor].append(line)
        elif (then := stayed[index]) in standing_at:
            anchor = standing_at[then]
            if then in untouched and line.raw != after[then].raw:
                kept[anchor] = line
    lines = restored_below[-1]
    for index in range(len(current)):
        lines += [*([kept[index]] if index in kept else []), *restored_below[index]]
    # The newline that once ended the entry must not come back as a blank line in its middle.
    final_newline = before[-1] if before and not before[-1].raw else None
    return [line for line in lines if line is not final_newline or line is lines[-1]]


def _one_by_one(lines: list[Line]) -> list[Line]:
    """With each line that is no fact apart."""
    return [each for line in lines for each in ([line] if line.text else map(Line, line.raw.split("\n")))]


def _keys(lines: list[Line]) -> list[Hashable]:
    return [line.fact_id or (line.raw,) for line in lines]
