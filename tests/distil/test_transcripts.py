import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage, message_to_dict

from afterturn.transcripts import Kind, read_item
from tests.support.databricks_saver import channel

SAID = "I keep bees."
TEXT = {"type": "text", "text": SAID}


def read(item):
    return read_item(json.dumps(item))


def claude(content, **flags):
    return {"type": "user", "uuid": "u", "message": {"role": "user", "content": content}, **flags}


@pytest.mark.parametrize(
    "item",
    [
        {"role": "user", "content": SAID},
        {"type": "message", "role": "user", "content": [{"type": "input_image"}, {"type": "input_text", "text": SAID}]},
        claude([TEXT]),
        claude(f"<system-reminder>Be brief.</system-reminder>{SAID}"),
        claude([{"type": "tool_result", "content": "ok"}, TEXT]),
        message_to_dict(HumanMessage([TEXT])),
        HumanMessage(SAID).model_dump(),
        dumpd(HumanMessage(SAID)),
        channel([HumanMessage(SAID), AIMessage("Nice."), ToolMessage("x", tool_call_id="c")]),
        channel([("user", SAID)]),
        {"author": "user", "content": {"role": "user", "parts": [{"text": SAID}, {"inline_data": {}}]}},
        {"role": "user", "parts": [{"text": SAID}]},
        {"kind": "request", "parts": [{"part_kind": "user-prompt", "content": [SAID, {"kind": "image-url"}]}]},
        {"kind": "request", "parts": [{"part_kind": "speech", "speaker": "user", "transcript": SAID}]},
        {"role": "user", "content": [{"text": SAID}]},
        {
            "message": {"role": "user", "content": [{"text": "rude"}]},
            "redact_message": {"role": "user", "content": SAID},
        },
    ],
)
def test_the_users_words_are_found(item):
    assert [message.text for message in read(item) if message.kind is Kind.USER] == [SAID]


@pytest.mark.parametrize(
    "item",
    [
        {"role": "developer", "content": SAID},
        {"role": "tool", "content": SAID},
        {"role": "assistant", "content": None, "tool_calls": []},
        {"type": "function_call_output", "output": SAID},
        {"type": "reasoning", "summary": [TEXT]},
        claude([{"type": "tool_result", "content": [TEXT]}]),
        claude(SAID, isMeta=True),
        claude(SAID, isSidechain=True),
        claude(SAID, isCompactSummary=True),
        claude(f"<local-command-stdout>{SAID}</local-command-stdout>"),
        claude("[Request interrupted by user for tool use]"),
        message_to_dict(HumanMessage(SAID, additional_kwargs={"lc_source": "summarization"})),
        {"event_type": "writes", "writes": []},
        {"author": "helper", "content": {"role": "user", "parts": [{"text": SAID}]}},
        {"author": "user", "content": {"role": "user", "parts": [{"functionResponse": {"response": SAID}}]}},
        {"author": "user", "partial": True, "content": {"parts": [{"text": SAID}]}},
        {"kind": "request", "parts": [{"part_kind": "retry-prompt", "content": SAID}]},
        {"role": "user", "content": [{"toolResult": {"content": [{"text": SAID}]}}]},
        {"afterturn": "checkpoint"},
    ],
)
def test_nothing_else_passes_for_the_user(item):
    assert Kind.USER not in [message.kind for message in read(item)]


@pytest.mark.parametrize(
    "item",
    [
        {"type": "function_call", "name": "find", "arguments": '{"q": 1}'},
        {"role": "assistant", "tool_calls": [{"function": {"name": "find", "arguments": '{"q": 1}'}}]},
        {
            "type": "assistant",
            "message": {"content": [{"type": "thinking"}, {"type": "tool_use", "name": "find", "input": {"q": 1}}]},
        },
        message_to_dict(AIMessage("", tool_calls=[{"name": "find", "args": {"q": 1}, "id": "c"}])),
        {
            "author": "helper",
            "content": {
                "parts": [{"text": "Hm", "thought": True}, {"function_call": {"name": "find", "args": {"q": 1}}}]
            },
        },
        {"kind": "response", "parts": [{"part_kind": "tool-call", "tool_name": "find", "args": {"q": 1}}]},
        {"role": "assistant", "content": [{"toolUse": {"name": "find", "input": {"q": 1}}}]},
    ],
)
def test_tool_calls_are_read_and_thinking_is_not(item):
    assert [(each.kind, each.text, each.tool) for each in read(item)] == [(Kind.TOOL_CALL, '{"q": 1}', "find")]


@pytest.mark.parametrize(
    "item",
    [
        42,
        None,
        [],
        {"role": "user", "content": 7},
        {"role": "user", "content": [{"text": 7}]},
        {"event_type": "channel_data", "channel": "messages", "value": {"type": "msgpack", "data": "wcHB"}},
        {"event_type": "channel_data", "channel": "messages", "value": {"type": "pickle", "data": "gAQu"}},
    ],
)
def test_what_no_reader_understands_is_unreadable(item):
    assert read(item) is None


def test_a_forked_claude_entry_keeps_its_first_id():
    assert read(claude(SAID, uuid="copy", forkedFrom={"messageUuid": "u"})) == read(claude(SAID))


def test_text_that_postgres_refuses_is_made_storable():
    (message,) = read_item('{"role": "user", "content": "a\\u0000b \\ud83d <|endoftext|>", "n": %s}' % ("9" * 5000))
    assert message.text == "a\ufffdb \ufffd <|endoftext|>"


keys = st.sampled_from(
    [
        "type",
        "role",
        "content",
        "message",
        "data",
        "parts",
        "author",
        "kind",
        "text",
        "part_kind",
        "tool_calls",
        "id",
        "name",
    ]
)
words = st.sampled_from(["user", "assistant", "human", "ai", "chat", "text", "request", "user-prompt", "tool_use"])
values = st.recursive(
    st.none() | st.integers() | words,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.dictionaries(keys, values, min_size=2))
def test_any_json_gives_text_or_is_unreadable(item):
    assert all(isinstance(message.text, str) for message in read(item) or [])


def queued(**fields):
    return {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "Use tabs.", **fields}}


def claude_turn(**fields):
    return {"type": "user", "message": {"role": "user", "content": "Use tabs."}, **fields}


@pytest.mark.parametrize(
    ("item", "kind"),
    [
        (queued(), Kind.USER),
        (queued(prompt=[{"type": "text", "text": "Use tabs."}], origin={"kind": "human"}), Kind.USER),
        (queued(commandMode="task-notification"), Kind.SYSTEM),
        (queued(origin={"kind": "channel"}), Kind.SYSTEM),
        ({**queued(), "isSidechain": True}, Kind.SYSTEM),
        (claude_turn(origin={"kind": "human"}), Kind.USER),
        (claude_turn(origin={"kind": "peer"}), Kind.SYSTEM),
        (claude_turn(origin={"kind": "not-invented-yet"}), Kind.SYSTEM),
        ({"role": "User", "content": "Use tabs."}, Kind.USER),
        ({"role": "ASSISTANT", "parts": [{"text": "Use tabs."}]}, Kind.ASSISTANT),
        ({"role": "Tool", "content": "Use tabs."}, Kind.TOOL_RESULT),
    ],
)
def test_who_speaks(item, kind):
    assert [(message.kind, message.text) for message in read_item(json.dumps(item))] == [(kind, "Use tabs.")]
