/** The root of every error that this package throws. Its message is for the person who has to act on it. */
export class AfterturnError extends Error {
  override name = "AfterturnError";
}

/** The client or an adapter cannot work as configured. */
export class SetupError extends AfterturnError {
  override name = "SetupError";
}

/** A refused or failed call. Each subclass is one of the API's error codes. */
export class ApiError extends AfterturnError {
  override name = "ApiError";
}

export class InvalidArgument extends ApiError {
  override readonly name = "InvalidArgument";
}

export class FailedPrecondition extends ApiError {
  override readonly name = "FailedPrecondition";
}

export class Unauthenticated extends ApiError {
  override readonly name = "Unauthenticated";
}

export class PermissionDenied extends ApiError {
  override readonly name = "PermissionDenied";
}

export class NotFound extends ApiError {
  override readonly name = "NotFound";
}

export class AlreadyExists extends ApiError {
  override readonly name = "AlreadyExists";
}

/** Someone else got there first: an etag or a revision is stale, or a run is in progress. */
export class Aborted extends ApiError {
  override readonly name = "Aborted";
}

/** The server is full and did nothing. A retry is safe. */
export class ResourceExhausted extends ApiError {
  override readonly name = "ResourceExhausted";
}

/** The server, or a part of it, is out of reach. A retry is safe. */
export class Unavailable extends ApiError {
  override readonly name = "Unavailable";
}

/** No answer came. A write may or may not have happened. */
export class DeadlineExceeded extends ApiError {
  override readonly name = "DeadlineExceeded";
}

/** A fault in the server. The message holds the request id to look for in its log. */
export class Internal extends ApiError {
  override readonly name = "Internal";
}
