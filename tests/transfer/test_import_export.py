import json
from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from afterturn.transfer import session_writer
from tests.support.api import assistant, unique, user

EXACT = [b"null", b'{"b":1.0,"a":123456789012345678901234567890}', b'"\\ud83d \\u0000 \xe2\x80\xa8"', b"0"]


def save(path, values):
    path.write_text("".join((value if isinstance(value, str) else json.dumps(value)) + "\n" for value in values))
    return path


@pytest.fixture
async def filled(rest, sessions, memory):
    """A parent and a child session and three entries of one actor, and a little of another."""
    parent = await rest.session(sessions, "ada", session_id="z:parent", metadata={"app": "shop"})
    items = b",".join(b'{"data":%s}' % data for data in EXACT)
    await rest("POST", f"{parent}/items:append", b'{"items":[%s]}' % items)
    child = await rest.session(sessions, "ada", session_id="a-child", parent_session_id="z:parent")
    dated = {"data": user("then"), "event_time": "2020-01-02T03:04:05Z", "dedupe_key": "k"}
    await rest("POST", f"{child}/items:append", json.dumps({"items": [dated]}, indent=2).encode())
    await rest.session(sessions, "bo", user("private"), session_id="other")
    await rest.remember(memory, "ada", "/z.md", "Tea.\r\nNo sugar.", description="Drinks", pinned=True)
    await rest.remember(memory, "ada", "/a.md", "For all sessions.")
    await rest.remember(memory, "ada", "/a.md", "For one.", session_id="z:parent")
    await rest.remember(memory, "bo", "/b.md", "private")


async def contents(rest, sessions, memory):
    found = []
    for session in await rest.every(f"{sessions}/sessions", "sessions", order_by="create_time asc"):
        items = [
            (item["data"], item.get("event_time", item["create_time"])) for item in await rest.items(session["name"])
        ]
        found.append([session.get(key) for key in ("session_id", "actor_id", "parent_session_id", "metadata")] + items)
    fields = ("path", "session_id", "content", "description", "pinned", "source_type")
    entries = [*await rest.entries(memory, "ada"), *await rest.entries(memory, "bo")]
    return found, [[entry.get(key) or None for key in fields] for entry in entries]


async def test_an_import_can_be_resumed_and_repeated(afterturn, rest, tmp_path, monkeypatch):
    monkeypatch.setattr(session_writer, "_BATCH_ITEMS", 4)
    store = f"session-stores/{unique('s')}"
    messages = [user(f"message {n // 6}") | {"session_id": f"s{n % 3}", "timestamp": 1710063000} for n in range(30)]
    command = "import", tmp_path / "log.jsonl", "--session-store", store, "--actor", "ada"
    counts = []
    for saved in (messages[:10], messages, messages):
        save(tmp_path / "log.jsonl", saved)
        summary = await afterturn.json(*command)
        counts.append((summary["sessions_created"], summary["items_added"], summary["items_present"]))
    assert counts == [(3, 10, 0), (0, 20, 10), (0, 0, 30)]
    items = await rest.items(f"{store}/sessions/s1")
    assert [item["data"] for item in items] == messages[1::3]
    assert items[0]["event_time"].startswith("2024-03-10T09:30:00")


async def test_bad_lines_are_named_and_the_rest_goes_in(afterturn, rest, sessions, tmp_path):
    too_deep = '{"role": "user", "content": ' + "[" * 250 + "]" * 250 + "}"
    file = save(tmp_path / "log.jsonl", [user("a") | {"session_id": "s"}, "", "{oops", too_deep, assistant("b")])
    outcome = await afterturn("import", file, "-s", sessions, "-a", "ada", exits=3)
    assert [line.partition(": ")[0] for line in outcome.err.splitlines()] == [f"{file}:3", f"{file}:4"]
    assert "2 problems" in outcome.out
    assert [item["content"] for item in await rest.history(f"{sessions}/sessions/s")] == ["a", "b"]


async def test_nothing_goes_into_another_actors_session(afterturn, rest, sessions, tmp_path):
    theirs = await rest.session(sessions, "bo", session_id="s")
    file = save(tmp_path / "log.jsonl", [user("mine") | {"session_id": "s"}])
    assert "actor bo" in (await afterturn("import", file, "-s", sessions, "-a", "ada", exits=3)).err
    assert await rest.history(theirs) == []


async def test_an_import_says_what_it_lacks(afterturn, sessions, tmp_path):
    file = save(tmp_path / "log.jsonl", [user("a")])
    assert "--session-store" in (await afterturn("import", file, "-a", "ada", exits=1)).err
    assert "--actor" in (await afterturn("import", file, "-s", sessions, exits=1)).err
    await afterturn("import", tmp_path / "missing.jsonl", exits=2)
    assert "nothing to import" in (await afterturn("import", save(file, []), exits=1)).out


async def test_an_export_restores_contents_order_and_times(afterturn, rest, sessions, memory, filled, tmp_path):
    file, copies = tmp_path / "export.jsonl", (f"session-stores/{unique('s')}", f"memory-stores/{unique('m')}")
    await afterturn("export", sessions, memory.partition("/")[2], "--output", file)
    await afterturn("import", file, "--session-store", copies[0], "--memory-store", copies[1])
    assert await contents(rest, *copies) == await contents(rest, sessions, memory)
    _, page = await rest.send("GET", f"{copies[0]}/sessions/z:parent/items")
    assert all(data in page for data in EXACT)
    assert file.stat().st_mode & 0o777 == 0o600

    # Neither the export nor an export of its copy adds anything to the stores that it came from.
    await afterturn("export", *copies, "--output", tmp_path / "copy.jsonl")
    for export in (file, tmp_path / "copy.jsonl"):
        summary = await afterturn.json("import", export, "--session-store", sessions, "--memory-store", memory)
        assert (summary["items_added"], summary["entries_written"], summary["entries_present"]) == (0, 0, 4)


async def test_a_changed_entry_is_replaced_only_on_request(afterturn, rest, memory, tmp_path):
    entry = await rest.remember(memory, "ada", "/a.md", "Old.")
    await afterturn("export", memory, "-o", tmp_path / "export.jsonl")
    await rest("PATCH", entry["name"], {"content": "New."})
    assert "--overwrite" in (await afterturn("import", tmp_path / "export.jsonl", exits=3)).err
    assert await rest.memory_text(memory, "ada") == "New."
    await afterturn("import", tmp_path / "export.jsonl", "--overwrite")
    assert await rest.memory_text(memory, "ada") == "Old."


async def test_everything_about_one_actor(afterturn, rest, sessions, memory, filled, monkeypatch):
    principal, reader = await rest.principal()
    for store in (sessions, memory):
        await rest.grant(store, principal, "READ")
    closed = await rest.session_store()
    await rest("DELETE", (await rest.remember(memory, "ada", "/gone.md", "Only in history."))["name"])
    monkeypatch.setenv("AFTERTURN_TOKEN", reader.token)
    outcome = await afterturn("export", "--actor", "ada")
    kinds = [json.loads(line)["record"] for line in outcome.out.split("\n")[:-1]]
    assert [kinds.count(kind) for kind in ("store", "session", "item", "entry", "facts", "change")] == [
        2,
        2,
        5,
        3,
        3,
        5,
    ]
    assert "Only in history." in outcome.out
    assert "private" not in outcome.out
    assert f"{closed}: left out" in outcome.err


async def test_a_failed_export_leaves_the_last_one(afterturn, tmp_path):
    file = save(tmp_path / "export.jsonl", ["good"])
    assert "no store" in (await afterturn("export", "no-such-store", "-o", file, exits=1)).err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["good\n"]


async def test_cut_off_and_newer_exports_are_noticed(afterturn, sessions, filled, tmp_path):
    header, *records = (await afterturn("export", sessions)).out.split("\n")[:-1]
    cut_off = save(tmp_path / "cut.jsonl", [header, *records[:2]])
    assert "incomplete" in (await afterturn("import", cut_off, exits=3)).err
    newer = save(tmp_path / "newer.jsonl", [json.loads(header) | {"version": 3}])
    assert "version is 3" in (await afterturn("import", newer, exits=1)).err


async def test_two_stores_are_not_poured_into_one(afterturn, rest, sessions, tmp_path):
    await afterturn("export", sessions, await rest.session_store(), "-o", tmp_path / "two.jsonl")
    assert "both go to" in (await afterturn("import", tmp_path / "two.jsonl", "-s", unique("s"), exits=1)).err


async def test_memory_as_markdown(afterturn, memory, filled, tmp_path):
    await afterturn("export", memory, "--markdown", tmp_path / "out")
    assert (tmp_path / "out" / memory.partition("/")[2] / "ada/z.md").read_bytes() == b"Tea.\r\nNo sugar."


async def test_a_copy_from_a_server_with_only_the_compatible_api(
    afterturn, rest, sessions, memory, filled, monkeypatch
):
    principal, reader = await rest.principal()
    for store in (sessions, memory):
        await rest.grant(store, principal, "READ")

    closed = await rest.memory_store()

    async def hosted(request):
        if request.path.endswith(("/actors", "/facts", "/changes")):
            return web.json_response({"error_code": "ENDPOINT_NOT_FOUND", "message": "No such route."}, status=404)
        assert int(request.query["page_size"]) <= 100
        caller = rest.using(request.headers["Authorization"].removeprefix("Bearer "))
        status, body = await caller.send("GET", request.match_info["path"], **request.query)
        return web.Response(status=status, body=body)

    app = web.Application()
    app.router.add_get("/api/2.0/agents/{path:.*}", hosted)
    copies = f"session-stores/{unique('s')}", f"memory-stores/{unique('m')}"
    async with TestServer(app) as server:
        command = "import", "--from", server.make_url(""), "--session-store", copies[0], "--memory-store", copies[1]
        assert "AFTERTURN_SOURCE_TOKEN" in (await afterturn(*command, exits=1)).err
        monkeypatch.setenv("AFTERTURN_SOURCE_TOKEN", reader.token)
        notes = (await afterturn(*command)).err
        assert f"{memory}: cannot list its actors" in notes
        assert f"{closed}: left out" in notes
        assert (await afterturn.json(*command, "--from-store", sessions))["items_added"] == 0
        assert "nothing to import" in (await afterturn(*command, "--actor", "nobody", exits=1)).out
    assert await contents(rest, *copies) == await contents(rest, sessions, memory)


async def test_the_documented_format_is_read(afterturn, rest, sessions, memory, tmp_path):
    page = (Path(__file__).parents[2] / "docs/import-export.md").read_text("utf-8")
    file = save(tmp_path / "example.jsonl", [page.partition("```jsonl\n")[2].partition("```")[0]])
    await afterturn("import", file, "--session-store", sessions, "--memory-store", memory)
    assert await rest.history(f"{sessions}/sessions/s1") == [user("I like tea.")]
    assert await rest.memory_text(memory, "me") == "I like tea."
