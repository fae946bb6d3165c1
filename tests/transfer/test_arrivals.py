"""Files as other products and people's own logs have them."""

import io
import json
import unicodedata
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterturn.transfer.records import Item, Note, Problem, Session
from tests.support.api import assistant, unique, user
from tests.transfer.test_files import MORNING, lines, node, of, records_in, sessions

HEADER = {"record": "header", "format": "afterturn-export", "version": 1}
EXPORTED = [
    {"record": "store", "name": "session-stores/chats"},
    {"record": "session", "session_id": "s", "actor_id": "bo"},
    {"record": "item", "session_id": "s", "dedupe_key": "k", "event_time": None, "data": user("Hello")},
    {"record": "end"},
]


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, name="log.jsonl"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return records_in(tmp_path / name)

    return save_and_read


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in files.items():
            archive.writestr(name, member if isinstance(member, bytes) else json.dumps(member))
    return content.getvalue()


def owned(records):
    actors = {session.session_id: session.actor_id for session in of(Session, records)}
    return {(name, actors[name]): [item["content"] for item in items] for name, items in sessions(records).items()}


def test_claude_ai_export(read):
    def message(uuid, parent, sender, text, *blocks):
        fields = {"uuid": uuid, "parent_message_uuid": parent, "created_at": "2024-03-10T09:30:00.000000Z"}
        return fields | {"sender": sender, "text": text, "content": blocks}

    blocks = {"type": "thinking", "thinking": "Hmm."}, {"type": "text", "text": "Lovely."}
    branched = [
        message("edited", "root", "human", "I live in Lisbon."),
        message("asked", "root", "human", "I live in Porto."),
        message("answer", "asked", "assistant", "Hmm. Lovely.", *blocks),
    ]
    spoken = message("a", None, "human", "Hi", {"type": "voice_note"})
    conversations = [
        {"uuid": "new", "name": "Home", "chat_messages": branched},
        {"uuid": "old", "chat_messages": [spoken, message("b", "?", "assistant", "Hello")]},
        {"uuid": "empty", "chat_messages": []},
    ]
    records = read(zipped({"conversations.json": conversations, "users.json": [{"uuid": "u"}]}), "data.zip")
    assert owned(records) == {("new", "ada"): ["I live in Porto.", "Lovely."], ("old", "ada"): ["Hi", "Hello"]}
    assert [item["role"] for item in sessions(records)["new"]] == ["user", "assistant"]
    assert (of(Session, records)[0].metadata["title"], of(Item, records)[0].event_time) == ("Home", MORNING)
    assert not of(Problem, records)


def test_a_zip_inside_a_zip(read):
    inner = {"conversations-000.json": [{"id": "c", "mapping": {"a": node(None, "user", "Hi")}}]}
    deeper = zipped({"chat.json": [user("An attachment")]})
    outer = {"A/broken.zip": b"junk", "A/chats.zip": zipped(inner | {"file.zip": deeper}), "A/files.zip": zipped({})}
    records = read(zipped(outer), "export.zip")
    assert owned(records) == {("c", "ada"): ["Hi"]}
    assert [problem.where.rpartition("/")[2] for problem in of(Problem, records)] == ["broken.zip"]


def test_other_json_in_a_claude_code_project_makes_no_session(tmp_path):
    said = {"type": "user", "sessionId": "s1", "message": user("Use tabs.")}
    files = {
        "s1.jsonl": lines([{"type": "summary", "summary": "Tabs"}, said]),
        "titles.jsonl": lines([{"type": "summary", "summary": "Tabs"}]),
        "package.json": '{"type": "module", "author": "Ada"}',
        "s1/output.json": '[{"type": "text", "text": "42 rows"}]',
        "s1/tool-results/fetched.json": json.dumps([user("Someone else's words.")]),
        "own-format.json": '{"chat_id": "own", "author": "ada", "body": "Hello"}',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    records = records_in(tmp_path)
    assert {name: len(items) for name, items in sessions(records).items()} == {"own": 1, "s1": 2}
    assert (len(of(Note, records)), of(Problem, records)) == (3, [])


@pytest.mark.parametrize("as_conversation", [False, True])
def test_each_person_in_a_session_gets_their_own(read, as_conversation):
    talk = [
        assistant("Welcome"),
        user("I am Bo") | {"user_id": "bo"},
        assistant("Hi Bo") | {"user_id": "bot"},
        user("I am Cy") | {"user_id": "cy"},
        assistant("Hi Cy"),
        user("Bo again") | {"user_id": "bo"},
    ]
    rows = [{"id": "s", "messages": talk}] if as_conversation else [row | {"session_id": "s"} for row in talk]
    records = read(lines(rows))
    assert owned(records) == {
        ("s", "bo"): ["Welcome", "I am Bo", "Hi Bo", "Bo again"],
        ("s-cy", "cy"): ["I am Cy", "Hi Cy"],
    }
    (note,) = of(Note, records)
    assert "changes to cy" in note.reason


@given(
    st.lists(st.tuples(st.sampled_from("xy"), st.sampled_from([user, assistant]), st.sampled_from(["", "bo", "cy"])))
)
def test_every_message_arrives_once_in_order_and_with_its_own_actor(tmp_path_factory, turns):
    rows = [say(n) | {"session_id": session, "user_id": actor} for n, (session, say, actor) in enumerate(turns)]
    (file := tmp_path_factory.getbasetemp() / "log.jsonl").write_text(lines(rows))
    found = owned(records_in(file))
    assert sorted(n for numbers in found.values() for n in numbers) == list(range(len(rows)))
    for (session_id, actor_id), numbers in found.items():
        assert numbers == sorted(numbers)
        assert all(turns[n][0] == session_id[0] for n in numbers)
        assert all(turns[n][2] in ("", actor_id) for n in numbers if turns[n][1] is user)


def test_an_actor_in_two_unicode_forms_is_one(read):
    rows = [user(form) | {"session_id": "s", "user_id": unicodedata.normalize(form, "Zoë")} for form in ("NFC", "NFD")]
    records = read(lines(rows))
    assert owned(records) == {("s", "Zoë"): ["NFC", "NFD"]}
    assert "two Unicode forms" in of(Note, records)[0].reason


@pytest.mark.parametrize("top", [lines([HEADER | {"version": "1"}]), "Exporting...\n" + lines([{"a": 1}, HEADER])])
def test_an_export_that_passed_through_other_hands(read, top):
    records = read(top + lines(EXPORTED))
    assert (owned(records), of(Problem, records)) == ({("s", "bo"): ["Hello"]}, [])


@pytest.mark.parametrize(("top", "cause"), [([], "header line"), ([HEADER | {"version": "one"}], "version")])
def test_an_export_without_a_good_header_is_not_read(read, top, cause):
    (problem,) = read(lines([*top, *EXPORTED]))
    assert cause in problem.reason


def test_nothing_after_a_broken_store_line_goes_to_the_store_before(read):
    records = read(lines([HEADER, EXPORTED[0], {"record": "store", "name": "other"}, *EXPORTED[1:]]))
    assert not of(Session, records) and "rest of the file" in of(Problem, records)[0].reason


@pytest.mark.parametrize("name", ["log.json", "log.jsonl"])
@pytest.mark.parametrize(
    ("text", "cause"), [("```json", "code fence"), ("// Exported", "comment"), ('{"role": "user", }', "trailing comma")]
)
def test_what_people_add_to_json_is_named(read, name, text, cause):
    (problem,) = of(Problem, read(f"{text}\n{lines([user('Hi')])}", name))
    assert problem.where.endswith(":1") and cause in problem.reason


async def test_an_import_counts_what_no_pipeline_can_read(afterturn, tmp_path):
    (file := tmp_path / "log.jsonl").write_text(
        lines([user("Hi") | {"role": " User "}, {"author": "ada", "body": "Hello"}])
    )
    assert "able to read 1 item," in (await afterturn("import", file, "-s", unique("s"), "-a", "ada")).out
