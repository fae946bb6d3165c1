import * as errors from "./errors.js";

type Kind = typeof errors.ApiError;

const BY_ERROR_CODE = new Map<unknown, Kind>([
  ["INVALID_PARAMETER_VALUE", errors.InvalidArgument],
  ["FAILED_PRECONDITION", errors.FailedPrecondition],
  ["UNAUTHENTICATED", errors.Unauthenticated],
  ["PERMISSION_DENIED", errors.PermissionDenied],
  ["NOT_FOUND", errors.NotFound],
  ["ALREADY_EXISTS", errors.AlreadyExists],
  ["ABORTED", errors.Aborted],
  ["RESOURCE_EXHAUSTED", errors.ResourceExhausted],
  ["UNAVAILABLE", errors.Unavailable],
  ["DEADLINE_EXCEEDED", errors.DeadlineExceeded],
  ["INTERNAL_ERROR", errors.Internal],
]);

// For answers that carry none of our codes, such as a proxy's. Its 404 must not pass for a missing session.
const BY_HTTP_STATUS: Record<number, Kind> = {
  400: errors.InvalidArgument,
  401: errors.Unauthenticated,
  403: errors.PermissionDenied,
  413: errors.InvalidArgument,
  429: errors.ResourceExhausted,
  502: errors.DeadlineExceeded,
  503: errors.Unavailable,
  504: errors.DeadlineExceeded,
};

/** The error for an answer other than 200. */
export function refusal(url: string, status: number, body: string): errors.ApiError {
  const { error_code, message } = fieldsOf(body);
  const kind = BY_ERROR_CODE.get(error_code) ?? BY_HTTP_STATUS[status] ?? errors.ApiError;
  return new kind(error_code && message ? message : `${url} answered HTTP ${status}, and not as Afterturn would`);
}

function fieldsOf(body: string): { error_code?: string; message?: string } {
  try {
    return JSON.parse(body) ?? {};
  } catch {
    return {};
  }
}

/** Handles a rejection: this kind of error gives undefined, and any other is thrown again. */
export function ignoring(kind: Kind): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof kind) return undefined;
    throw error;
  };
}
