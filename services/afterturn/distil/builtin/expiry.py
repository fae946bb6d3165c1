"""Finds when a temporary state ends, from the words that say how long it lasts."""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from afterturn.transcripts.words import NUMBER_WORDS

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_COUNTS = {**NUMBER_WORDS, "a": 1, "the": 1, "next": 1, "another": 1, "couple": 3, "couple of": 3, "few": 5}
_UNIT_DAYS = {"day": 1, "night": 1, "week": 7, "wk": 7, "fortnight": 14, "month": 31}
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|(?:nov|dec)(?:ember)?)"
)
_WHEN = re.compile(
    rf"""\b(?:
        (?P<iso>\d{{4}}-\d\d-\d\d)
      | (?:(?P<day>\d\d?)(?:st|nd|rd|th)?\ (?:of\ )?|(?!may\ [a-z]))(?P<month>{_MONTH})\b
        (?:\ (?:the\ )?(?P<day_after>\d\d?)(?:st|nd|rd|th)?\b)?(?:,?\ (?P<year>\d{{4}}))?
      | (?P<ordinal>\d\d?)(?:st|nd|rd|th)(?!\ floor)
      | (?P<next_day>next\ )?(?P<weekday>(?:mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?)
      | (?P<side>this|next|all|(?:of|til|till|until)\ the|end\ of)\ (?P<period>weekend|week|wk|month|year)
      | (?P<count>\d{{1,3}}|{"|".join(_COUNTS)})\ (?:more\ )?(?P<unit>{"|".join(_UNIT_DAYS)})s?(?!\ ago)
      | (?P<soon>today|tonight|tomorrow|tmrw|\d\d?\ ?(?:h|hrs|hours))
    )\b""",
    re.VERBOSE,
)


def end_of(text: str, said: datetime) -> datetime | None:
    """The speaker's midnight after the last day that the text names, or None if it names none to come."""
    last = max(_days_named(text.casefold(), said.date()), default=None)
    if last is None or not said.date() <= last < date.max - timedelta(2):
        return None
    return datetime.combine(last + timedelta(1), time(), said.tzinfo)


def _days_named(text: str, today: date) -> Iterator[date]:
    for found in _WHEN.finditer(text):
        # No such day, or one beyond the calendar.
        with suppress(ValueError, OverflowError, StopIteration):
            yield _last_day(found, today)


def _last_day(found: re.Match[str], today: date) -> date:
    if found["iso"]:
        return date.fromisoformat(found["iso"])
    if found["month"]:
        month, day = _MONTHS.index(found["month"][:3]) + 1, int(found["day"] or found["day_after"] or 0)
        year = int(found["year"] or today.year + ((month, day or 31) < (today.month, today.day)))
        return date(year, month, day) if day else _month_end(date(year, month, 1))
    if found["ordinal"]:
        coming = (today + timedelta(ahead) for ahead in range(62))
        return next(each for each in coming if each.day == int(found["ordinal"]))
    if found["weekday"]:
        ahead = (_DAYS.index(found["weekday"][:3]) - today.weekday()) % 7 or 7
        # "Next Friday" may be either of two, and too late is safer than too soon.
        return today + timedelta(ahead + 7 * bool(found["next_day"] and today.weekday() + ahead < 7))
    if found["period"]:
        return _period_end(found["period"], today, later=found["side"] == "next")
    if found["unit"]:
        return today + timedelta(int(_COUNTS.get(found["count"], found["count"])) * _UNIT_DAYS[found["unit"]])
    hours = re.match(r"\d+", found["soon"])
    return today + timedelta(int(hours[0]) // 24 + 1 if hours else found["soon"] in ("tomorrow", "tmrw"))


def _period_end(period: str, today: date, *, later: bool) -> date:
    if period == "year":
        return date(today.year + later, 12, 31)
    if period == "month":
        return _month_end(_month_end(today) + timedelta(later))
    # Said on a Sunday, "this week" is as likely to be the one that is about to begin.
    return today + timedelta(((6 - today.weekday()) or 7 * (period != "weekend")) + 7 * later)


def _month_end(day: date) -> date:
    return day.replace(day=calendar.monthrange(day.year, day.month)[1])
