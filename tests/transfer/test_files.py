import json
import sqlite3
import zipfile
from contextlib import closing
from datetime import UTC, datetime

import pytest

from afterturn.client.session_ids import session_id_for
from afterturn.transfer.files import FileReader
from afterturn.transfer.records import Item, Note, Problem, Session, TransferError
from tests.support.api import assistant, user

TALK = [user("I live in Plzeň.\u2028Still.\x85"), assistant("Noted."), user("yes"), user("yes")]
MORNING = datetime(2024, 3, 10, 9, 30, tzinfo=UTC)


def lines(values, end="\n"):
    return "".join(json.dumps(value, ensure_ascii=False) + end for value in values)


def of(kind, records):
    return [record for record in records if isinstance(record, kind)]


def sessions(records):
    found = {session.session_id: [] for session in of(Session, records)}
    for item in of(Item, records):
        found[item.session_id].append(json.loads(item.data))
    return found


def keys(records):
    return [(item.session_id, item.dedupe_key) for item in of(Item, records)]


def records_in(path):
    return list(FileReader([path], "ada").read())


@pytest.fixture
def read(tmp_path):
    def save_and_read(text, name="chat.jsonl", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return records_in(tmp_path / name)

    return save_and_read


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        (lines(TALK), "chat.jsonl", "utf-8-sig"),
        (lines(TALK, "\r\n"), "chat.jsonl", "utf-16"),
        (lines(TALK, "\r"), "chat.JSONL", "utf-8"),
        ("\n" + lines(TALK, " \n\n\ufeff"), "chat.ndjson", "utf-8"),
        (lines(TALK).removesuffix("\n"), "chat.json", "utf-8"),
        (json.dumps(TALK), "chat.json", "utf-8-sig"),
        (json.dumps(TALK), "chat.jsonl", "utf-8"),
        (json.dumps(TALK, indent=2).replace("\n", "\r\n"), "chat.jsonl", "utf-8"),
        (json.dumps({"messages": TALK}, indent=1, sort_keys=True), "chat.json", "utf-8"),
        (json.dumps({"conversations": [{"type": "chat", "items": TALK}]}), "chat.json", "utf-8"),
    ],
)
def test_files_as_people_save_them_read_like_clean_ones(read, text, name, encoding):
    records = read(text, name, encoding)
    assert list(sessions(records).values()) == [TALK]
    assert keys(records) == keys(read(lines(TALK)))
    assert len(set(keys(records))) == len(TALK)
    assert not of(Problem, records)


def test_a_message_keeps_its_exact_text(read):
    message = r'{"z":1.0, "role":"user","n":123456789012345678901234567890,"content":"\ud83d \u0000"}'
    assert [item.data for item in of(Item, read(f'{{"messages": [{message}]}}'))] == [message]


def test_keys_outlast_growth_and_mending(read):
    broken = read(lines(TALK[:2]) + "{oops\n" + lines(TALK[2:]))
    mended = read(lines([*TALK[:2], user("mended"), *TALK[2:], user("later")]))
    assert [problem.where.rpartition("/")[2] for problem in of(Problem, broken)] == ["chat.jsonl:3"]
    assert set(keys(broken)) < set(keys(mended))


def test_unnamed_conversations_stay_apart(tmp_path):
    for folder, last in (("one", "a"), ("two", "b")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "chat.jsonl").write_text(lines([[*TALK, user(last)], [user(last)]]), "utf-8")
    assert [len(items) for items in sessions(records_in(tmp_path)).values()] == [5, 1, 5, 1]


def test_messages_name_their_sessions_and_actors(read):
    records = read(
        lines(
            user("x") | fields
            for fields in (
                {"session_id": 7, "user_id": "bo"},
                {"thread_id": "a/b"},
                {"session_id": 7.0},
                {"thread_id": "a?b"},
            )
        )
    )
    (first, twice), (slash, _), (mark, _) = sessions(records).items()
    assert (first, len(twice)) == ("7", 2)
    assert (slash, mark) == (session_id_for("a/b"), session_id_for("a?b"))
    assert of(Session, records)[0].actor_id == "bo"


def test_people_in_one_log_are_not_mixed(read):
    records = read(lines([user("a") | {"user_id": "bo"}, assistant("b"), user("c") | {"user_id": "cy"}]))
    assert {session: len(items) for session, items in sessions(records).items()} == {"chat-bo": 2, "chat-cy": 1}


@pytest.mark.parametrize(
    "written",
    ["2024-03-10T09:30:00Z", "2024-03-10 09:30", "2024-03-10 10:30:00+01", 1710063000, "1710063000.0", 1710063000000],
)
def test_times(read, written):
    (item,) = of(Item, read(lines([user("x") | {"timestamp": written}])))
    assert item.event_time == MORNING


@pytest.mark.parametrize("written", ["01/02/2024", 20240310, "9" * 400, {"seconds": 1}, "0001-01-01T00:00+05:00"])
def test_a_doubtful_time_is_not_guessed(read, written):
    (problem,) = read(lines([user("x") | {"created_at": written}]))
    assert problem.where.endswith("chat.jsonl:1")
    assert problem.reason.startswith("created_at ")


def test_a_conversation_lends_its_time_to_its_messages(read):
    records = read(lines([{"id": "c", "created_at": 1710063000, "messages": [user("x"), 42]}]))
    assert [item.event_time for item in of(Item, records)] == [MORNING]
    assert [problem.reason for problem in of(Problem, records)] == ["element 2 of the conversation is not a message"]


def test_claude_code_transcript(read):
    summary = {"type": "summary", "summary": "Tabs"}
    said = {"type": "user", "sessionId": "s1", "timestamp": "2024-03-10T09:30:00.000Z", "message": user("Use tabs.")}
    delegated = {**said, "isSidechain": True, "agentId": "a9"}
    records = read(lines([summary, said, delegated]))
    assert sessions(records) == {"s1": [summary, said], "s1:agent-a9": [delegated]}
    assert of(Session, records)[-1].parent_session_id == "s1"
    assert of(Item, records)[1].event_time == MORNING


def node(parent, role, *parts, content_type="text", **metadata):
    content = {"content_type": content_type, "parts": parts}
    message = {"author": {"role": role}, "content": content, "create_time": 1710063000.0, "metadata": metadata}
    return {"parent": parent, "message": message}


def test_chatgpt_export(tmp_path):
    mapping = {
        "root": {"parent": None, "message": None},
        "hidden": node("root", "user", "profile", is_visually_hidden_from_conversation=True),
        "edited": node("hidden", "user", "I live in Lisbon."),
        "asked": node("hidden", "user", {"asset_pointer": "image"}, "I live in Porto.", content_type="multimodal_text"),
        "thought": node("asked", "assistant", "hmm", content_type="thoughts"),
        "answer": node("thought", "assistant", "Lovely."),
    }
    conversations = [
        {"id": "c1", "title": "Home", "mapping": mapping, "current_node": "answer"},
        {"id": "loop", "mapping": {"a": node("a", "user", "x")}, "current_node": "a"},
        {"id": "odd", "mapping": {"a": {"message": {}}}},
    ]
    with zipfile.ZipFile(tmp_path / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("conversations.json", json.dumps(conversations))
        archive.writestr("user.json", '{"id": "user-1", "email": "ada@example.com"}')
        archive.writestr("__MACOSX/._conversations.json", b"\0\5")
    records = records_in(tmp_path / "export.zip")
    assert [(item["role"], item["content"]) for item in sessions(records)["c1"]] == [
        ("user", "I live in Porto."),
        ("assistant", "Lovely."),
    ]
    assert of(Session, records)[0].metadata["title"] == "Home"
    assert of(Item, records)[0].event_time == MORNING
    assert [note.where.rpartition("/")[2] for note in of(Note, records)] == ["user.json"]
    assert [problem.reason for problem in of(Problem, records)] == [
        "the conversation's messages form a loop",
        "mapping.a.message.author: Field required",
    ]


async def test_sessions_that_the_agents_sdk_wrote(tmp_path):
    from agents import SQLiteSession

    path = tmp_path / "odd ?#.db"
    for session_id, items in (("b", TALK[:2]), ("a", TALK), ("b", TALK[2:])):
        with closing(SQLiteSession(session_id, path, messages_table="history")) as session:
            await session.add_items(items)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE history SET created_at = '2024-03-10 09:30:00'")
        database.execute("INSERT INTO history (session_id, message_data) VALUES ('a', 'oops')")
    records = records_in(path)
    assert sessions(records) == {"a": TALK, "b": TALK}
    assert {item.event_time for item in of(Item, records)} == {MORNING}
    assert [problem.where for problem in of(Problem, records)] == [f"{path}:9"]


@pytest.mark.parametrize("content", [b"SQLite format 3\0junk", b"PK\3\4junk", b"\x89PNG\r\n", b"\xff\xfe{", b"a,b\n"])
def test_a_damaged_file_is_one_problem(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    (problem,) = records_in(tmp_path / "file")
    assert isinstance(problem, Problem)


def test_other_json_is_a_problem_only_when_asked_for(tmp_path):
    with pytest.raises(TransferError, match="holds no file"):
        records_in(tmp_path)
    (tmp_path / "settings.json").write_text('{"theme": "dark"}')
    assert [type(record) for record in records_in(tmp_path)] == [Note]
    assert [type(record) for record in records_in(tmp_path / "settings.json")] == [Problem]
