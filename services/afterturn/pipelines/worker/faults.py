"""What a run's owner is told about an exception."""

import logging

from afterturn.errors import AfterturnError
from afterturn.telemetry.logs import request_id

log = logging.getLogger(__name__)


def describe(error: Exception) -> str:
    """Our own errors are written for people. Any other's text might quote a conversation."""
    if isinstance(error, AfterturnError):
        return str(error)
    log.error("run met a fault", exc_info=error)
    return f"The worker failed. Its log has the cause under request id {request_id.get()}."
