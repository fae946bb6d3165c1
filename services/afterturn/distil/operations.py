"""Checks each proposed operation and carries out those that lose nothing.

A line leaves the drafts in three ways only: as a duplicate of a line that stays, superseded by a later one, or
retracted by the user.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from afterturn.distil.contract import Duplicate, Move, Operation, Retract, Supersede
from afterturn.distil.drafts import Drafts, EntryDraft, Line
from afterturn.distil.paths import tidy_path
from afterturn.distil.wording import fold, only_adds, says_no_more
from afterturn.transcripts.secrets import holds_secret
from afterturn.v1.memory_ledger_pb2 import CommitStep
from afterturn.v1.memory_pb2 import FactChange

MAX_SUPERSEDED = 3
MAX_RETRACTED = 8


def merge_repeats(drafts: Drafts) -> None:
    """Merges word-for-word repeats that are new or within one entry. In two entries they may be about two things."""
    anywhere: dict[str, Line] = {}
    in_entry: dict[tuple[EntryDraft, str], Line] = {}
    for line in sorted(drafts.facts(), key=lambda line: line.is_new):
        wording = fold(line.text) if line.is_new or "\n" not in line.text else line.text
        first = in_entry.get((line.draft, wording)) or (anywhere.get(wording) if line.is_new else None)
        if first and _may_leave(line, first.draft):
            _absorb(drafts, line, first)
        else:
            anywhere.setdefault(wording, line)
            if line.stands_alone:
                in_entry[line.draft, wording] = line


class Editor:
    """Applies a distiller's operations to the lines that it was shown."""

    def __init__(self, drafts: Drafts, shown: Mapping[int, Line]) -> None:
        self.rejected = 0
        self.steps: list[CommitStep] = []
        """Ready to commit before whatever the drafts still holds."""
        self._drafts, self._shown = drafts, shown
        self._oversized = set(drafts.oversized)
        self._ended_by: Counter[Line] = Counter()

    def apply(self, operations: Sequence[Operation]) -> None:
        operations = list(dict.fromkeys(operations))
        self.rejected += sum(not self._duplicate(each) for each in operations if isinstance(each, Duplicate))
        pairs = [self._by_age(each) for each in operations if isinstance(each, Supersede)]
        retractions = [self._retraction(each) for each in operations if isinstance(each, Retract)]
        if any(pair and pair[0].is_new for pair in (*pairs, *retractions)):
            # A fact that is out of date on arrival is stored first, so that history has it.
            self.steps.append(self._drafts.take_step())
        self.rejected += sum(
            not (pair and self._end(*pair, FactChange.RETRACTED, MAX_RETRACTED)) for pair in retractions
        )
        self.rejected += sum(not (pair and self._end(*pair, FactChange.SUPERSEDED, MAX_SUPERSEDED)) for pair in pairs)
        self.rejected += sum(not self._move(each) for each in operations if isinstance(each, Move))

    def _lines(self, first: int, second: int) -> tuple[Line, Line] | None:
        if first == second or first not in self._shown or second not in self._shown:
            return None
        lines = self._shown[first].survivor(), self._shown[second].survivor()
        return None if any(line.takes_back for line in lines) else lines

    def _duplicate(self, operation: Duplicate) -> bool:
        if not (lines := self._lines(operation.fact, operation.of)):
            return False
        if lines[0] is lines[1]:
            return True
        # Of two that say the same, the stored one stays.
        for line, kept in sorted((lines, lines[::-1]), key=lambda pair: not pair[0].is_new):
            if _may_leave(line, kept.draft) and says_no_more(line.text, kept.text):
                _absorb(self._drafts, line, kept)
                return True
        return False

    def _by_age(self, operation: Supersede) -> tuple[Line, Line] | None:
        """The earlier line and the later one, if that is certain."""
        if lines := self._lines(operation.replaces, operation.fact):
            for earlier, later in (lines, lines[::-1]):
                if earlier.stated < later.stated and _may_supersede(earlier, later):
                    return earlier, later
        return None

    def _retraction(self, operation: Retract) -> tuple[Line, Line] | None:
        """The fact, and the user's words in this window that withdraw it."""
        if operation.fact not in self._shown or operation.by not in self._shown:
            return None
        line, by = self._shown[operation.fact].survivor(), self._shown[operation.by].survivor()
        in_order = by.is_new and line.stated < by.stated
        return (line, by) if in_order and not (line.takes_back or line.leads or line.draft.entry.pinned) else None

    def _end(self, line: Line, by: Line, action: "FactChange.Action.V", at_most: int) -> bool:
        if line.has_ended:
            return True
        if self._ended_by[by] >= at_most:
            return False
        self._ended_by[by] += 1
        self._drafts.end(line, action, by)
        return True

    def _move(self, operation: Move) -> bool:
        line, path = self._shown.get(operation.fact), tidy_path(operation.path)
        if not line or line.takes_back or not path or holds_secret(path):
            return False
        source = line.draft
        if line.has_ended or path == source.entry.path:
            return True
        target = self._drafts.find(path, source.entry.session_id)
        # Entries are merged and split, never renamed.
        allowed = line.is_new or source in self._oversized or (target and target.entry.etag)
        if not allowed or (target and target.entry.pinned):
            return False
        target = self._drafts.open(path, source.entry.session_id, operation.description)
        if not _may_leave(line, target):
            return False
        source.lines.remove(line)
        target.file(line)
        if not line.is_new:
            _pass_on_description(source, target)
        return True


def _may_leave(line: Line, destination: EntryDraft) -> bool:
    entry = line.draft.entry
    same_scope = line.is_new or entry.session_id == destination.entry.session_id
    return same_scope and line.stands_alone and not entry.pinned


def _may_supersede(earlier: Line, later: Line) -> bool:
    quotes = " ".join(source.quote for source in later.sources)
    return not (earlier.draft.entry.pinned or earlier.leads or only_adds(earlier.text, later.text, quotes))


def _absorb(drafts: Drafts, line: Line, kept: Line) -> None:
    drafts.end(line, FactChange.MERGED, kept)
    if kept.draft.entry.pinned:
        return
    known = {source.fingerprint for source in kept.sources}
    kept.sources += [source for source in line.sources if source.fingerprint not in known]
    kept.stated = max(kept.stated, line.stated)
    if kept.expire_time and line.expire_time:
        kept.expire_time = max(kept.expire_time, line.expire_time)
    if not line.is_new:
        _pass_on_description(line.draft, kept.draft)


def _pass_on_description(source: EntryDraft, target: EntryDraft) -> None:
    if not any(line.text for line in source.lines):
        target.inherit_description(source)
