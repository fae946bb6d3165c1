"""Finds the RPC for a request line, from the `google.api.http` options."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import unquote_to_bytes

from afterturn.errors import InvalidArgument
from afterturn.rpc.methods import Method

_VARIABLE = re.compile(r"\{([\w.]+)(?:=([^}]+))?\}")


@dataclass(frozen=True, slots=True)
class Route:
    method: Method
    verb: str
    template: str
    # The request fields that the path fills, such as `session.name`.
    variables: tuple[str, ...]
    # A request field, `*` for the whole request, or empty.
    body: str
    pattern: re.Pattern[bytes]


def routes_of(method: Method) -> list[Route]:
    routes = []
    for rule in (method.http, *method.http.additional_bindings):
        verb = rule.WhichOneof("pattern")
        template = getattr(rule, verb)
        variables = tuple(found[1] for found in _VARIABLE.finditer(template))
        routes.append(Route(method, verb.upper(), template, variables, rule.body, _compile(template)))
    return routes


def expand(template: str) -> str:
    """The template with each variable replaced by its segments: `/stores/*/sessions/*`."""
    return _VARIABLE.sub(lambda found: found[2] or "*", template)


class RouteTable:
    """Matches the path as it was sent: an escaped `/` or `:` is part of an id, and separates nothing."""

    def __init__(self, methods: Iterable[Method]) -> None:
        self._routes: dict[tuple[str, int], list[Route]] = defaultdict(list)
        routes = [route for method in methods for route in routes_of(method)]
        # A declared `:verb` wins over an id that merely ends that way.
        for route in sorted(routes, key=lambda route: ":" not in route.template):
            self._routes[route.verb, expand(route.template).count("/")].append(route)
        self._verbs = sorted({route.verb for route in routes})

    def find(self, verb: str, raw_path: bytes) -> tuple[Route, tuple[bytes, ...]] | None:
        for route in self._routes.get((verb, raw_path.count(b"/")), ()):
            if found := route.pattern.fullmatch(raw_path):
                return route, found.groups()
        return None

    def verbs(self, raw_path: bytes) -> list[str]:
        return [verb for verb in self._verbs if self.find(verb, raw_path)]


def decode_variable(raw: bytes) -> str:
    decoded = unquote_to_bytes(raw) if b"%" in raw else raw
    if decoded.count(b"/") != raw.count(b"/"):
        raise InvalidArgument("An id in the path must not contain '/'.")
    try:
        return decoded.decode()
    except UnicodeDecodeError:
        raise InvalidArgument("The path is not UTF-8.") from None


def _compile(template: str) -> re.Pattern[bytes]:
    pattern, position = "", 0
    for variable in _VARIABLE.finditer(template):
        segments = re.escape(variable[2] or "*").replace(r"\*", "[^/]+")
        pattern += f"{re.escape(template[position : variable.start()])}({segments})"
        position = variable.end()
    return re.compile((pattern + re.escape(template[position:])).encode())
