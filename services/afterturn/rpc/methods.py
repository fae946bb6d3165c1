"""The catalogue of RPCs, read from the descriptors."""

import importlib
import pkgutil
from dataclasses import dataclass
from typing import Any

from google.api import annotations_pb2
from google.protobuf.descriptor import FileDescriptor, MethodDescriptor, ServiceDescriptor
from google.protobuf.descriptor_pb2 import MethodOptions
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from afterturn import v1


@dataclass(frozen=True, eq=False, slots=True)
class Method:
    descriptor: MethodDescriptor
    name: str
    path: str
    request_type: type[Message]
    response_type: type[Message]
    # A `google.api.HttpRule`. Internal methods have none.
    http: Any
    idempotent: bool

    @property
    def service(self) -> ServiceDescriptor:
        return self.descriptor.containing_service

    def is_safe_to_repeat(self, request: Message) -> bool:
        return self.idempotent or bool(getattr(request, "request_id", ""))


def _describe(descriptor: MethodDescriptor) -> Method:
    options: Any = descriptor.GetOptions()
    http = options.Extensions[annotations_pb2.http] if options.HasExtension(annotations_pb2.http) else None
    return Method(
        descriptor=descriptor,
        name=f"{descriptor.containing_service.name}.{descriptor.name}",
        path=f"/{descriptor.containing_service.full_name}/{descriptor.name}",
        request_type=GetMessageClass(descriptor.input_type),
        response_type=GetMessageClass(descriptor.output_type),
        http=http,
        idempotent=http is None or bool(http.get) or options.idempotency_level != MethodOptions.IDEMPOTENCY_UNKNOWN,
    )


FILES: list[FileDescriptor] = [
    importlib.import_module(f"{v1.__name__}.{module.name}").DESCRIPTOR
    for module in pkgutil.iter_modules(v1.__path__)
    if module.name.endswith("_pb2")
]
# The relay is a way to send the others, and belongs to no role.
SERVICES = [service for file in FILES for service in file.services_by_name.values() if service.name != "Relay"]
METHODS = [_describe(method) for service in SERVICES for method in service.methods]
PUBLIC_METHODS = [method for method in METHODS if method.http is not None]
BY_REQUEST_TYPE = {method.request_type: method for method in METHODS}
