from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from afterturn.distil.builtin.expiry import end_of

CALIFORNIA = ZoneInfo("America/Los_Angeles")
WEDNESDAY_EVENING = datetime(2025, 6, 4, 19, 30, tzinfo=CALIFORNIA)


@pytest.mark.parametrize(
    ("text", "last_day"),
    [
        ("in York this week", "2025-06-08"),
        ("away next week", "2025-06-15"),
        ("off until tomorrow", "2025-06-05"),
        ("till fri", "2025-06-06"),
        ("expires on the 2nd", "2025-07-02"),
        ("until the 31st", "2025-07-31"),
        ("until 4 January", "2026-01-04"),
        ("until Sept 3rd, 2027", "2027-09-03"),
        ("from the 5th to the 9th", "2025-06-09"),
        ("on leave until September", "2025-09-30"),
        ("for ten days", "2025-06-14"),
        ("for the rest of the month", "2025-06-30"),
        ("I may be away for 2 weeks", "2025-06-18"),
    ],
)
def test_a_state_ends_at_the_speakers_midnight_after_its_last_day(text, last_day):
    midnight = datetime.combine(date.fromisoformat(last_day) + timedelta(1), datetime.min.time(), CALIFORNIA)
    assert end_of(text, WEDNESDAY_EVENING) == midnight


@pytest.mark.parametrize("text", ["for a while", "until 30 February", "until 2020-01-01", "since 3 days ago"])
def test_without_a_day_to_come_there_is_no_end(text):
    assert end_of(text, WEDNESDAY_EVENING) is None


WORDS = "until the 0th 31st 99th may feb 29 9999 9999-12-31 next this week month year 999 days fri tomorrow 48h"


@settings(derandomize=True)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=6).map(" ".join), st.datetimes(timezones=st.just(CALIFORNIA)))
def test_an_end_is_always_still_to_come(text, said):
    end = end_of(text, said)
    assert end is None or end.date() > said.date()
