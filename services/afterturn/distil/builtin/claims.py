"""Reduces a plain English statement to a form in which two of them can be compared."""

import re
from dataclasses import dataclass

import Stemmer

from afterturn.transcripts.words import NUMBER_WORDS


def _rule(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


WHEN = (
    r"(?:[Oo]n|[Ii]n|[Ss]ince|[Ll]ast|[Tt]his) (?:the (?:week|weekend) of )?"
    r"(?:[\d-]+|[A-Z]\w+(?: \d{4})?|spring|summer|autumn|fall|winter)"
)
"""A point in time, as it reads once relative dates are resolved."""

_LEAD_IN = _rule(
    r"^(?:(?:no|nope|oh|ok|okay|yes|yeah|hi|hello|hey|well|sorry|wait|wrong|correction|(?:quick )?update|(?:big )?news"
    r"|wrong \w+|scratch that|change of plans?|my mistake|guess what|i changed my mind)[,:;!.-]+ "
    r"|(?:actually|so|and|but|please|btw|fyi|by the way|i meant|remember that|note that)[,:]? )+"
)
_CHANGE = _rule(
    r",? ?\b(?:from now on|going forward|these days|nowadays|now|actually|instead(?! of)|any ?more|after all|again)\b"
)
_CORRECTS = _rule(r"(?:no|nope|sorry|wrong|correction|(?:quick )?update|scratch that|change of plans?|i meant)\b")
_ENDED = _rule(r"\b(?:no longer|any ?more|stop(?:ped)?|quit|g[ai]ven? up)\b")
_REJECTED = _rule(r"(?:, (?:and )?not|,? instead of|,? rather than) ([^,]+)$")
_REWRITES = [
    (_rule(pattern), replacement)
    for pattern, replacement in (
        (r"^(?:the )?user's\b", "my"),
        (r"^(?:the )?user is\b|\bi'?m\b", "I am"),
        (r"^(?:the )?user\b|^(?=(?:lives|works|prefers|likes) )", "I "),
        (rf"^((?-i:{WHEN})),? ((?:i|we)\b.*)", r"\2 \1"),
        (r"^(\w+(?: \w+)?) is ((?:my|our) (?:new )?(?:manager|boss|supervisor))$", r"\2 is \1"),
        (r"^my home is in\b", "I live in"),
        (r"^(i|we) left (\w+) and (?:moved|relocated) to\b", r"\1 moved from \2 to"),
        (r"^i(?: have|'ve)? (?:quit|left|resigned from) (?:my job at )?(?=(?-i:[A-Z]))", "I left "),
        (r"'ve\b", " have"),
        (r"'re\b", " are"),
        (r"\b(name|it|that)'s\b", r"\1 is"),
        (r"\b(?:can't stand|hates?|dislikes?|detests?)\b", "not like"),
        (r"\b(?:loves?|enjoys?|adores?|am a (?:big |huge )?fan of)\b", "like"),
        (r"\b(?:can't|cannot)\b", "can not"),
        (r"n't\b|(?<=\bdo)nt\b", " not"),
        (r"\b(?:no longer|never|stop(?:ped)?|quit|(?:have )?g[ai]ven? up)\b", "not"),
        (r"\b(?:currently|just|recently|finally|really|still|always)\b", ""),
        (r"^(i|we) (?:have )?switched from (.+) to (.+)", r"\1 use \3 instead of \2"),
        (r"(?<=\d) ?([ap])\.?m\b\.?", r"\1m"),
        (r"\s+", " "),
    )
]
_CHANGED_TO = _rule(r"\b(?:has |have |was |been )*(?:moved|changed|pushed|rescheduled|postponed|gone up|went up) to\b")

_NAME = r"(?-i:[A-ZÀ-ÞČŠŽŘŁİ])[\w'&.-]*"
_PROPER = rf"(?:the )?{_NAME}(?:,? (?!I\b){_NAME}| (?:de|am|upon|of) {_NAME})*"
_UNCAPITALISED_NAME = re.compile(r"(?:(?<=live in )|(?<=moved to )|(?<=call me ))\w+(?=(?: now)?$)")
_JOB = r"an? (?P<value>[\w-]+(?: (?!(?:at|for|in|on|with|and|but|since|when)\b)[\w-]+){0,3})"
_SINGULAR = (
    r"(?:favou?rite|preferred|default) [\w ]+?|(?:[\w']+ )?(?:name|number|address|e-?mail|id|manager|budget|deadline)"
    r"|surname|boss|supervisor|birthday|time ?zone|postcode|zip code|pronouns|job title|title|role|employer|ceo|cto"
)
# What a person has only one of at a time.
_ATTRIBUTES = [
    (attribute, _rule(pattern))
    for attribute, pattern in (
        ("home", rf"(?:i|we) (?:lives?|resides?|(?:am|are) (?:living|based)|have settled) in (?P<value>{_PROPER})"),
        (
            "move",
            rf"(?:i|we) (?:have )?(?:moved|relocated) (?:back |house )?(?:from (?:{_PROPER}) )?"
            rf"to (?P<value>{_PROPER})",
        ),
        ("employer", rf"i (?:works?|am working) (?:as an? [\w -]+? )?(?:at|for) (?P<value>{_PROPER})"),
        (
            "employer",
            r"i (?:have )?(?:(?:started|got|took|have) a (?:new )?job(?: as an? [\w -]+?)? (?:at|with)"
            rf"|started (?:working )?(?:at|for)) (?P<value>{_PROPER})",
        ),
        ("joining", rf"i (?:have )?joined (?!the )(?P<value>{_PROPER})(?= as an? | {WHEN}|$)"),
        ("job", rf"i (?:works?|am working|(?:have )?(?:started|got|took) (?:a new job|working)) as {_JOB}"),
        ("my name", rf"i (?:have )?changed my name to (?P<value>{_PROPER})"),
        ("nickname", rf"(?:(?:you can )?call me|i go by) (?P<value>{_PROPER})"),
        ("age", r"i (?:am|turned|have turned) (?P<value>\d\d)(?: years old|$|(?= on \d| in ))"),
        ("diet", r"i (?:am|have gone|went|became) (?:an? )?(?P<value>vegan|vegetarian|pescatarian)\b"),
        ("being", rf"i am {_JOB}"),
        ("{owner} {thing}", rf"(?P<owner>my|our) (?:new )?(?P<thing>{_SINGULAR}) (?:is|are) (?P<value>(?!not )[^,;]+)"),
    )
]
_DOUBTFUL = {"move": ("home", "profile"), "being": ("job", "work"), "joining": ("employer", "work")}
"""The attribute that a looser wording stands for, if the model files it under this topic."""

_TOKEN = re.compile(r"[\w$€£][\w@/:+'%-]*(?:[.,]\d+|\.\w+)*")
_FILLER = frozenset({"a", "an", "the", "do", "does", "very", "much", "please", "new", "any"})
_SAME_WORD = {"am": "is", "are": "is", "has": "have"} | {word: str(value) for word, value in NUMBER_WORDS.items()}


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    """Without its lead-in, contractions and words of change."""
    words: tuple[str, ...]
    """Stems, in order, without "not"."""
    denied: bool
    marks_change: bool
    """It says "now", "actually", "instead" or the like."""
    marks_end: bool
    """It says "no longer", "stopped" or the like."""
    rejected: tuple[str, ...]
    """The stems of X in a closing "not X" or "instead of X"."""
    attribute: str
    """The one-at-a-time thing that it sets, such as "home"."""
    value: tuple[str, ...]
    rest: str
    """What it goes on to say after that value."""
    topic_needed: str
    """Set when the wording alone does not show that it is about that attribute."""


def read_claim(statement: str) -> Claim:
    original = statement.replace("’", "'").strip().rstrip(".!")
    if original.islower():
        original = _UNCAPITALISED_NAME.sub(lambda name: name[0].title(), original)
    text = _CHANGE.sub("", _LEAD_IN.sub("", original)).strip(" ,")
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    if rejected := _REJECTED.search(text):
        text = text[: rejected.start()]
    text = text.strip()
    changed = 0
    if not re.match(r"(?i:i|we)\b", text):
        text, changed = _CHANGED_TO.subn("is", text)
    words = stems(text)
    attribute, found = next(((name, found) for name, rule in _ATTRIBUTES if (found := rule.match(text))), ("", None))
    attribute, topic_needed = _DOUBTFUL.get(attribute, (attribute, ""))
    return Claim(
        text=text,
        words=tuple(word for word in words if word != "not"),
        denied="not" in words,
        marks_change=bool(changed or rejected or _CHANGE.search(original) or _CORRECTS.match(original)),
        marks_end=bool(_ENDED.search(original)),
        rejected=stems(rejected[1]) if rejected else (),
        attribute=attribute.format_map(found.groupdict()).lower().replace("favorite", "favourite") if found else "",
        value=stems(found["value"]) if found else (),
        rest=text[found.end() :] if found else "",
        topic_needed=topic_needed,
    )


def stems(text: str) -> tuple[str, ...]:
    words = [_SAME_WORD.get(word, word) for word in _TOKEN.findall(text.casefold()) if word not in _FILLER]
    # A stemmer may not be shared between threads.
    return tuple(Stemmer.Stemmer("english", 0).stemWords(words))
