"""What a pipeline's policy means: its defaults, its checks and its schedule."""

from datetime import UTC, datetime, timedelta

from croniter import CroniterError, croniter

from afterturn.errors import InvalidArgument
from afterturn.formats import session_filter
from afterturn.v1.pipelines_pb2 import DreamerPolicy

DEFAULT_MIN_NEW_ITEMS = 10
DEFAULT_QUIET_PERIOD = timedelta(minutes=30)

_QUIET_SECONDS = range(5, 365 * 24 * 3600 + 1)
_DEFAULT_PERIOD = timedelta(hours=24)
_CRON_FIELDS = 5


def fill_and_check(policy: DreamerPolicy) -> None:
    """Fills in the defaults, and refuses what no run could follow."""
    policy.trigger = policy.trigger or DreamerPolicy.MANUAL_ONLY
    if policy.max_tokens_per_run < 0:
        raise InvalidArgument("dreamer_policy.max_tokens_per_run must not be negative. Leave it out for no cap.")
    if policy.min_new_items < 0:
        raise InvalidArgument("dreamer_policy.min_new_items must not be negative. Leave it out for 10.")
    quiet = policy.quiet_period
    if policy.HasField("quiet_period") and not (quiet.seconds in _QUIET_SECONDS and 0 <= quiet.nanos < 10**9):
        raise InvalidArgument('dreamer_policy.quiet_period must be from "5s" to 365 days. Leave it out for "1800s".')
    if policy.schedule:
        _next_match(policy.schedule, datetime.now(UTC))
    try:
        session_filter.parse(policy.session_filter)
    except InvalidArgument as error:
        raise InvalidArgument(f"dreamer_policy.session_{error}") from None


def next_run_time(policy: DreamerPolicy, now: datetime) -> datetime | None:
    if policy.trigger != DreamerPolicy.SCHEDULED:
        return None
    return _next_match(policy.schedule, now) if policy.schedule else now + _DEFAULT_PERIOD


def for_run(policy: DreamerPolicy, default_model: str) -> DreamerPolicy:
    """The copy that a run keeps, so that later changes to the pipeline or the server do not reach it."""
    kept = DreamerPolicy(model=default_model)
    kept.MergeFrom(policy)
    return kept


def _next_match(schedule: str, now: datetime) -> datetime:
    refusal = InvalidArgument(
        "dreamer_policy.schedule must be a five-field cron expression that matches some date, such as '30 2 * * *'."
    )
    if len(schedule.split()) != _CRON_FIELDS:
        raise refusal
    try:
        return croniter(schedule, now).get_next(datetime)
    except CroniterError:
        raise refusal from None
