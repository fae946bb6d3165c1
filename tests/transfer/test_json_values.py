import io
import json
from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from afterturn.transfer import json_values
from afterturn.transfer.json_values import Value, one_line, read_document, read_lines
from afterturn.transfer.records import Problem

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
JSON = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8)
INDENTS = st.sampled_from([None, 0, 2])


def document(text, chunk=1 << 20):
    with mock.patch.object(json_values, "_CHUNK_CHARS", chunk):
        return list(read_document("f", io.StringIO(text)))


@given(st.lists(JSON, max_size=5), INDENTS, st.integers(1, 20))
def test_an_array_gives_its_elements_wherever_the_chunks_end(elements, indent, chunk):
    text = json.dumps(elements, indent=indent, ensure_ascii=False)
    values = document(text, chunk)
    assert [value.data for value in values] == elements
    assert [json.loads(one_line(value.text)) for value in values] == elements
    assert all(value.text.split("\n")[0] in text.split("\n")[value.line - 1] for value in values)


@given(st.dictionaries(st.text(), JSON, max_size=4), INDENTS)
def test_a_member_is_found_with_its_text(members, indent):
    whole = Value("f", 1, json.dumps(members, indent=indent), members)
    assert {key: json.loads(whole.member(key).text) for key in members} == members


@given(st.text('[]{}",:\\ \n1e.-tNaI', max_size=25), st.integers(1, 5))
def test_any_text_is_read_alike_in_chunks_and_whole(text, chunk):
    assert document(text, chunk) == document(text)


def test_a_long_array_is_not_read_ahead():
    stream = io.StringIO(json.dumps([{"role": "user", "content": "x" * 1000}] * 5000))
    next(read_document("f", stream))
    assert stream.tell() <= 1 << 20


def test_broken_syntax_ends_a_document_and_names_its_line():
    first, problem = document('[\n{"a": 1},\n{"a":\n oops},\n{"a": 3}\n]')
    assert first.data == {"a": 1}
    assert problem == Problem("f:4", "not JSON (expecting value); the rest of the file was not read")


def test_a_cut_off_array_is_a_problem():
    assert [type(value) for value in document('[{"a": 1}')] == [Value, Problem]


def test_a_broken_line_costs_only_itself():
    lines = ['{"a": 1}', '{"a": "cut', '{"a": NaN}', "[" * 100_000, '"\udce9"', '{"a": 6}']
    values = list(read_lines("f", io.StringIO("\n".join(lines))))
    assert [value.data for value in values if isinstance(value, Value)] == [{"a": 1}, {"a": 6}]
    assert [(value.where, value.reason) for value in values if isinstance(value, Problem)] == [
        ("f:2", "not JSON (unterminated string)"),
        ("f:3", "NaN is not JSON"),
        ("f:4", "nested too deeply"),
        ("f:5", "not UTF-8; save the file as UTF-8"),
    ]
