"""Every error that Afterturn raises on purpose, in the servers and in the client."""

from typing import ClassVar


class AfterturnError(Exception):
    """The root of them all. Its text is written for the person who has to act on it."""


class SetupError(AfterturnError):
    """A process cannot start as configured. Commands show it as one line."""


class ApiError(AfterturnError):
    """A refused or failed call. Each subclass is one gRPC status and its HTTP form."""

    status: ClassVar[str] = "INTERNAL"
    http_status: ClassVar[int] = 500
    error_code: ClassVar[str] = "INTERNAL_ERROR"


class InvalidArgument(ApiError):
    status, http_status, error_code = "INVALID_ARGUMENT", 400, "INVALID_PARAMETER_VALUE"


class FailedPrecondition(ApiError):
    status, http_status, error_code = "FAILED_PRECONDITION", 400, "FAILED_PRECONDITION"


class Unauthenticated(ApiError):
    status, http_status, error_code = "UNAUTHENTICATED", 401, "UNAUTHENTICATED"


class PermissionDenied(ApiError):
    status, http_status, error_code = "PERMISSION_DENIED", 403, "PERMISSION_DENIED"


class NotFound(ApiError):
    status, http_status, error_code = "NOT_FOUND", 404, "NOT_FOUND"


class AlreadyExists(ApiError):
    status, http_status, error_code = "ALREADY_EXISTS", 409, "ALREADY_EXISTS"


class Aborted(ApiError):
    status, http_status, error_code = "ABORTED", 409, "ABORTED"


class ResourceExhausted(ApiError):
    """The server is full and did nothing. A retry is safe."""

    status, http_status, error_code = "RESOURCE_EXHAUSTED", 429, "RESOURCE_EXHAUSTED"


class Unavailable(ApiError):
    """A part of the system is out of reach. A retry is safe."""

    status, http_status, error_code = "UNAVAILABLE", 503, "UNAVAILABLE"


class DeadlineExceeded(ApiError):
    """No answer came. A write may or may not have happened."""

    status, http_status, error_code = "DEADLINE_EXCEEDED", 504, "DEADLINE_EXCEEDED"


class Internal(ApiError):
    """A fault in the server. The text holds the request id to look for in its log."""


BY_STATUS: dict[str, type[ApiError]] = {kind.status: kind for kind in ApiError.__subclasses__()}
BY_ERROR_CODE: dict[str, type[ApiError]] = {kind.error_code: kind for kind in ApiError.__subclasses__()}


class Interrupted(Unavailable):
    """A connection broke in mid-call. Callers get UNAVAILABLE if a repeat is safe, else DEADLINE_EXCEEDED."""
