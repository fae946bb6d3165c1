import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from afterturn.client import types
from afterturn.transfer.markdown_folder import write_folder
from afterturn.transfer.records import Entry, Store, TransferError

NAMES = st.sampled_from(["..", ".", "", "a", "A", "a.md", "CON", "C:", "~", "..\\..", "字" * 200, "sessions", "a\0"])
PATHS = st.lists(NAMES, min_size=1, max_size=8).map(lambda parts: "/" + "/".join(parts))


def write(folder, places):
    entries = (
        types.Entry(f"entries/{number}", actor_id, path, str(number), session_id=session_id)
        for number, (actor_id, path, session_id) in enumerate(places)
    )
    write_folder([Store("memory-stores/notes"), *(Entry("", entry) for entry in entries)], folder)


@settings(max_examples=60)
@given(st.lists(st.tuples(NAMES | PATHS, PATHS, NAMES), max_size=12))
def test_every_entry_gets_its_own_file_inside_the_folder(places):
    with tempfile.TemporaryDirectory() as outside:
        folder = Path(outside, "export")
        write(folder, places)
        files = [file for file in Path(outside).rglob("*") if file.is_file()]
        assert sorted(int(file.read_text()) for file in files) == list(range(len(places)))
        assert all(file.is_relative_to(folder / "notes") for file in files)


def test_ordinary_names_stay_as_they_are(tmp_path):
    write(tmp_path, [("zákazník@b.example", "/work/team.md", ""), ("ada", "/todo", "s1")])
    assert (tmp_path / "notes/zákazník@b.example/work/team.md").read_text() == "0"
    assert (tmp_path / "notes/ada/sessions/s1/todo.md").read_text() == "1"


def test_a_folder_in_use_is_refused(tmp_path):
    (tmp_path / "notes").symlink_to(tmp_path.parent)
    with pytest.raises(TransferError, match="not empty"):
        write(tmp_path, [("ada", "/a", "")])
