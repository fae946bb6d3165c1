"""What a distiller is shown and what it may propose. Nothing that it returns is trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from afterturn.errors import AfterturnError

ENTRY_CHARS = 4000
"""An entry longer than this is split."""


class DistillerError(AfterturnError):
    """This actor cannot be distilled now. The text quotes no conversation."""


class DistillerUnusableError(DistillerError):
    """No actor can be, as with a wrong key: the run should end."""


@dataclass(slots=True)
class WorkCounts:
    """Counts that grow as the work goes on, also when it then fails."""

    facts_rejected: int = 0
    items_in_other_languages: int = 0
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


@dataclass(frozen=True, slots=True)
class Sentence:
    """Something new that was said in the speaker's own voice, and the only thing that a fact can cite."""

    number: int
    quote: str
    """Verbatim, and free of secrets."""
    text: str
    """The quote on one line, with "yesterday" and the like turned into dates."""


@dataclass(frozen=True, slots=True)
class Turn:
    by_user: bool
    session: str
    time: datetime
    """In the speaker's time zone."""
    text: str
    """Free of secrets. Shortened when the turn is only context."""
    sentences: tuple[Sentence, ...] = ()
    """Empty for context: a turn that was read before or, without `remember_assistant`, the assistant's."""
    quoted: str = ""
    """What the user pasted, quoted or imagined in this turn, shortened. It is in neither `text` nor `sentences`."""


@dataclass(frozen=True, slots=True)
class Guidance:
    instructions: str = ""
    own_paths: Sequence[str] = ()
    """The actor's entries that can take more facts, last written first."""
    shared_paths: Sequence[str] = ()
    """Other paths that are common in the store."""
    known_facts: Sequence[str] = ()
    """Stored facts that bear on the conversation. Only a `Checker` is given any."""


@dataclass(frozen=True, slots=True)
class Candidate:
    """A proposed fact."""

    text: str
    cites: tuple[int, ...]
    path: str
    description: str = ""
    """For the entry, should this fact be the one that creates it."""
    expire_time: datetime | None = None
    """When something that is plainly temporary stops being true."""
    standing: bool | None = None
    """Whether it belongs in every context. None leaves that to `builtin`'s judgement."""
    takes_back: bool = False
    """It is no fact: the user withdraws something said earlier. It is shown for merging, and never stored."""
    builds_on: tuple[str, ...] = ()
    """The known facts that it takes details from."""


@dataclass(frozen=True, slots=True)
class Fact:
    """A stored or new fact, as it is shown for merging."""

    number: int
    text: str
    path: str
    time: datetime
    """When the user last said it, or else when it was written."""
    is_new: bool
    heading: str = ""
    """The section that it stands in, if its entry has several."""
    takes_back: bool = False
    """As in `Candidate`. Only `Retract.by` may name it."""
    expire_time: datetime | None = None


@dataclass(frozen=True, slots=True)
class Shortlist:
    """The new facts and the stored ones that bear on them or need tidying."""

    facts: Sequence[Fact]
    """Oldest first, numbered from 1. Word-for-word repeats are already merged."""
    oversized_paths: Sequence[str] = ()
    """Entries to split by moving facts out. Whatever is still too long afterwards is cut into numbered parts."""


@dataclass(frozen=True, slots=True)
class Duplicate:
    """`fact` says nothing that `of` does not: it goes, and `of` gains its sources."""

    fact: int
    of: int


@dataclass(frozen=True, slots=True)
class Supersede:
    """The two cannot both be true now. The earlier one goes, whichever of them that is."""

    fact: int
    replaces: int


@dataclass(frozen=True, slots=True)
class Retract:
    """The user's later words, `by`, withdraw `fact`. It goes, and its sources never bring it back."""

    fact: int
    by: int


@dataclass(frozen=True, slots=True)
class Move:
    """Files a fact under another path. An entry that loses its last fact is deleted."""

    fact: int
    path: str
    description: str = ""


Operation = Duplicate | Supersede | Retract | Move


class Distiller(Protocol):
    @property
    def token_budget(self) -> int:
        """About how many tokens of conversation, or of facts, one call may be shown."""

    async def distil(self, turns: Sequence[Turn], guidance: Guidance) -> Sequence[Candidate]:
        """The lasting facts in the turns' sentences."""

    async def merge(self, shortlist: Shortlist, guidance: Guidance) -> Sequence[Operation]:
        """What to change. A new fact that no operation removes is added under its path."""
