"""The OpenAPI document, written from the protos and their comments."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import msgspec
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from afterturn import v1
from afterturn.rpc import fields
from afterturn.rpc.methods import PUBLIC_METHODS
from afterturn.server.asgi import Receive, Scope, Send, respond
from afterturn.v1 import options_pb2
from afterturn_gateway.requests import query_fields
from afterturn_gateway.routes import Route, expand, routes_of

Json = dict[str, Any]

_SCALARS: dict[int, Json] = {
    FieldDescriptor.TYPE_STRING: {"type": "string"},
    FieldDescriptor.TYPE_BYTES: {"type": "string", "format": "byte"},
    FieldDescriptor.TYPE_BOOL: {"type": "boolean"},
    FieldDescriptor.TYPE_INT32: {"type": "integer", "format": "int32"},
    FieldDescriptor.TYPE_INT64: {"type": "string", "format": "int64", "pattern": "^-?[0-9]+$"},
    FieldDescriptor.TYPE_FLOAT: {"type": "number"},
    FieldDescriptor.TYPE_DOUBLE: {"type": "number"},
}
_WELL_KNOWN: dict[str, Json] = {
    "google.protobuf.Timestamp": {"type": "string", "format": "date-time"},
    "google.protobuf.Duration": {"type": "string", "pattern": r"^[0-9]+(\.[0-9]+)?s$"},
    "google.protobuf.FieldMask": {"type": "string"},
    "google.protobuf.Empty": {"type": "object"},
    "google.protobuf.Value": {},
}
_PATTERNS = {options_pb2.STORE_ID: "^[a-z][a-z0-9-]{1,54}[a-z0-9]$", options_pb2.ENTRY_ID: "^[A-Za-z0-9_-]{1,255}$"}
_ERROR = {
    "type": "object",
    "required": ["error_code", "message"],
    "properties": {"error_code": {"type": "string"}, "message": {"type": "string"}},
}


async def serve(scope: Scope, receive: Receive, send: Send) -> None:
    await respond(send, 200, msgspec.json.encode(document()))


@cache
def document() -> Json:
    schemas: dict[str, Json] = {"Error": _ERROR}
    paths: dict[str, Json] = defaultdict(dict)
    for method in PUBLIC_METHODS:
        for index, route in enumerate(routes_of(method)):
            path, ids = _path(route)
            operation_id = method.descriptor.name + (str(index + 1) if index else "")
            paths[path][route.verb.lower()] = {"operationId": operation_id, **_operation(route, ids, schemas)}
    services = {method.service.name: method.service.full_name for method in PUBLIC_METHODS}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Afterturn", "version": version("afterturn")},
        "tags": [{"name": name, **_described(full_name)} for name, full_name in services.items()],
        "security": [{"token": []}],
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _path(route: Route) -> tuple[str, list[str]]:
    """Each id is named after the collection before it."""
    ids: list[str] = []

    def name_id(found: re.Match[str]) -> str:
        ids.append(re.sub("ies$", "y", found[1]).removesuffix("s").replace("-", "_"))
        return f"{found[1]}/{{{ids[-1]}}}"

    return re.sub(r"([\w-]+)/\*", name_id, expand(route.template)), ids


def _operation(route: Route, ids: list[str], schemas: dict[str, Json]) -> Json:
    method = route.method
    request = method.descriptor.input_type
    parameters = [{"name": name, "in": "path", "required": True, "schema": {"type": "string"}} for name in ids]
    parameters += [
        {"name": name, "in": "query", "required": fields.is_required(field), "schema": _field(field, schemas)}
        for name, field in query_fields(route).items()
        if name == field.name and route.body != "*"
    ]
    operation = {
        **_described(method.descriptor.full_name),
        "tags": [method.service.name],
        "parameters": parameters,
        "responses": {
            "200": {"description": "Success", **_content(_reference(method.descriptor.output_type, schemas))},
            "default": {"description": "An error", **_content({"$ref": "#/components/schemas/Error"})},
        },
    }
    if route.body == "*":
        operation["requestBody"] = _content(_object(request, schemas, without=route.variables))
    elif route.body:
        resource = request.fields_by_name[route.body].message_type
        assert resource
        partial = "update_mask" in request.fields_by_name
        schema = {**_object(resource, schemas), "required": []} if partial else _reference(resource, schemas)
        operation["requestBody"] = _content(schema)
    return operation


def _content(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}


def _reference(message: Descriptor, schemas: dict[str, Json]) -> Json:
    if message.full_name in _WELL_KNOWN:
        return _WELL_KNOWN[message.full_name]
    name = message.full_name.removeprefix(f"{message.file.package}.")
    if name not in schemas:
        schemas[name] = _object(message, schemas)
    return {"$ref": f"#/components/schemas/{name}"}


def _object(message: Descriptor, schemas: dict[str, Json], without: tuple[str, ...] = ()) -> Json:
    shown = [field for field in message.fields if field.name not in without and not fields.json_text_of(field)]
    return {
        "type": "object",
        **_described(message.full_name),
        "properties": {field.name: _field(field, schemas) for field in shown},
        "required": [field.name for field in shown if fields.is_required(field)],
    }


def _field(field: FieldDescriptor, schemas: dict[str, Json]) -> Json:
    rules = fields.rules(field)
    limits = _present(maxLength=rules.max_chars, pattern=_PATTERNS.get(rules.format))
    if fields.is_map(field):
        values = {"type": "string", **limits}
        schema = {"type": "object", "additionalProperties": values, **_present(maxProperties=rules.max_items)}
    elif field.is_repeated:
        schema = {"type": "array", "items": _value(field, schemas) | limits, **_present(maxItems=rules.max_items)}
    else:
        schema = _value(field, schemas) | limits
    return schema | _described(field.full_name) | _present(readOnly=fields.is_output_only(field))


def _value(field: FieldDescriptor, schemas: dict[str, Json]) -> Json:
    if field.enum_type:
        return {"type": "string", "enum": [value.name for value in field.enum_type.values]}
    return _reference(field.message_type, schemas) if field.message_type else _SCALARS[field.type]


def _present(**values: object) -> Json:
    return {key: value for key, value in values.items() if value}


def _described(full_name: str) -> Json:
    return _present(description=_comments().get(full_name))


@cache
def _comments() -> dict[str, str]:
    comments = {}
    for file in FileDescriptorSet.FromString((files(v1) / "descriptors.binpb").read_bytes()).file:
        names = dict(_declarations(file, file.package, ()))
        for location in file.source_code_info.location:
            if name := names.get(tuple(location.path)):
                comments[name] = location.leading_comments.replace("\n ", "\n").strip()
    return comments


def _declarations(parent: Any, scope: str, path: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], str]]:
    """A comment's place is the path of field numbers and indexes that leads to its declaration."""
    for field, children in parent.ListFields():
        if field.name in ("message_type", "nested_type", "field", "service", "method"):
            for index, child in enumerate(children):
                place, name = (*path, field.number, index), f"{scope}.{child.name}"
                yield place, name
                yield from _declarations(child, name, place)
