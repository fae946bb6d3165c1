"""What can be compared in two texts without understanding them."""

import re
import unicodedata

from afterturn.transcripts.words import NEGATION, NUMBER_WORDS

_ENGLISH = re.compile(
    r"\b(?:the|and|you|with|have|that|this|our|are|for|it|of|from|always|(?-i:I)(?=['’ ]))\b", re.IGNORECASE
)
_FILLER = re.compile(
    r"an?|the|i|m|s|t|ve|ll|re|d|me|my|we|our|us|you|your|he|she|his|her|they|their|them|it|its|user|is|am|are|was|were"
    r"|be|been|has|have|had|do|does|did|don|doesn|not|to|of|in|on|at|for|with|by|from|as|and|or|that|this|so|very|really"
)
# What changes when "I am" becomes "Is" or "The user is".
_PERSON = re.compile(r"an?|the|i|im|m|s|re|me|my|we|our|us|user|is|am|are|do|does")
_THIRD_PERSON = {"has": "have", "ve": "have", "ive": "have", "doesn": "don", "their": "my", "them": "me"}
_DENSE_SCRIPT = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[{_DENSE_SCRIPT}]|[^\W_{_DENSE_SCRIPT}]+")
_MID_SENTENCE = re.compile(r"(?<=[\w,] )[^\W\d_]+")
# Symbols count: C is not C++, and a price in $ is not one in €.
_WORD_OR_SYMBOL = re.compile(rf"{_WORD.pattern}|(?<!\w)-(?=\d)|(?<=\d)[.,](?=\d)|[^\w\s.,!'’`。-]")


def estimate_tokens(text: str) -> int:
    """On the high side for English, and about right for other scripts and for code."""
    return len(text.encode()) // 3 + 1


def fold(text: str) -> str:
    """Equal for texts that differ only in case, spacing or a final stop."""
    return " ".join(text.casefold().split()).rstrip(".!。")


def looks_english(text: str) -> bool:
    return bool(_ENGLISH.search(text))


def slips_into_english(text: str, source: str) -> bool:
    """Whether a text is in English although its source is plainly in another language."""
    foreign = not looks_english(source) and any(letter.isalpha() and not letter.isascii() for letter in source)
    return foreign and (looks_english(text) or (text.isascii() and share_found(text, source) < 0.5))


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text).casefold())


def stems(text: str) -> list[str]:
    """The beginnings of the words that carry meaning: a crude stem that works in any language."""
    meaningful = (str(NUMBER_WORDS.get(word, word)) for word in words(text) if not _FILLER.fullmatch(word))
    return [re.sub(r"(?<=...)(?:ing|e[sd]?|s)$", "", word)[:5] for word in meaningful]


def share_found(text: str, within: str) -> float:
    """How much of a text's wording also stands in another."""
    wanted = set(stems(text))
    return len(wanted.intersection(stems(within))) / len(wanted) if wanted else 0.0


def restates(text: str, source: str) -> bool:
    """Whether a text is all of its source, in order, changed only in person, articles, case and punctuation.

    Nothing less is certain: one word left out can be "not", "if" or "sister".
    """
    return _skeleton(text) == _skeleton(source)


def may_be_in(text: str, other: str) -> bool:
    """Whether another text could hold all of this one: they share a word or part of one, all names, and any denial."""
    own, others = "".join(words(text)), "".join(words(other))
    names = (word.casefold() for word in _MID_SENTENCE.findall(text) if word[0].isupper() and stems(word))
    return (
        (any(stem in others for stem in stems(text)) or any(stem in own for stem in stems(other)))
        and all(name in others for name in names)
        and bool(NEGATION.search(text)) == bool(NEGATION.search(other))
    )


def _skeleton(text: str) -> str:
    tokens = (_THIRD_PERSON.get(token, token) for token in _WORD_OR_SYMBOL.findall(text.casefold()))
    kept = (str(NUMBER_WORDS.get(token, token)) for token in tokens if not _PERSON.fullmatch(token))
    # Letters are run together, so that "Next.js" is "nextjs".
    return "".join(f"{token} " if token.isdigit() else token.removesuffix("s") for token in kept)
