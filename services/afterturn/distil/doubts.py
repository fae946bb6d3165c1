"""Questions of meaning, which code cannot answer, and who can."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable


@dataclass(frozen=True, slots=True)
class Support:
    """Does all of `fact` follow from what was said?"""

    fact: str
    said: str
    before: str = ""
    """What the words answer or refer to, each part with its speaker. Never pasted text."""
    by_user: bool = True


@dataclass(frozen=True, slots=True)
class Ending:
    """Does what was said later correct, end or withdraw `fact`?"""

    fact: str
    said: str
    before: str = ""
    later_fact: str = ""
    """What was made of the words, unless they only take something back."""


Doubt = Support | Ending


@runtime_checkable
class Checker(Protocol):
    """A distiller that writes in words of its own. It is shown stored facts as it reads, and asked when in doubt."""

    async def check(self, doubts: Sequence[Doubt]) -> Sequence[bool]:
        """The answer to each."""
