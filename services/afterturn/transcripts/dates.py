"""Turns "yesterday" and the like into dates, so that a fact still means the same next year."""

import re
from datetime import date, timedelta

from afterturn.transcripts.words import NUMBER_WORDS

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_ENGLISH_DAYS = {
    "the day before yesterday": -2,
    "yesterday": -1,
    "last night": -1,
    "earlier today": 0,
    "today": 0,
    "tonight": 0,
    "this morning": 0,
    "this afternoon": 0,
    "this evening": 0,
    "tomorrow": 1,
    "the day after tomorrow": 2,
}
# Words that also mean "morning" or "nowadays" (morgen, mañana, hoy) are left to the model.
_OTHER_DAYS = {
    word: days
    for days, words in {
        -2: "předevčírem vorgestern avant-hier anteayer anteontem eergisteren przedwczoraj позавчера 前天 一昨日",
        -1: "včera gestern ayer ontem ieri gisteren wczoraj igår вчера вчора 昨天 昨日 어제",
        1: "zítra zajtra demain amanhã domani imorgon завтра 明天 明日 내일",
        2: "pozítří übermorgen après-demain dopodomani overmorgen pojutrze послезавтра 后天 明後日",
    }.items()
    for word in words.split()
}
_COUNTS = {**NUMBER_WORDS, "a": 1, "a couple of": 2}
_UNIT = "day|week|month|year"
_RELATIVE = re.compile(
    rf"""(?<![\w"'“`/.-]) (?: (?P<preposition>since|from|until|till|by|of|for|before|after|on|in|to|than
        |about|around)\ )? (?:
        (?P<day>{"|".join(map(re.escape, _ENGLISH_DAYS))}) (?:\ (?:morning|afternoon|evening|night))?
      | (?<!the\ )(?<!my\ )(?<!our\ )(?<!his\ )(?<!her\ )(?<!their\ )
        (?P<side>last|this\ past|this|next)\ (?P<period>weekend|week|month|year|{"|".join(_WEEKDAYS)}) (?!\ of\b)
      | (?<!ty\ )(?<!half\ )(?<!over\ )
        (?P<count>\d{{1,3}}|{"|".join(map(re.escape, _COUNTS))})\ (?P<unit>{_UNIT})s?
        \ (?P<direction>ago|from\ now)
    ) (?![\w'’(-])""",
    re.IGNORECASE | re.VERBOSE,
)
_OTHER = re.compile(
    "|".join(word if word[0] > "\u2e80" else rf"(?<![\w-]){word}\b" for word in _OTHER_DAYS), re.IGNORECASE
)
# In a rule, "last month" is meant afresh each time.
_RULE = re.compile(
    r"\b(?:means?|whenever|when(?: I| we)? (?:says?|asks?)|defaults?|defined|should (?:always|cover|show))\b"
    r"|^(?:please )?(?:always|never|every|each)\b|\balways (?!\w+ed\b|been\b|had\b)",
    re.IGNORECASE,
)
_RESOLVED = re.compile(r"\b(?:on|in) (?:the (week|weekend) of )?(\d{4}-\d\d-\d\d)\b", re.IGNORECASE)


def resolve_dates(text: str, said_on: date) -> str:
    """`said_on` is the day on the speaker's own calendar, which need not be the day in UTC."""
    if _RULE.search(text):
        return text
    try:
        text = _RELATIVE.sub(lambda match: _phrase(match, said_on), text)
        return _OTHER.sub(lambda match: str(said_on + timedelta(_OTHER_DAYS[match[0].lower()])), text)
    except (OverflowError, ValueError, KeyError):
        # Beyond the calendar, or a dotless i, which matches only when case is ignored.
        return text


def as_spoken(text: str, said_on: date) -> str:
    """Roughly undoes `resolve_dates`, for a model that takes any sentence with a date for a one-off event."""

    def spoken(match: re.Match[str]) -> str:
        past = match[2] <= str(said_on)
        return f"{'last' if past else 'next'} {match[1]}" if match[1] else "yesterday" if past else "tomorrow"

    return _RESOLVED.sub(spoken, text)


def _phrase(match: re.Match[str], said_on: date) -> str:
    if match[0][0].isupper() and match.string[max(0, match.start() - 8) : match.start()].rstrip()[-1:].isalpha():
        return match[0]  # Part of a name.
    if match["day"]:
        preposition, when = _shift(said_on, "day", _ENGLISH_DAYS[match["day"].lower()])
    elif match["count"]:
        count = int(_COUNTS.get(match["count"].lower(), match["count"]))
        sign = -1 if match["direction"].lower() == "ago" else 1
        preposition, when = _shift(said_on, match["unit"].lower(), sign * count)
    else:
        step = {"this": 0, "next": 1}.get(match["side"].lower(), -1)
        preposition, when = _shift(said_on, match["period"].lower(), step)
    phrase = f"{match['preposition'] or preposition} {when}"
    return phrase[0].upper() + phrase[1:] if match[0][0].isupper() else phrase


def _shift(day: date, period: str, count: int) -> tuple[str, str]:
    """The period so many away from a day, and the preposition that suits it."""
    monday = day - timedelta(day.weekday())
    match period:
        case "day":
            return "on", str(day + timedelta(count))
        case "week":
            return "in", f"the week of {monday + timedelta(weeks=count)}"
        case "weekend":
            return "on", f"the weekend of {monday + timedelta(5, weeks=count)}"
        case "month":
            year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
            return "in", f"{date(year, month + 1, 1):%B %Y}"
        case "year":
            return "in", str(day.year + count)
    ahead = (_WEEKDAYS.index(period) - day.weekday()) % 7
    return "on", str(day + timedelta({-1: ahead - 7, 0: _WEEKDAYS.index(period) - day.weekday(), 1: ahead or 7}[count]))
