"""The `afterturn` command, run in a thread of the test process so that a test does not pay for starting Python."""

import asyncio
import io
import json
from dataclasses import dataclass

import pytest

from afterturn.cli import main


@dataclass
class Outcome:
    code: int
    out: str
    err: str


class Command:
    def __init__(self, monkeypatch, capsys):
        self._monkeypatch, self._capsys = monkeypatch, capsys

    async def __call__(self, *arguments, exits=0, stdin=b""):
        self._monkeypatch.setattr("sys.argv", ["afterturn", *map(str, arguments)])
        self._monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        self._capsys.readouterr()
        outcome = Outcome(await asyncio.to_thread(_exit_code), *self._capsys.readouterr())
        assert outcome.code == exits, outcome.err[-2000:] + outcome.out[-2000:]
        return outcome

    async def json(self, *arguments, **options):
        return json.loads((await self(*arguments, "--json", **options)).out)


def _exit_code():
    with pytest.raises(SystemExit) as end:
        main()
    return end.value.code


@pytest.fixture
def afterturn(stack, monkeypatch, capsys, tmp_path):
    """Calls the shared stack as the admin."""
    monkeypatch.setenv("AFTERTURN_URL", stack.url)
    monkeypatch.setenv("AFTERTURN_TOKEN", stack.token)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return Command(monkeypatch, capsys)
