"""How other commands find a running `afterturn up`: a note in the user's state folder, locked while it runs."""

import fcntl
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class RunningStack:
    url: str
    token: str = field(repr=False)


def _notes_folder() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "afterturn")


@contextmanager
def announce(stack: RunningStack) -> Iterator[None]:
    folder = _notes_folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    find_running()  # Clears away the notes of killed ones.
    with tempfile.NamedTemporaryFile("w", dir=folder, prefix="up-", suffix=".json") as note:
        fcntl.flock(note, fcntl.LOCK_EX)
        json.dump(asdict(stack), note)
        note.flush()
        yield


def find_running() -> RunningStack | None:
    """The `up` that this user started last, of those still running."""
    started: dict[float, RunningStack] = {}
    for path in _notes_folder().glob("up-*.json"):
        with suppress(FileNotFoundError), path.open() as note:
            if not (text := note.read()):
                continue
            try:
                fcntl.flock(note, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                started[path.stat().st_mtime] = RunningStack(**json.loads(text))
            else:  # Its writer was killed, and its port may be a stranger's by now.
                path.unlink()
    return started[max(started)] if started else None
