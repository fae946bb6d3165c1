"""What must hold for any bytes that reach a parser: the right result, or InvalidArgument."""

import base64
import json
import zlib
from contextlib import suppress
from types import SimpleNamespace

from afterturn.errors import InvalidArgument
from afterturn.formats import json_text, session_filter
from afterturn.rpc import masks
from afterturn.rpc.methods import PUBLIC_METHODS
from afterturn.rpc.paging import FIRST_TIME, Page
from afterturn.rpc.validation import validate
from afterturn.v1.pipelines_pb2 import Pipeline
from afterturn.v1.sessions_pb2 import AppendSessionItemsRequest
from afterturn_gateway import bodies, scalars
from afterturn_gateway.requests import RequestBuilder
from afterturn_gateway.routes import RouteTable

CHECKS = {}
_ROUTES = RouteTable(PUBLIC_METHODS)
_MASK = scalars.converter(next(f for m in PUBLIC_METHODS for f in m.request_type.DESCRIPTOR.fields if "mask" in f.name))


def check(*samples):
    def register(function):
        def run(data):
            with suppress(InvalidArgument):
                function(data)

        run.samples = samples
        CHECKS[function.__name__] = run
        return function

    return register


def _refuse_constant(name):
    raise ValueError(name)


def reference(text, **options):
    """The standard library's reading, with numbers as they were written."""
    return json.loads(text, parse_int=str, parse_float=str, parse_constant=_refuse_constant, **options)


def depth(text):
    def of(value):
        return 1 + max(map(of, value), default=0) if isinstance(value, list) else 0

    return of(reference(text, object_pairs_hook=lambda pairs: [value for _, value in pairs]))


@check(rb'{"items":[{"data":{"a":[1.0,"\ud83d\\u",null]},"dedupeKey":"k"},{"data":"\udc00/"}],"request_id":"r"}')
def append_body(data):
    items = bodies.read(AppendSessionItemsRequest.DESCRIPTOR, data).get("items") or []
    expected = reference(data.decode("utf-8-sig"))["items"] if items else []
    assert [reference(item.get("data_json", "[[]]")) for item in items] == [item.get("data", [[]]) for item in expected]


@check(rb'{"a":[[1e5,-0.0],{"]":"\"[\\"}],"b":"\ud83d \u00e9"}')
def item_text(data):
    text = data.decode(errors="replace")
    try:
        expected = depth(text)
    except (ValueError, RecursionError):
        assert json_text.problem(text)
    else:
        assert bool(json_text.problem(text)) == (expected > 200) and json_text.depth(text.encode()) == expected


@check(
    b'POST\nsession-stores/abc/sessions/a%3Ab/items:append\n\n{"items":[{"data":1,"event_time":"2020-01-01T00:00:00Z"}]}',
    b"GET\nmemory-stores/abc/entries\nactor_id=a&page_size=5&view=MANAGED_MEMORY_ENTRY_VIEW_BASIC&read_mask=path\n",
    b'PATCH\nmemory-pipelines/1\nupdateMask=\n{"dreamer_policy":{"trigger":"SCHEDULED","max_tokens_per_run":"5"}}',
    b'POST\nmemory-pipelines/1/run\n\n{"actor_ids":["a"],"dry_run":true}',
    b'POST\nprincipals/a/tokens\n\n{"ttl":"1.5s"}',
    b'POST\nsession-stores\nsession_store_id=abc\n{"metadata":{"k":"v"},"description":null}',
)
def request(data):
    verb, path, query, body = (data + b"\n" * 3).split(b"\n", 3)
    if found := _ROUTES.find(verb.decode("latin-1"), b"/api/2.0/agents/" + path):
        built = RequestBuilder(found[0]).build(found[1], query, body)
        validate(built)
        assert type(built).FromString(built.SerializeToString()) == built


@check(b"displayName, dreamer_policy.model,dreamerPolicy,*")
def mask(data):
    leaves = masks.resolve(_MASK(data.decode(errors="replace")), Pipeline())
    assert all(leaf == "display_name" or leaf.startswith("dreamer_policy.") for leaf in leaves)


@check(rb"""actor_id = "a\"\u00e9" AND metadata.k='v' AND metadata."a b" = "\ud83e\udd8a" """)
def session_filters(data):
    for term in session_filter.parse(data.decode(errors="replace")):
        assert term.column in ("actor_id", "parent_session_id", "metadata")
        assert b"\0" not in (term.key + term.value).encode()


@check(b"\x93\xd6\xff\x65\x00\x00\x00\x07\xa1a")
def page_token(data):
    """The checksum is made right, so that the bytes reach the decoder."""
    token = base64.urlsafe_b64encode(zlib.crc32(data, zlib.crc32(b"0")).to_bytes(4) + data).decode().rstrip("=")
    time, number, text = Page(SimpleNamespace(page_size=0, page_token=token), 0, (FIRST_TIME, 0, "")).after
    assert time.tzinfo and abs(number) < 2**63 and "\0" not in text
