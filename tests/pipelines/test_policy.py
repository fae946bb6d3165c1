from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from afterturn.errors import InvalidArgument
from afterturn.pipelines import policy
from afterturn.v1.pipelines_pb2 import DreamerPolicy

NOW = datetime(2031, 5, 17, 9, 30, tzinfo=UTC)
PIECES = [*"*/-,#?LWHR()²٣", "0", "1", "5", "7", "31", "60", "9" * 20, "mon", "sun", "feb", "@daily"]
fields = st.just("*") | st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)


@settings(max_examples=300)
@given(st.integers(0, 3), fields, fields)
def test_a_schedule_is_refused_or_gives_a_later_time(place, field, weekday):
    schedule = " ".join([*(field if index == place else "*" for index in range(4)), weekday])
    scheduled = DreamerPolicy(trigger=DreamerPolicy.SCHEDULED, schedule=schedule)
    try:
        assert policy.next_run_time(scheduled, NOW) > NOW
    except InvalidArgument as refusal:
        assert "dreamer_policy.schedule" in str(refusal)
