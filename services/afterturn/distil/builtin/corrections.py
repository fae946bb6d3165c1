"""Recognises plain corrections. A wrong one loses a true fact, so each rule asks for a close match."""

import re

from afterturn.distil.builtin.claims import WHEN, Claim, stems


def _stem_set(words: str) -> frozenset[str]:
    return frozenset(stems(words))


_NUMBER = re.compile(r"[$€£]?\d[\d.,:-]*(?:%|k|[ap]m|st|nd|rd|th)?")
_DAYS = _stem_set("monday tuesday wednesday thursday friday saturday sunday")
_MONTHS = _stem_set("january february march april may june july august september october november december")
_LINKS = _stem_set("is on at in to of for by as every")
_BEFORE_A_VALUE = _LINKS | _stem_set(
    "have within after before above below over under than need take cost last pay earn weigh size port"
)
_RANKING = _stem_set("over to than")
_CHOOSING = _stem_set("prefer use want is")
# Choosing one of a group means not choosing the others.
_RIVALS = [
    _stem_set(group)
    for group in (
        "email phone calls text messages sms chat slack post",
        "english german french spanish portuguese italian dutch czech polish chinese japanese",
        "euros dollars pounds francs yen eur usd gbp",
        "short brief concise long detailed",
        "morning afternoon evening",
        "metric imperial",
        "celsius fahrenheit",
        "kilometres kilometers miles",
        "formal informal casual",
        "with without",
        "single engaged married divorced",
        "tabs spaces",
        "dark light",
        "window aisle",
        "tea coffee",
    )
]

_SEVERAL_THINGS = re.compile(r"[,;]|\b(?:and|but|or|because|so|which|who|where|when)\b", re.IGNORECASE)
_ADDS = re.compile(r"\b(?:also|too|as well|another|second|sometimes|part[- ]time|on the side)\b", re.IGNORECASE)
_ONE_OF_SEVERAL = re.compile(r"'s |\b(?:order|ticket|case|booking|invoice|tracking|flight|other|second|old)\b")
_HAPPENED = re.compile(
    r"\b(?:i|we) (?:have )?(?:\w+(?<!e)ed|ran|went|got|had|took|made|met|won|saw|paid|spent|bought|sold|did|been)\b"
    r"|\b(?:was|were)\b",
    re.IGNORECASE,
)
_FOR_A_WHILE = re.compile(
    r"\b(?:when|as a (?:kid|child|teen\w*)|during|for (?:a|the|\w+) (?:week|month|year|summer)|on \w+s\b)"
)
_ONLY_DETAIL = re.compile(rf"(?: {WHEN}| (?:as an?|at|for) (?:(?! and )[\w -])+| with my \w+)?(?: {WHEN})?")


def repeats(one: Claim, other: Claim) -> bool:
    return (one.words, one.denied, one.rejected) == (other.words, other.denied, other.rejected)


def corrects(later: Claim, earlier: Claim) -> bool:
    if not later.words or not earlier.words or _ADDS.search(later.text):
        return False
    if later.words[0] != earlier.words[0] and not earlier.attribute:
        return False
    if later.words == earlier.words:
        return later.denied != earlier.denied and not _HAPPENED.search(earlier.text)
    if later.denied != earlier.denied:
        return later.denied and _ends(later, earlier)
    if later.attribute and later.attribute == earlier.attribute:
        return _sets_anew(later, earlier)
    if _changes_value(later, earlier):
        return True
    if later.denied or _SEVERAL_THINGS.search(earlier.text):
        return False
    return _leaves_employer(later, earlier) or _prefers_otherwise(later, earlier) or _swaps_choice(later, earlier)


def _ends(later: Claim, earlier: Claim) -> bool:
    """As "I no longer drink coffee" ends "I drink coffee every morning"."""
    if not later.marks_end or _SEVERAL_THINGS.search(earlier.text):
        return False
    ended = stems(re.split(r"[,;]| because | since ", later.text)[0])
    ended = tuple(word for word in ended if word not in ("have", "is", "not"))
    if earlier.attribute == "home":
        return ended[1:] == ("live", "in", *earlier.value)
    held = tuple(word for word in earlier.words if word not in ("have", "is"))
    detail = held[len(ended) :]
    return len(ended) > 1 and held[: len(ended)] == ended and (not detail or detail[0] in {*_LINKS, "name", "call"})


def _sets_anew(later: Claim, earlier: Claim) -> bool:
    """A new home, job or name, where the earlier fact says little else."""
    if set(later.value) <= set(earlier.value) or set(earlier.value) <= set(later.value) or "and" in earlier.value:
        return False
    loose_job = later.attribute == "job" and (later.topic_needed or earlier.topic_needed)
    if (loose_job or _ONE_OF_SEVERAL.search(later.attribute)) and not later.marks_change:
        return False
    return not _FOR_A_WHILE.search(later.rest) and bool(_ONLY_DETAIL.fullmatch(earlier.rest))


def _leaves_employer(later: Claim, earlier: Claim) -> bool:
    left = re.fullmatch(rf"I left (.+?)(?: {WHEN})?", later.text)
    return earlier.attribute == "employer" and left is not None and stems(left[1]) == earlier.value


def _changes_value(later: Claim, earlier: Claim) -> bool:
    """The same sentence with another number, day or month."""
    new, old = ([word for word in claim.words if word not in _LINKS] for claim in (later, earlier))
    if [_kind(word) or word for word in new] != [_kind(word) or word for word in old] or _HAPPENED.search(later.text):
        return False
    changed = [was for now, was in zip(new, old, strict=True) if now != was]
    if not changed or any(_is_the_subject(value, earlier) for value in changed):
        return False
    if later.marks_change:
        return True
    # Someone who swims on Mondays may swim on Fridays too, and one dated plan does not cancel another.
    may_recur = later.words[0] == "i" or bool({"close", "open", "off", "free"} & set(new))
    return len(changed) == 1 and not later.denied and not (may_recur and _kind(changed[0]) != "number")


def _kind(word: str) -> str:
    if _NUMBER.fullmatch(word):
        return "date" if word.count("-") == 2 else "number"
    return "day" if word in _DAYS else "month" if word in _MONTHS else ""


def _is_the_subject(value: str, claim: Claim) -> bool:
    """As 7 is in "Status 7 means returned" and in "I have a 7 year old"."""
    at = claim.words.index(value)
    before = claim.words[at - 1] if at else ""
    describes = re.search(rf"\ban? {re.escape(value)}\b", claim.text)
    return bool(describes) or not (before in _BEFORE_A_VALUE or _kind(before)) or "is" in claim.words[at:]


def _prefers_otherwise(later: Claim, earlier: Claim) -> bool:
    """As "I prefer coffee" does after "I prefer tea to coffee", or after "I prefer tea"."""
    (winner, loser), (old_winner, old_loser) = _ranking(later), _ranking(earlier)
    if not winner or not old_winner:
        return False
    if loser and old_loser:
        return _same_choice(winner, old_loser) and _same_choice(loser, old_winner)
    return _same_choice(winner, old_loser) or _same_choice(loser, old_winner) or _are_rivals(winner, old_winner)


def _ranking(claim: Claim) -> tuple[set[str], set[str]]:
    if claim.words[1:2] != ("prefer",) or _SEVERAL_THINGS.search(claim.text):
        return set(), set()
    choice = claim.words[2:]
    at = next((at for at, word in enumerate(choice) if at and word in _RANKING), len(choice))
    return set(choice[:at]), set(choice[at + 1 :] or claim.rejected)


def _same_choice(one: set[str], other: set[str]) -> bool:
    """As "phone" and "phone calls" are, but not "tea" and "tea at night"."""
    return bool(one and other) and (one <= other or other <= one) and not (one ^ other) & _LINKS


def _are_rivals(one: set[str], other: set[str]) -> bool:
    return not one & other and any(one | other <= group for group in _RIVALS)


def _swaps_choice(later: Claim, earlier: Claim) -> bool:
    """The same sentence with one thing in the place of another."""
    start = _shared_start(later.words, earlier.words)
    end = _shared_start(later.words[start:][::-1], earlier.words[start:][::-1])
    new, old = (set(claim.words[start : len(claim.words) - end]) for claim in (later, earlier))
    if not start or not new or not old:
        return False
    if later.rejected:
        return old <= set(later.rejected) <= set(earlier.words)
    subject, verb = earlier.words[0], earlier.words[1]
    if _are_rivals(new, old):
        return verb == "prefer" or (later.marks_change and (subject not in ("i", "we") or verb in _CHOOSING))
    # "I use Docker now" does not end "I use Vim"; it takes "for deploys" or the like to make them compete.
    only_one = verb == "drive" or (verb in ("prefer", "use") and end > 0) or earlier.words[start - 1] == "from"
    return later.marks_change and only_one and len(new) <= 2 and len(old) <= 2


def _shared_start(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    pairs = zip(one, other, strict=False)
    return next((at for at, (mine, theirs) in enumerate(pairs) if mine != theirs), min(len(one), len(other)))
