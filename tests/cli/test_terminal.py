import asyncio
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from afterturn.local.running import RunningStack, announce
from tests.support.api import user

HOSTILE = "tea \x1b]0;title\x07 \x1b[2J \x9b31m \r \x08 \u202e [link=x]y[/link] [/nope] :smile:"
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")


async def test_stored_text_cannot_control_the_terminal(afterturn, rest, sessions, memory):
    await rest.session(sessions, "ada", user(HOSTILE + "\ud83d"), session_id="s", metadata={"title": HOSTILE})
    await rest.remember(memory, "ada", "/a.md", HOSTILE)
    (change,) = await rest.every(f"{memory}/changes", "memory_changes")
    for command in (
        ("session", "list", sessions),
        ("session", "show", sessions, "s"),
        ("session", "items", sessions, "s"),
        ("memory", "show", memory, "/a.md", "-a", "ada"),
        ("memory", "sources", memory, "/a.md", "-a", "ada"),
        ("memory", "diff", memory, change["name"]),
        ("search", memory, "tea", "-a", "ada"),
    ):
        for form in ((), ("--json",)):
            printed = (await afterturn(*command, *form)).out
            assert not CONTROL.search(printed), command
            assert "[link=x]y[/link]" in printed, command
    assert (await afterturn.json("memory", "show", memory, "/a.md", "-a", "ada"))["content"] == HOSTILE
    assert not CONTROL.search((await afterturn("memory", "show", memory, "/\x1b[2J", "-a", "ada", exits=1)).err)


async def test_a_local_server_is_found_without_settings(afterturn, stack, monkeypatch):
    monkeypatch.delenv("AFTERTURN_URL")
    monkeypatch.delenv("AFTERTURN_TOKEN")
    (line,) = (await afterturn("status", exits=1)).err.splitlines()
    assert line.startswith("error: no server found")
    with announce(RunningStack(stack.url, stack.token)):
        assert (await afterturn.json("status"))["principal"]["name"] == "admin"
        monkeypatch.setenv("AFTERTURN_URL", f"{stack.url}/elsewhere")
        assert "set AFTERTURN_TOKEN" in (await afterturn("status", exits=1)).err


async def test_completion_offers_store_ids(afterturn, sessions, monkeypatch):
    store_id = sessions.partition("/")[2]
    monkeypatch.setenv("_AFTERTURN_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"afterturn session list {store_id[:-2]}")
    monkeypatch.setenv("COMP_CWORD", "3")
    assert (await afterturn()).out.split() == [store_id]


@pytest.mark.usefixtures("afterturn")
async def test_a_run_draws_a_bar_and_a_coloured_diff_on_a_terminal(rest, sessions, memory, monkeypatch):
    await rest.session(sessions, "ada", user("I am allergic to peanuts."))
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    screen = await asyncio.to_thread(on_a_terminal, "pipeline", "run", await rest.pipeline(sessions, memory))
    assert re.search(r"Distilling.*\x1b\[32m\+ [^\n]*peanuts", screen, re.DOTALL)


def on_a_terminal(*arguments):
    ours, theirs = pty.openpty()
    screen = b""
    with subprocess.Popen([sys.executable, "-m", "afterturn", *arguments], stdout=theirs, stderr=theirs):
        os.close(theirs)
        with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as terminal:
            while chunk := terminal.read(4096):
                screen += chunk
    return screen.decode()


def test_starting_loads_neither_a_server_nor_the_client():
    script = "import sys, afterturn.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"aiohttp", "asyncpg", "grpc", "numpy", "pydantic", "afterturn.client"} & set(loaded)
