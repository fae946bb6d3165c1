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
_INTERCHANGEABLE = re.compile(
    r"\b(?:likes?|loves?|enjoys?|prefers?|wants?|would|should|please|always|usually|currently|now|still|also|just|again"
    r"|actually|named|called|owns?|got|works(?= as)|over|rather|than|instead|said|mentioned|remember|reminder)\b",
    re.IGNORECASE,
)
_DIRECTED = re.compile(
    r"\b(?:over|than|prefers?\b.*\bto|from|before|after|instead|not|then|if)\b|[^\0-\x7f]", re.IGNORECASE
)
_ADDITION = re.compile(
    r"\b(?:also|another|as well|in addition|too(?=\W*$)|také|taky|auch|aussi|también)\b", re.IGNORECASE
)
_ONE_OF_MANY = re.compile(r"\b(?:allerg|intoleran|(?:like|love|enjoy|hate|speak|play|collect)s?\b)", re.IGNORECASE)
_CHANGE = re.compile(
    r"\b(?:now|these days|any ?more|instead|actually|but|only|wrong|meant|correction|sorry"
    r"|changed|switched|moved|used to)\b",
    re.IGNORECASE,
)
_DENSE_SCRIPT = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[{_DENSE_SCRIPT}]|[^\W_{_DENSE_SCRIPT}]+")
_NUMBER = re.compile(r"\d+")
_THOUSANDS = re.compile(r"(?<=\d)[,. \u00a0\u202f](?=\d{3}(?!\d))")
_TOKEN = re.compile(r"/?\w[\w./@-]*\w", re.ASCII)
_IDENTIFIER = re.compile(r"[_@]|[A-Za-z]{2}\.[A-Za-z]{2}|^[A-Za-z]+-?\d|^/|/.*/|^\d+[a-f]+\d")
_NAME = re.compile(r"(?<=[\w,] )[^\W\d_]+")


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


def stems(text: str, letters: int = 5) -> list[str]:
    """The beginnings of the words that carry meaning: a crude stem that works in any language."""
    words = _WORD.findall(unicodedata.normalize("NFC", text).casefold())
    meaningful = (str(NUMBER_WORDS.get(word, word)) for word in words if not _FILLER.fullmatch(word))
    return [re.sub(r"(?<=...)(?:ing|e[sd]?|s)$", "", word)[:letters] for word in meaningful]


def share_found(text: str, within: str) -> float:
    """How much of a text's wording also stands in another."""
    wanted = set(stems(text))
    return len(wanted.intersection(stems(within))) / len(wanted) if wanted else 0.0


def numerals(text: str) -> set[int]:
    return {int(digits[:50]) for digits in _NUMBER.findall(_THOUSANDS.sub("", text))}


def numbers(text: str) -> set[int]:
    """Numerals, English number words and Chinese digits."""
    words = _WORD.findall(text.casefold())
    spelled = {NUMBER_WORDS[word] for word in words if word in NUMBER_WORDS}
    return numerals(text) | spelled | {int(unicodedata.numeric(word)) for word in words if word in "二三四五六七八九十"}


def identifiers(text: str) -> set[str]:
    """Table names, paths, addresses, codes: what no paraphrase or translation changes."""
    return {token.casefold() for token in _TOKEN.findall(text) if _IDENTIFIER.search(token)}


def names(text: str) -> set[str]:
    """The words that are capitalised in mid-sentence."""
    return {word.casefold() for word in _NAME.findall(text) if word[0].isupper() and stems(word)}


def says_no_more(text: str, other: str) -> bool:
    """Whether a text may be dropped as a duplicate of another. When in doubt, both stay."""
    if fold(text) == fold(other):
        return True
    own, others = (list(dict.fromkeys(stems(_INTERCHANGEABLE.sub(" ", each), letters=6))) for each in (text, other))
    # "Tea over coffee" is not "coffee over tea".
    in_order = own == [stem for stem in others if stem in own]
    return (
        bool(own)
        and set(own) <= set(others)
        and (in_order or not _DIRECTED.search(text))
        and names(text) <= set(_WORD.findall(other.casefold()))
        and numbers(text) == numbers(other)
        and identifiers(text) == identifiers(other)
        and bool(NEGATION.search(text)) == bool(NEGATION.search(other))
    )


def only_adds(earlier: str, later: str, later_quote: str) -> bool:
    """Whether a later fact plainly stands beside an earlier one, as a second allergy does."""
    if _CHANGE.search(f"{later} {later_quote}") or bool(NEGATION.search(earlier)) != bool(NEGATION.search(later)):
        return False
    one_of_many = set(stems(" ".join(_ONE_OF_MANY.findall(earlier)))) & set(stems(later))
    return bool(
        _ADDITION.search(later_quote) or (one_of_many and not numbers(earlier) and not _DIRECTED.search(earlier))
    )
