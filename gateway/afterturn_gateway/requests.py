"""Builds an RPC's request from a path, a query string and a body."""

from collections.abc import Iterator
from urllib.parse import parse_qsl

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from afterturn.errors import InvalidArgument
from afterturn.rpc import fields, masks
from afterturn_gateway import bodies, scalars
from afterturn_gateway.bodies import Fields
from afterturn_gateway.routes import Route, decode_variable

_FIELD_MASK = "google.protobuf.FieldMask"


def query_fields(route: Route) -> dict[str, FieldDescriptor]:
    """What the query string may set, under each spelling. With `body: "*"` the body takes precedence."""
    return {
        name: field
        for name, field in bodies.input_fields(route.method.descriptor.input_type).items()
        if field.name not in route.variables and not fields.is_our_message(field) and not fields.is_map(field)
    }


class RequestBuilder:
    def __init__(self, route: Route) -> None:
        request = route.method.descriptor.input_type
        self._request_type = route.method.request_type
        self._variables = [variable.rpartition(".")[::2] for variable in route.variables]
        self._body_field = "" if route.body == "*" else route.body
        self._body_type = request.fields_by_name[route.body].message_type if self._body_field else request
        self._has_body = bool(route.body)
        self._infers_mask = bool(self._body_field) and "update_mask" in request.fields_by_name
        self._query = {name: (field, scalars.converter(field)) for name, field in query_fields(route).items()}
        self._defaults = {
            field.name: field.enum_type.values_by_name[default].number
            for field in request.fields
            if field.enum_type and (default := fields.rest_default(field))
        }

    def build(self, variables: tuple[bytes, ...], query: bytes, body: bytes) -> Message:
        found = self._read_query(query) if query else {}
        if self._has_body:
            assert self._body_type
            sent = bodies.read(self._body_type, body)
            found.update({self._body_field: sent} if self._body_field else sent)
            if self._infers_mask and not ("update_mask" in found and found["update_mask"].paths):
                found["update_mask"] = {"paths": list(_mutable_paths(self._body_type, sent))}
        for (parent, name), raw in zip(self._variables, variables, strict=True):
            (found.setdefault(parent, {}) if parent else found)[name] = decode_variable(raw)
        for name, default in self._defaults.items():
            found[name] = found.get(name) or default
        return self._request_type(**found)

    def _read_query(self, query: bytes) -> Fields:
        try:
            pairs = parse_qsl(query.decode(), errors="strict")
        except UnicodeDecodeError:
            raise InvalidArgument("The query string is not UTF-8.") from None
        found: Fields = {}
        for key, text in pairs:
            if key not in self._query:
                continue
            field, convert = self._query[key]
            try:
                value = convert(text)
            except scalars.Unfit as unfit:
                raise InvalidArgument(f"{key} {unfit.problem}.") from None
            if field.is_repeated:
                found.setdefault(field.name, []).append(value)
            elif field.name in found and field.message_type and field.message_type.full_name == _FIELD_MASK:
                found[field.name].MergeFrom(value)
            else:
                found[field.name] = value
        return found


def _mutable_paths(descriptor: Descriptor, sent: Fields) -> Iterator[str]:
    """Only the JSON shows that a field was sent empty, so the mask is made here."""
    for name, value in sent.items():
        field = descriptor.fields_by_name[name]
        if fields.is_mutable(field):
            if field.message_type and masks.has_subpaths(field) and value is not None:
                yield from (f"{name}.{path}" for path in _mutable_paths(field.message_type, value))
            else:
                yield name
