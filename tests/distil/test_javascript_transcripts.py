"""The shapes of the Vercel AI SDK and of OpenAI's Agents SDK for JavaScript."""

import json

import pytest

from afterturn.transcripts import Kind, Message, read_item

CALL = Message(Kind.TOOL_CALL, '{"q": 1}', tool="find", call_id="c")
RESULT = Message(Kind.TOOL_RESULT, "found", tool="find", call_id="c")
FIND = {"toolCallId": "c", "toolName": "find"}


def read(item):
    return read_item(json.dumps(item))


def text(words):
    return {"type": "text", "text": words}


@pytest.mark.parametrize(
    ("item", "messages"),
    [
        ({"role": "user", "content": [text("Hi"), {"type": "file", "data": "AA=="}]}, [Message(Kind.USER, "Hi")]),
        ({"role": "user", "content": "So far", "summary": True}, [Message(Kind.SYSTEM, "So far")]),
        (
            {
                "role": "assistant",
                "content": [{"type": "reasoning", "text": "Hm"}, {"type": "tool-call", **FIND, "input": {"q": 1}}],
            },
            [CALL],
        ),
        (
            {
                "role": "tool",
                "content": [{"type": "tool-result", **FIND, "output": {"type": "text", "value": "found"}}],
            },
            [RESULT],
        ),
        ({"role": "tool", "content": [{"type": "tool-approval-response", "approved": True}]}, []),
        ({"type": "function_call_result", "name": "find", "callId": "c", "output": text("found")}, [RESULT]),
        ({"type": "function_call_result", "name": "find", "callId": "c", "output": [text("found")]}, [RESULT]),
        (
            {"type": "program", "callId": "c", "code": "f()"},
            [Message(Kind.TOOL_CALL, "f()", tool="program", call_id="c")],
        ),
        ({"type": "function_call", "id": "fc", "name": "find", "callId": "c", "arguments": '{"q": 1}'}, [CALL]),
        ({"id": "FAKE_ID", "role": "assistant", "content": "Hi"}, [Message(Kind.ASSISTANT, "Hi")]),
    ],
)
def test_model_messages_and_items(item, messages):
    assert read(item) == messages


def test_a_ui_message_holds_a_whole_turn():
    parts = [
        {"type": "step-start"},
        {"type": "reasoning", "text": "Hm"},
        {"type": "tool-find", "toolCallId": "c", "input": {"q": 1}, "output": "found"},
        {"type": "steering-message", "id": "s", "parts": [text("I keep bees.")]},
        {"type": "dynamic-tool", **FIND, "input": {"q": 1}, "errorText": "lost"},
        {"type": "data-weather", "data": {"text": "Rain"}},
        text("Nice."),
    ]
    messages = read({"id": "m", "role": "assistant", "parts": parts})
    assert [(message.kind, message.text, message.tool, message.id) for message in messages] == [
        (Kind.TOOL_CALL, '{"q": 1}', "find", "m"),
        (Kind.TOOL_RESULT, "found", "find", "m"),
        (Kind.USER, "I keep bees.", "", "s"),
        (Kind.TOOL_CALL, '{"q": 1}', "find", "m"),
        (Kind.TOOL_RESULT, "lost", "find", "m"),
        (Kind.ASSISTANT, "Nice.", "", "m"),
    ]
    assert [message.text for message in messages if message.failed] == ["lost"]


def test_only_the_text_of_a_users_ui_message_is_theirs():
    parts = [{"type": "file", "url": "data:,x"}, text("I keep bees."), {"type": "data-page", "data": "I sell honey."}]
    assert read({"id": "m", "role": "user", "parts": parts}) == [Message(Kind.USER, "I keep bees.", "m")]
