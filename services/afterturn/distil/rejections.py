"""Why a proposal is refused. A member's name labels the metric, and its value is what a person reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from afterturn.v1.memory_ledger_pb2 import LedgerSource


class Rejection(StrEnum):
    MALFORMED = "It is empty, or too long to be one fact."
    UNCITED = "It cites no sentence that can be a source."
    SECRET = "It holds a secret, such as a password or a key."
    INVENTED_NUMBER = "It has a number that is not in the words it cites."
    INVENTED_IDENTIFIER = "It has an address, path or code that is not in the words it cites."
    NOT_THE_USERS = "It repeats other text, such as the assistant's or something pasted, and not the words it cites."
    RECALLED = "The assistant only repeated what is already known."
    BASIS_GONE = "It builds on a stored fact that has since been changed or removed."
    UNSUPPORTED = "The words it cites do not support it."

    UNKNOWN_FACT = "A change named a fact that was not shown, or named one fact twice."
    PROTECTED = "It was not removed or moved: it is pinned, or belongs with the lines around it or to one session."
    NOT_THE_SAME = "It was not dropped as a duplicate: it says something that the other fact does not."
    NOT_EARLIER = "It was not removed: what would replace or withdraw it was not certainly said later."
    STILL_TRUE = "It was not removed: the model's check found that it still holds."
    USERS_WORD = "It was not removed: the assistant's words cannot replace what the user stated."
    OUTLASTS = "It was not removed: a temporary fact cannot replace a lasting one."
    TOO_MANY = "It was not removed: one statement may end only a few facts."
    BAD_MOVE = "It was not moved: the path is invalid or pinned, or the move would only rename an entry."


@dataclass(frozen=True, slots=True)
class Rejected:
    reason: Rejection
    text: str = ""
    """The proposed fact, or the one that a refused change would have removed or moved."""
    sources: Sequence[LedgerSource] = ()
    stays: bool = False
    """Whether it is the second kind."""
