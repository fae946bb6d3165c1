"""Shows changes to memory as diffs."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from afterturn.cli import output

if TYPE_CHECKING:
    from afterturn.client import types

_CONTEXT_LINES = 2
_STYLES = {"+": "green", "-": "red", " ": "dim"}


def print_change(change: "types.Change") -> None:
    for entry in change.entries:
        verb = "updated" if entry.before and entry.after else "added" if entry.after else "deleted"
        output.say(f"{change.actor_id}  {entry.path}  ({verb})", "bold")
        for mark, line in _diff(_lines(entry.before), _lines(entry.after)):
            output.say(f"{mark} {line}", _STYLES[mark])
        output.say("")


def totals(counts: "types.Change | types.RunStats") -> str:
    added = output.counted(counts.entries_added, "entry", "entries")
    return f"{added} added, {counts.entries_updated:,} updated, {counts.entries_deleted:,} deleted"


def _lines(entry: "types.Entry | None") -> list[str]:
    if entry is None:
        return []
    description = [f"(description: {output.shortened(entry.description, 200)})"] if entry.description else []
    return [*description, *(["(pinned)"] if entry.pinned else []), *entry.content.splitlines()]


def _diff(before: list[str], after: list[str]) -> Iterator[tuple[str, str]]:
    for index, group in enumerate(SequenceMatcher(None, before, after).get_grouped_opcodes(_CONTEXT_LINES)):
        if index:
            yield " ", "…"
        for operation, old_start, old_end, new_start, new_end in group:
            yield from ((" " if operation == "equal" else "-", line) for line in before[old_start:old_end])
            if operation != "equal":
                yield from (("+", line) for line in after[new_start:new_end])
