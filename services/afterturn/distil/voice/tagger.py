"""Finds the words of a message that are not the user's, by reading them in their context. Every call blocks."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, pairwise

import numpy as np

from afterturn.distil.builtin.deberta import FIRST, SEPARATOR, Deberta
from afterturn.distil.builtin.loading import if_available, shared
from afterturn.search.embedding.vectors import Floats
from afterturn.transcripts.sentences import Span

_WORD = re.compile(r"\S{1,40}|(?<!\n\n)\n")
_LINE_BREAK = "¶"
_TOKENS_OF_A_WORD, _WORDS_OF_A_SET_OFF_RUN = 6, 20
# A long message is read in windows, each between what led up to it and the message's end.
_WHOLE_TOKENS, _WINDOW_TOKENS, _CONTEXT_TOKENS = 180, 110, 35
_OPENING_TOKENS, _TOKENS_INTO_A_PASTE = 12, 12
_WINDOWS_AT_EACH_END = 3
# What a change of voice must gain, in log odds summed over words.
_AFTER_A_SENTENCE, _AFTER_A_MARK, _BETWEEN_WORDS = 1.0, 3.0, 5.0


class Tagger:
    def __init__(self) -> None:
        self._model = Deberta("voices")
        self._other = self._model.labels.index("other")

    def others(self, text: str, set_off: Sequence[Span], chance: float) -> list[Span]:
        """`chance` is that of borrowed text, by other signs. Of a run that is set off, only the beginning is read."""
        spans = [*_words(text, set_off)]
        words = [text[start:end].replace("\n", _LINE_BREAK) for start, end in spans]
        encodings = self._model.tokenizer.encode_batch_fast(words, add_special_tokens=False)
        tokens = [encoding.ids[:_TOKENS_OF_A_WORD] for encoding in encodings]
        owners = np.repeat(np.arange(len(words)), [len(each) for each in tokens])
        sums = np.bincount(owners, self._log_odds([*chain(*tokens)]), len(words))
        odds = sums / np.bincount(owners, minlength=len(words)).clip(1) + np.log(chance / (1 - chance))
        voices = likeliest_voices(odds.tolist(), [_cost_of_change(*pair) for pair in pairwise(words)])
        runs = ([*run] for is_other, run in groupby(range(len(words)), voices.__getitem__) if is_other)
        return [(spans[run[0]][0], spans[run[-1]][1]) for run in runs]

    def _log_odds(self, tokens: list[int]) -> Floats:
        if len(tokens) <= _WHOLE_TOKENS:
            return self._read(tokens)
        odds = np.zeros(len(tokens), np.float32)
        starts = range(0, len(tokens), _WINDOW_TOKENS)
        unread = starts[_WINDOWS_AT_EACH_END:-_WINDOWS_AT_EACH_END]
        for start in starts:
            end = start + _WINDOW_TOKENS
            if start in unread:
                odds[start:end] = odds[start - _CONTEXT_TOKENS : start].mean()
                continue
            lead = _lead(tokens[:start], odds[:start])
            read = self._read(lead + tokens[start:end] + tokens[end:][-_CONTEXT_TOKENS:])
            odds[start:end] = read[len(lead) :][:_WINDOW_TOKENS]
        return odds

    def _read(self, tokens: list[int]) -> Floats:
        other = self._model.chances([FIRST, *tokens, SEPARATOR])[1:-1, self._other].clip(1e-4, 1 - 1e-4)
        odds: Floats = np.log(other / (1 - other))
        return odds


shared_tagger = shared(Tagger)
optional_tagger = if_available(shared_tagger, "Pasted text is recognised only by its layout.")


def likeliest_voices(odds: Sequence[float], costs: Sequence[float]) -> list[bool]:
    """Whether each word is another's, so that the odds gained less the cost of each change are highest (Viterbi)."""
    # How much better the best path to each word is if it ends in another's voice than in the user's.
    leads = [*odds[:1]]
    for each, cost in zip(odds[1:], costs, strict=True):
        leads.append(each + max(-cost, min(leads[-1], cost)))
    voices = [lead > 0 for lead in leads]
    for at in reversed(range(len(costs))):
        if abs(leads[at]) <= costs[at]:
            voices[at] = voices[at + 1]
    return voices


def _words(text: str, set_off: Sequence[Span]) -> Iterator[Span]:
    read = 0
    for start, end in (*set_off, (len(text), len(text))):
        yield from (word.span() for word in _WORD.finditer(text, read, start))
        yield from [word.span() for word in _WORD.finditer(text, start, end)][:_WORDS_OF_A_SET_OFF_RUN]
        read = end


def _cost_of_change(before: str, after: str) -> float:
    if _LINE_BREAK in (before, after) or before[-1] in ".!?:":
        return _AFTER_A_SENTENCE
    return _BETWEEN_WORDS if before[-1].isalnum() and after[0].isalnum() else _AFTER_A_MARK


def _lead(tokens: list[int], odds: Floats) -> list[int]:
    """The opening, which says what the message is; then the last tokens, or the beginning of a paste that goes on."""
    own = np.flatnonzero(odds < 0)
    end = (own[-1] if len(own) else 0) + _TOKENS_INTO_A_PASTE
    return tokens[:_OPENING_TOKENS] + tokens[_OPENING_TOKENS:end][-_CONTEXT_TOKENS:]
