"""Tells a message that a framework stored again after a trim from one that the user said again.

The words are the same, so the circumstances decide. A framework puts messages back promptly and in order, perhaps
behind a summary. A person who repeats something has usually talked of other things first, and gets another answer.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta

PROMPTLY = timedelta(minutes=10)

# A summary can look like one exchange between user and assistant. Two are a conversation.
_EXCHANGES_OF_A_CONVERSATION = 2


@dataclass(frozen=True, slots=True)
class Removed:
    seq: int
    digest: int
    message_id: str | None
    by_latest_trim: bool


@dataclass(frozen=True, slots=True)
class Appended:
    seq: int
    digest: int
    message_id: str
    from_user: bool
    # The items of one append share it.
    append_time: datetime


@dataclass(slots=True)
class Matches:
    originals: dict[int, int] = field(default_factory=dict)
    """From the seq of an appended message to that of the removed one which it repeats."""
    renamed: set[int] = field(default_factory=set)
    """Those of them whose framework id is not the original's."""
    summaries: list[int] = field(default_factory=list)
    """The seqs of new messages that a framework put in front of the repeated ones."""
    final: bool = False
    """The conversation has moved on, so nothing appended later is a replay."""


def match(removed: list[Removed], appended: list[Appended], trim_time: datetime) -> Matches:
    """Both lists are oldest first. Takes time linear in their lengths."""
    pool, matches = _Pool(removed), Matches()
    tail = _longest_tail(removed, appended)
    # An exchange is a new message of the user's and its answer. Such an answer proves nothing when it comes again.
    answers: list[int] = []
    stock_answers: set[int] = set()
    exchanges, unanswered = 0, False
    # Indexes into `removed`: the user's last repeated message, the same as of earlier appends, and the last match.
    reached, passed, previous = -1, -1, None
    for at, message in enumerate(appended):
        if at and message.append_time != appended[at - 1].append_time:
            exchanges, passed = len(answers), reached
            if exchanges >= _EXCHANGES_OF_A_CONVERSATION:
                matches.final = True
                break
        if unanswered and not message.from_user:
            answers.append(message.digest)
            stock_answers.add(message.digest)
        following = appended[at + 1].digest if at + 1 < len(appended) else None
        index, in_company = pool.find(message.digest, previous, None if following in stock_answers else following)
        if at in tail and pool.has(tail[at]):
            index = tail[at]
        if index is not None:
            plausible_alone = not exchanges and _fits_alone(removed[index], message, trim_time)
            if index <= passed or not (in_company or plausible_alone):
                index = None
        if index is not None:
            pool.take(index)
            if message.from_user and reached < 0 and not exchanges:
                matches.summaries = _summaries(appended[:at], matches)
            matches.originals[message.seq] = removed[index].seq
            if removed[index].message_id != message.message_id:
                matches.renamed.add(message.seq)
            reached = index if message.from_user else reached
        unanswered = message.from_user and index is None
        previous = None if message.digest in stock_answers else index
    return matches


def _longest_tail(removed: list[Removed], appended: list[Appended]) -> dict[int, int]:
    """Where the longest tail of `removed` stands in `appended`, as a map from the latter's indexes to the former's.

    It settles which "yes" is which in a chat that repeats itself. This is the Knuth-Morris-Pratt search, backwards.
    """
    sequence = [*(each.digest for each in reversed(removed)), None, *(each.digest for each in reversed(appended))]
    lengths = [0] * len(sequence)
    for at in range(1, len(sequence)):
        length = lengths[at - 1]
        while length and sequence[at] != sequence[length]:
            length = lengths[length - 1]
        lengths[at] = length + (sequence[at] == sequence[length])
    from_each_start = lengths[: len(removed) : -1]
    length = max(from_each_start, default=0)
    start = from_each_start.index(length) if length else 0
    return {start + step: len(removed) - length + step for step in range(length)}


def _fits_alone(original: Removed, message: Appended, trim_time: datetime) -> bool:
    renamed = original.message_id and message.message_id and original.message_id != message.message_id
    return original.by_latest_trim and not renamed and message.append_time - trim_time <= PROMPTLY


def _summaries(before: list[Appended], matches: Matches) -> list[int]:
    """None if an old answer comes first: the message before that may be one that the user edited."""
    return [] if matches.originals else [message.seq for message in before]


class _Pool:
    """The removed messages that have not been repeated yet."""

    def __init__(self, removed: list[Removed]) -> None:
        self._digests = [message.digest for message in removed]
        self._taken: set[int] = set()
        self._indexes: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
        for index, digest in enumerate(self._digests):
            self._indexes[digest,].append(index)
            if index + 1 < len(removed):
                self._indexes[digest, self._digests[index + 1]].append(index)

    def find(self, digest: int, previous: int | None, following: int | None) -> tuple[int | None, bool]:
        """The likeliest original, and whether the message before or after it is repeated too."""
        after = None if previous is None else previous + 1
        if after is not None and after not in self._taken and self._digests[after : after + 1] == [digest]:
            return after, True
        if following is not None and (index := self._latest(digest, following)) is not None:
            return index, True
        return self._latest(digest), False

    def has(self, index: int) -> bool:
        return index not in self._taken

    def take(self, index: int) -> None:
        self._taken.add(index)

    def _latest(self, *digests: int) -> int | None:
        indexes = self._indexes[digests]
        while indexes and indexes[-1] in self._taken:
            indexes.pop()
        return indexes[-1] if indexes else None
