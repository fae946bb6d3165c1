"""What searches and contexts read from their requests in the same way."""

from afterturn.errors import InvalidArgument
from afterturn.recall.context.visibility import Period
from afterturn.v1.recall_pb2 import BuildContextRequest, SearchItemsRequest


def period(request: BuildContextRequest | SearchItemsRequest) -> Period:
    given = Period()
    if request.HasField("start_time"):
        given = given._replace(start=request.start_time.ToMicroseconds())
    if request.HasField("end_time"):
        given = given._replace(end=request.end_time.ToMicroseconds())
    if given.end < given.start:
        raise InvalidArgument("end_time is before start_time.")
    return given
