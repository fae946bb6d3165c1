"""What the readers tell a person beyond the words: files, refusals, and which result is whose."""

import json

import pytest

from afterturn.transcripts import Kind, read_item

PNG = "data:image/png;base64,AAAA"


def details(item):
    return read_item(json.dumps(item), markers=True)


@pytest.mark.parametrize(
    ("block", "marker", "name"),
    [
        ({"type": "input_image", "image_url": PNG}, "image", ""),
        ({"type": "image_url", "image_url": {"url": "https://a.example/b.png"}}, "image", "https://a.example/b.png"),
        ({"type": "input_file", "filename": "lease.pdf", "file_data": "AAAA"}, "file", "lease.pdf"),
        ({"type": "input_audio", "input_audio": {"data": "AAAA"}}, "audio", ""),
        ({"type": "document", "title": "Lease", "source": {"media_type": "text/plain"}}, "file", "Lease"),
        ({"text": None, "inline_data": {"mime_type": "video/mp4", "data": "AAAA"}}, "video", ""),
        ({"document": {"name": "lease", "format": "pdf"}}, "file", "lease"),
        ({"kind": "binary", "media_type": "image/png", "data": "AAAA"}, "image", ""),
        ({"type": "refusal", "refusal": "I cannot."}, "refusal", "I cannot."),
        ({"type": "hologram"}, "other", "hologram"),
    ],
)
def test_a_block_without_text_has_a_marker_that_pipelines_never_see(block, marker, name):
    item = {"role": "user", "content": ["Look", block, {"type": "thinking"}, {"type": "text", "text": "here."}]}
    words, marked = details(item)
    assert (marked.kind, marked.marker, marked.text) == (Kind.USER, marker, name)
    assert read_item(json.dumps(item)) == [words] and words.text.split() == ["Look", "here."]


def blocks(*content):
    return {"role": "user", "content": content}


@pytest.mark.parametrize(
    ("item", "failed"),
    [
        ({"type": "function_call_output", "call_id": "c", "output": "ok"}, False),
        ({"role": "tool", "tool_call_id": "c", "content": "ok"}, False),
        ({"type": "web_search_call", "id": "c", "status": "completed"}, False),
        ({"type": "mcp_call", "id": "c", "name": "find", "error": {"code": 500}}, True),
        ({"type": "tool", "data": {"content": "no", "tool_call_id": "c", "status": "error"}}, True),
        (blocks({"type": "tool_result", "tool_use_id": "c", "content": "no", "is_error": True}), True),
        (blocks({"type": "web_search_tool_result", "tool_use_id": "c", "content": {"type": "search_error"}}), True),
        (blocks({"toolResult": {"toolUseId": "c", "status": "error"}}), True),
        (blocks({"functionResponse": {"id": "c", "response": {"error": "no"}}}), True),
        (
            {
                "kind": "request",
                "parts": [{"part_kind": "retry-prompt", "tool_name": "f", "tool_call_id": "c", "content": ""}],
            },
            True,
        ),
    ],
)
def test_a_result_names_its_call_and_says_whether_it_failed(item, failed):
    result = details(item)[-1]
    assert (result.kind, result.call_id, result.failed) == (Kind.TOOL_RESULT, "c", failed)


def test_an_image_in_a_result_is_a_marker_and_not_its_bytes():
    output = [{"type": "input_text", "text": "The page."}, {"type": "input_image", "image_url": PNG}]
    found = details({"type": "function_call_output", "call_id": "c", "output": output})
    assert [(each.text, each.marker, each.call_id) for each in found] == [("The page.", None, "c"), ("", "image", "c")]
