"""Compares the words of two statements."""

import re

_WORD = re.compile(r"[\w$€£%+#-]+")
_CONTRACTIONS = {"n't": " not", "'m": " am", "'re": " are", "'ve": " have"}
_LEAD_IN = re.compile(r"(?:(?:by the way|btw|fyi|remember that|note that|also|and|so|oh|ok|please)[,:]? ){0,4}")
_FILLER = frozenset(["a", "an", "the", "really", "very", "always", "i", "my", "user", "am", "is", "are"])


def repeats(one: str, other: str) -> bool:
    """Whether the two differ only in contractions, a final "s", or words such as "by the way"."""
    return _words(one) == _words(other)


def adds_little(text: str, other: str) -> bool:
    """Whether two in three of the text's words stand in the other, so that a wrong merge would lose little."""
    own = set(_words(text))
    return 3 * len(own.intersection(_words(other))) >= 2 * len(own)


def _words(text: str) -> list[str]:
    text = _LEAD_IN.sub("", text.casefold().replace("’", "'"), count=1)
    for short, long in _CONTRACTIONS.items():
        text = text.replace(short, long)
    return [word.removesuffix("s") for word in _WORD.findall(text) if word not in _FILLER]
