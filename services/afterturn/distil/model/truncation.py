"""Notices when an endpoint has cut a prompt to fit its context and said nothing, as Ollama does.

The only trace is `usage.prompt_tokens`, and we do not have the model's tokenizer. So a count that looks cut is
put to the test: the same prompt with padding gets the same count only if the endpoint is cutting.
"""

from collections.abc import Awaitable, Callable

_PADDING_TOKENS = 64
_PADDING = " and" * _PADDING_TOKENS
# Real text has between these many bytes for each token.
_DENSEST, _LOOSEST = 2, 5


class TruncationCheck:
    """For one model."""

    def __init__(self) -> None:
        self._cut_by_count: dict[int, bool] = {}

    async def was_cut(self, prompt_bytes: int, counted: int, count_with: Callable[[str], Awaitable[int]]) -> bool:
        """`count_with` sends the prompt again with some text added, and returns the endpoint's count."""
        too_few = counted > 1000 and prompt_bytes > _LOOSEST * counted
        if not too_few and not (_is_a_usual_limit(counted) and prompt_bytes > _DENSEST * counted):
            return False
        if counted not in self._cut_by_count:
            self._cut_by_count[counted] = abs(await count_with(_PADDING) - counted) < _PADDING_TOKENS // 2
        return self._cut_by_count[counted]


def _is_a_usual_limit(count: int) -> bool:
    """Contexts are set to round numbers, and a cut lands within a few tokens of one, or of its half."""
    return count > 500 and any((count + 1) % step <= 6 for step in (512, 500) if step == 512 or count > 1500)
