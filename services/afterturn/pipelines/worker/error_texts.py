"""What a run's owner is told about an exception: the cause, and what to do next."""

import logging

from afterturn.errors import Aborted, AfterturnError, NotFound
from afterturn.pipelines.records import Run
from afterturn.pipelines.worker.consumer import OUTAGES
from afterturn.telemetry.logs import request_id
from afterturn.v1.pipelines_pb2 import PipelineRun

log = logging.getLogger(__name__)


def describe(error: Exception, run: Run) -> str:
    """Our own errors are written for people. Any other's text might quote a conversation."""
    if isinstance(error, OUTAGES):
        return f"A service stayed out of reach for about ten minutes. Run again once /readyz passes. It said: {error}"
    if isinstance(error, NotFound):
        return f"{error} A pipeline cannot move to another store, so delete it and create a new one."
    if isinstance(error, Aborted) and run.resource.phase == PipelineRun.APPLY:
        return f"{error} Run the pipeline again for this actor."
    if isinstance(error, AfterturnError):
        return str(error)
    log.error("run met a fault", exc_info=error)
    return f"The worker failed. Its log has the cause under request id {request_id.get()}. Report that, and run again."
