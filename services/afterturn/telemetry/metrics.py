"""The Prometheus metrics that every role has. A role declares its own beside the code that moves them."""

from functools import cache

from prometheus_client import Counter, Gauge, Histogram

_REQUEST_SECONDS = Histogram(
    "afterturn_request_seconds",
    "Calls by method and status",
    ["method", "status"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 5, 30),
)
REFUSED_FOR_LOAD = Counter("afterturn_refused_for_load", "Requests refused because the process was full")
POOL_CONNECTIONS = Gauge("afterturn_pool_connections", "Database connections by state", ["state"])


@cache
def request_seconds(method: str, status: str) -> Histogram:
    return _REQUEST_SECONDS.labels(method, status)
