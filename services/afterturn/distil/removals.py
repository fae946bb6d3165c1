"""Which of the removals that a distiller proposes code allows, and what stays in doubt about each."""

from collections.abc import Mapping
from dataclasses import dataclass

from afterturn.distil.contract import Duplicate, Retract, Supersede
from afterturn.distil.doubts import Doubt, Ending, Support
from afterturn.distil.drafts import EntryDraft, Line
from afterturn.distil.particulars import keeps_particulars
from afterturn.distil.rejections import Rejection
from afterturn.distil.wording import restates, share_found
from afterturn.v1.memory_pb2 import FactChange


@dataclass(frozen=True, slots=True)
class Removal:
    """`line` would leave because of `by`."""

    action: "FactChange.Action.V"
    line: Line
    by: Line

    def of_survivors(self) -> "Removal":
        return Removal(self.action, self.line.survivor(), self.by.survivor())

    def obstacle(self) -> Rejection | None:
        line, by = self.line, self.by
        if line is by or line.takes_back or (by.takes_back and self.action != FactChange.RETRACTED):
            return Rejection.UNKNOWN_FACT
        if by.by_assistant and not line.by_assistant:
            return Rejection.USERS_WORD
        if self.action == FactChange.MERGED:
            return self._obstacle_to_merging()
        if line.leads or line.draft.is_protected:
            return Rejection.PROTECTED
        if line.stated >= by.stated or (self.action == FactChange.RETRACTED and not by.is_new):
            return Rejection.NOT_EARLIER
        return Rejection.OUTLASTS if self.action == FactChange.SUPERSEDED and self._outlasts() else None

    def doubt(self) -> Doubt | None:
        line, by = self.line, self.by
        if self.action == FactChange.MERGED:
            return None if restates(line.text, by.text) else Support(line.text, by.text)
        if by.takes_back and by.doubt:
            return Ending(line.text, by.doubt.said, by.doubt.before)
        said = " ".join(source.quote for source in by.sources) if by.is_new else by.text
        return Ending(line.text, said, later_fact="" if restates(by.text, said) else by.text)

    def _obstacle_to_merging(self) -> Rejection | None:
        line, kept = self.line, self.by
        if line.by_assistant and not kept.by_assistant and line.is_new:
            return Rejection.RECALLED
        if line.by_assistant != kept.by_assistant or not keeps_particulars(line.text, kept.text):
            return Rejection.NOT_THE_SAME
        if not may_leave(line, kept.draft):
            return Rejection.PROTECTED
        return Rejection.OUTLASTS if self._outlasts() and not line.is_new else None

    def _outlasts(self) -> bool:
        return bool(self.by.expire_time and not self.line.expire_time)


def removal_for(operation: Duplicate | Supersede | Retract, shown: Mapping[int, Line]) -> Removal | None:
    """Nothing if it names a fact that was not shown."""
    try:
        match operation:
            case Retract(fact, by):
                return Removal(FactChange.RETRACTED, shown[fact], shown[by])
            case Supersede(fact, replaces):
                earlier, later = sorted((shown[replaces], shown[fact]), key=lambda line: line.stated)
                return Removal(FactChange.SUPERSEDED, earlier, later)
            case Duplicate(fact, of):
                return _merger(shown[fact], shown[of])
    except KeyError:
        return None


def may_leave(line: Line, destination: EntryDraft) -> bool:
    same_scope = line.is_new or line.draft.entry.session_id == destination.entry.session_id
    return same_scope and line.stands_alone and not line.draft.is_protected


def _merger(line: Line, kept: Line) -> Removal:
    """Where either could go, the stored one stays, and with it its name."""
    proposed, turned = Removal(FactChange.MERGED, line, kept), Removal(FactChange.MERGED, kept, line)
    if kept.is_new and kept.by_assistant and not line.by_assistant:
        return turned
    could_turn = share_found(kept.text, line.text) == 1 and not turned.obstacle()
    return turned if could_turn and (proposed.obstacle() or (kept.is_new and not line.is_new)) else proposed
