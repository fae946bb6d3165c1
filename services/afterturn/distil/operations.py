"""Carries out the proposed operations that code allows and the check confirms.

A line leaves the drafts in three ways only: as a duplicate of a line that stays, superseded by a later one, or
retracted by the user.
"""

from collections import Counter
from collections.abc import Container, Mapping, Sequence

from afterturn.distil.contract import Move, Operation
from afterturn.distil.doubts import Doubt
from afterturn.distil.drafts import Drafts, EntryDraft, Line
from afterturn.distil.paths import tidy_path
from afterturn.distil.rejections import Rejected, Rejection
from afterturn.distil.removals import Removal, may_leave, removal_for
from afterturn.distil.wording import fold, may_be_in, share_found
from afterturn.transcripts.secrets import holds_secret
from afterturn.v1.memory_ledger_pb2 import CommitStep
from afterturn.v1.memory_pb2 import FactChange

MAX_SUPERSEDED = 3
MAX_RETRACTED = 8


def merge_repeats(drafts: Drafts) -> None:
    """Merges word-for-word repeats that are new or within one entry. In two entries they may be about two things."""
    anywhere: dict[str, Line] = {}
    in_entry: dict[tuple[EntryDraft, str], Line] = {}
    for line in sorted((line for line in drafts.facts() if not line.doubt), key=lambda line: line.is_new):
        wording = fold(line.text) if line.is_new or "\n" not in line.text else line.text
        first = in_entry.get((line.draft, wording)) or (anywhere.get(wording) if line.is_new else None)
        if first and may_leave(line, first.draft):
            _absorb(drafts, line, first)
        else:
            anywhere.setdefault(wording, line)
            if line.stands_alone:
                in_entry[line.draft, wording] = line


class Editor:
    """Applies a distiller's operations to the lines that it was shown.

    It is `wary` of a language model, which can be talked into a wrong merge and then into confirming it.
    """

    def __init__(
        self, drafts: Drafts, shown: Mapping[int, Line], operations: Sequence[Operation], *, wary: bool
    ) -> None:
        self.rejected: list[Rejected] = []
        self.steps: list[CommitStep] = []
        """Ready to commit before whatever the drafts still holds."""
        self._drafts, self._shown, self._wary = drafts, shown, wary
        self._oversized = set(drafts.oversized)
        self._ended_by: Counter[Line] = Counter()
        self._moves = [each for each in dict.fromkeys(operations) if isinstance(each, Move)]
        proposed = [removal_for(each, shown) for each in dict.fromkeys(operations) if not isinstance(each, Move)]
        self.rejected += [Rejected(Rejection.UNKNOWN_FACT)] * proposed.count(None)
        self._removals = {each: each.doubt() for each in dict.fromkeys(proposed) if each and self._allows(each)}

    @property
    def doubts(self) -> list[Doubt]:
        return [doubt for doubt in self._removals.values() if doubt]

    def apply(self, denied: Container[Doubt]) -> None:
        """The new facts' own doubts are settled first: one that was refused has ended, and ends nothing."""
        confirmed = []
        for removal, doubt in self._removals.items():
            if removal.line.survivor().has_ended or removal.by.survivor().has_ended:
                continue
            if doubt and doubt in denied:
                merges = removal.action == FactChange.MERGED
                self._reject(Rejection.NOT_THE_SAME if merges else Rejection.STILL_TRUE, removal)
            else:
                confirmed.append(removal)
        self._merge([removal for removal in confirmed if removal.action == FactChange.MERGED])
        endings = (removal.of_survivors() for removal in confirmed if removal.action != FactChange.MERGED)
        self._end([removal for removal in endings if self._allows(removal)])
        for move in self._moves:
            line = self._shown.get(move.fact)
            if not line or line.takes_back:
                self.rejected.append(Rejected(Rejection.UNKNOWN_FACT))
            elif not self._move(line, move):
                self.rejected.append(Rejected(Rejection.BAD_MOVE, line.text, stays=True))

    def _allows(self, removal: Removal) -> bool:
        obstacle = removal.obstacle()
        if not obstacle and self._wary and removal.action == FactChange.MERGED:
            obstacle = None if may_be_in(removal.line.text, removal.by.text) else Rejection.NOT_THE_SAME
        if obstacle is Rejection.RECALLED:
            if not removal.line.has_ended:
                removal.line.discard()
                self.rejected.append(Rejected(obstacle, removal.line.text, removal.line.sources))
        elif obstacle:
            self._reject(obstacle, removal)
        return not obstacle

    def _reject(self, reason: Rejection, removal: Removal) -> None:
        cited = removal.by.sources if removal.by.is_new else ()
        self.rejected.append(Rejected(reason, removal.line.text, tuple(cited), stays=True))

    def _merge(self, removals: Sequence[Removal]) -> None:
        new = (removal for removal in removals if removal.line.is_new and not removal.line.has_ended)
        if self._wary and any(share_found(removal.line.text, removal.by.text) < 1 for removal in new):
            # A new fact that goes with words of its own is stored first, so that a wrong merge can be reverted.
            self.steps.append(self._drafts.take_step())
        for proposed in removals:
            removal = proposed.of_survivors()
            if not proposed.line.has_ended and removal.line is not removal.by and self._allows(removal):
                _absorb(self._drafts, removal.line, removal.by)

    def _end(self, removals: Sequence[Removal]) -> None:
        if any(removal.line.is_new for removal in removals):
            # A fact that is out of date on arrival is stored first, so that history has it.
            self.steps.append(self._drafts.take_step())
        for removal in sorted(removals, key=lambda removal: removal.action != FactChange.RETRACTED):
            if removal.line.has_ended:
                continue
            at_most = MAX_RETRACTED if removal.action == FactChange.RETRACTED else MAX_SUPERSEDED
            if self._ended_by[removal.by] >= at_most:
                self._reject(Rejection.TOO_MANY, removal)
                continue
            self._ended_by[removal.by] += 1
            self._drafts.end(removal.line, removal.action, removal.by)

    def _move(self, line: Line, operation: Move) -> bool:
        path = tidy_path(operation.path)
        if not path or holds_secret(path):
            return False
        source = line.draft
        if line.has_ended or path == source.entry.path:
            return True
        target = self._drafts.find(path, source.entry.session_id)
        # Entries are merged and split, never renamed.
        allowed = line.is_new or source in self._oversized or (target and target.entry.etag)
        if not allowed or (target and target.is_protected):
            return False
        target = self._drafts.open(path, source.entry.session_id, operation.description)
        if not may_leave(line, target):
            return False
        source.lines.remove(line)
        target.file(line)
        if not line.is_new:
            _pass_on_description(source, target)
        return True


def _absorb(drafts: Drafts, line: Line, kept: Line) -> None:
    drafts.end(line, FactChange.MERGED, kept)
    if kept.draft.is_protected:
        return
    known = {source.fingerprint for source in kept.sources}
    kept.sources += [source for source in line.sources if source.fingerprint not in known]
    kept.stated = max(kept.stated, line.stated)
    kept.standing = line.standing or kept.standing
    if kept.expire_time and line.expire_time:
        kept.expire_time = max(kept.expire_time, line.expire_time)
    if not line.is_new:
        _pass_on_description(line.draft, kept.draft)


def _pass_on_description(source: EntryDraft, target: EntryDraft) -> None:
    if not any(line.text for line in source.lines):
        target.inherit_description(source)
