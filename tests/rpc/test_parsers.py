"""Seeded properties of the parsers. `make fuzz` drives the same checks with coverage guidance."""

import json
from datetime import UTC
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from google.protobuf.field_mask_pb2 import FieldMask
from hypothesis import given
from hypothesis import strategies as st

from afterturn.errors import InvalidArgument
from afterturn.formats import json_text, session_filter
from afterturn.rpc import masks
from afterturn.rpc.methods import PUBLIC_METHODS
from afterturn.rpc.paging import FIRST_TIME, Page
from afterturn.v1.pipelines_pb2 import Pipeline
from afterturn.v1.sessions_pb2 import AppendSessionItemsRequest
from afterturn_gateway import bodies
from afterturn_gateway.routes import RouteTable, decode_variable, expand, routes_of
from tests.support import parser_checks

ANY_TEXT = st.text(st.one_of(st.sampled_from('\\"/u[]{}d\ud83d\udc00ÿ'), st.characters()))
STORABLE_TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"))
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | ANY_TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(ANY_TEXT, inner, max_size=3),
    max_leaves=8,
)
ROUTES = [route for method in PUBLIC_METHODS for route in routes_of(method)]
TABLE = RouteTable(PUBLIC_METHODS)


@given(st.lists(JSON, min_size=1, max_size=3), st.sampled_from([None, 1]))
def test_item_text_is_cut_out_exactly(values, indent):
    texts = [json.dumps(value, indent=indent) for value in values]
    body = '{"items":[' + ",".join(f'{{"data": {text}\n}}' for text in texts) + "]}"
    read = bodies.read(AppendSessionItemsRequest.DESCRIPTOR, body.encode())
    assert [item["data_json"] for item in read["items"]] == texts
    assert [json_text.depth(text.encode()) for text in texts] == [parser_checks.depth(text) for text in texts]


@given(st.lists(st.sampled_from(["\\", "u", "d", "D", "8", "00", "Z", '"', "["]), max_size=10))
def test_escapes_are_judged_as_the_standard_library_does(pieces):
    text = f'["{"".join(pieces)}"]'
    parser_checks.CHECKS["item_text"](text.encode())
    assert json_text.unmask_surrogates(json_text.mask_surrogates(text.encode())) == text.encode()


@pytest.mark.parametrize(
    ("text", "valid"),
    [(r'"\uD800"', True), (r'"C:\\udemy"', True), (r'"\\\udc00"', True), (r'"\udZZZ"', False), (r'"\\\ud8"', False)],
)
def test_only_real_escapes_need_four_digits(text, valid):
    assert (json_text.problem(text) is None) == valid


@given(st.sampled_from(ROUTES), STORABLE_TEXT.filter(lambda text: text and "/" not in text))
def test_an_escaped_id_reaches_its_route_unchanged(route, resource_id):
    found, variables = TABLE.find(route.verb, expand(route.template).replace("*", quote(resource_id, safe="")).encode())
    assert found == route
    assert all(part == resource_id for name in variables for part in decode_variable(name).split("/")[1::2])


@given(st.lists(st.tuples(STORABLE_TEXT, STORABLE_TEXT), max_size=4), st.booleans())
def test_a_filter_quoted_as_json_reads_back(pairs, ascii_only):
    quoted = [[json.dumps(part, ensure_ascii=ascii_only) for part in pair] for pair in pairs]
    text = " AND ".join(f"metadata.{key} = {value}" for key, value in quoted)
    assert [(term.key, term.value) for term in session_filter.parse(text)] == pairs


@pytest.mark.parametrize(
    "text", ["actor_id", "actor_id = a", 'actor_id != "a"', 'actor_id = "a" OR actor_id = "b"', 'actor_id = "a" AND ']
)
def test_other_filters_are_refused(text):
    with pytest.raises(InvalidArgument, match="filter"):
        session_filter.parse(text)


@given(st.tuples(st.datetimes(timezones=st.just(UTC)), st.integers(0, 2**63 - 1), STORABLE_TEXT), st.data())
def test_a_page_token_reads_back_only_whole_and_in_its_scope(key, data):
    def page(scope, token=""):
        return Page(SimpleNamespace(page_size=0, page_token=token), scope, (FIRST_TIME, 0, ""))

    token = page("here").token(key)
    assert page("here", token).after == key
    cut = data.draw(st.integers(0, len(token) - 1))
    for scope, damaged in (("there", token), ("here", token[:cut] + token[cut + 1 :])):
        with pytest.raises(InvalidArgument):
            page(scope, damaged)


@given(
    st.sets(st.sampled_from(["display_name", "dreamerPolicy", "dreamer_policy.model", "*"]), min_size=1), st.booleans()
)
def test_a_mask_changes_what_it_names_and_nothing_else(paths, sent):
    def pipeline(text):
        return Pipeline(display_name=text, session_store=text, dreamer_policy={"model": text, "instructions": text})

    new, target = "new" if sent else "", pipeline("old")
    masks.apply(masks.resolve(FieldMask(paths=paths), target), pipeline(new), target)
    policy, whole = target.dreamer_policy, {"*", "dreamerPolicy"}
    assert target.display_name == (new if paths & {"*", "display_name"} else "old")
    assert policy.model == (new if paths & {*whole, "dreamer_policy.model"} else "old")
    assert policy.instructions == (new if paths & whole else "old")
    assert target.session_store == "old"


@pytest.mark.parametrize("check", parser_checks.CHECKS.values(), ids=parser_checks.CHECKS)
@given(st.data())
def test_damaged_input_is_read_rightly_or_refused(check, data):
    sample = data.draw(st.sampled_from(check.samples))
    start = data.draw(st.integers(0, len(sample)))
    check(sample[:start] + data.draw(st.binary(max_size=3)) + sample[start + data.draw(st.integers(0, 3)) :])
