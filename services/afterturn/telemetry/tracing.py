"""OpenTelemetry traces. Until an endpoint is configured, the library is not even loaded."""

import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from opentelemetry.trace import Tracer

_tracer: "Tracer | None" = None
_OFF = nullcontext()


@contextmanager
def exporting(service_name: str) -> Iterator[None]:
    global _tracer
    if not (os.environ.get("OTEL_EXPORTER_OTLP_ENDPOINT") or os.environ.get("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")):
        yield
        return
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    resource = Resource.create({"service.name": os.environ.get("OTEL_SERVICE_NAME", service_name)})
    provider = TracerProvider(resource=resource)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    _tracer = provider.get_tracer("afterturn")
    try:
        yield
    finally:
        _tracer = None
        provider.shutdown()


def span(name: str, **attributes: str | int) -> AbstractContextManager[object]:
    return _span(_tracer, name, attributes) if _tracer else _OFF


def context() -> dict[str, str]:
    """The headers that let another process, or a later job, continue the current trace."""
    carrier: dict[str, str] = {}
    if _tracer:
        from opentelemetry.propagate import inject

        inject(carrier)
    return carrier


def continued(carrier: Mapping[str, str]) -> AbstractContextManager[object]:
    """Makes spans children of the trace that these headers name."""
    return _continued(carrier) if _tracer else _OFF


@contextmanager
def _span(tracer: "Tracer", name: str, attributes: Mapping[str, str | int]) -> Iterator[None]:
    from opentelemetry.trace import StatusCode

    # An exception's text may quote a conversation, so only its type is recorded.
    with tracer.start_as_current_span(
        name, attributes=attributes, record_exception=False, set_status_on_exception=False
    ) as current:
        try:
            yield
        except Exception as error:
            current.set_status(StatusCode.ERROR, type(error).__name__)
            raise


@contextmanager
def _continued(carrier: Mapping[str, str]) -> Iterator[None]:
    from opentelemetry.context import attach, detach
    from opentelemetry.propagate import extract

    token = attach(extract(carrier))
    try:
        yield
    finally:
        detach(token)
