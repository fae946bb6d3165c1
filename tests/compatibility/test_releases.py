"""What worked against a release, or was stored by it, must work now."""

import json
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest

from tests.compatibility.names import public_names
from tests.compatibility.record import MEMORY, ODD_ITEM, RELEASES, SESSION, SESSIONS, afterturn, get, indexed_context
from tests.support.api import eventually
from tests.support.stack import running

pytestmark = pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)

BUF_CONFIGURATION = Path(__file__).parents[2] / "protos" / "buf.yaml"


def known_part(now, then):
    """`now` without the fields that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: known_part(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(known_part, now, then))
    return now


def test_the_protos_have_no_breaking_change(release):
    command = [Path(sys.executable).with_name("buf"), "breaking", files("afterturn.v1") / "descriptors.binpb"]
    command += ["--against", release / "descriptors.binpb", "--config", BUF_CONFIGURATION]
    checked = subprocess.run(command, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout + checked.stderr


def test_no_public_name_is_gone(release):
    assert set((release / "names.txt").read_text().splitlines()) - public_names() == set()


async def test_its_database_opens_whole_and_carries_on(release, postgres, database_url):
    load = [postgres.bin_dir / "psql", "--quiet", "--set=ON_ERROR_STOP=1", "--file", release / "database.sql"]
    subprocess.run([*load, database_url], check=True, stdout=subprocess.DEVNULL)
    answers = json.loads((release / "answers.json").read_text())
    async with running(database_url) as stack:
        api = stack.rest
        for path, then in answers.items():
            assert known_part(await get(api, path), then) == then, path
        assert ODD_ITEM in (await api.send("GET", f"{SESSION}/items"))[1]
        found = await api("POST", f"{MEMORY}/entries:search", {"actor_id": "ana", "query": "bees"})
        assert found["results"][0]["managed_memory_entry"]["path"] == "/pets.md"

        (pipeline,) = answers["memory-pipelines"]["memory_pipelines"]
        dry_run = answers[f"{pipeline['name']}/runs"]["pipeline_runs"][0]["name"]
        await api("POST", f"{dry_run}:apply")
        assert (await api.finished(dry_run))["state"] == "SUCCEEDED"
        assert (await api.run(pipeline["name"]))["stats"]["sessions_read"] == 0
        await api.run(pipeline["name"], from_start=True)
        remembered = await api.memory_text(MEMORY, "ana")
        assert [remembered.count(word) for word in ("peanuts", "nurse", "Lisbon")] == [1, 1, 0]
        assert await api.entries(MEMORY, "erased") == []
        if (await api("GET", SESSIONS)).get("searchable"):
            assert "refund on Friday" in await eventually(lambda: indexed_context(api))


async def test_its_export_imports(release, database_url):
    items = json.loads((release / "answers.json").read_text())[f"{SESSION}/items"]["session_items"]
    async with running(database_url, ["sessions", "memory", "gateway"]) as stack:
        await afterturn(stack, "import", release / "export.jsonl")
        assert await stack.rest.history(SESSION) == [item["data"] for item in reversed(items)]
        assert "peanuts" in await stack.rest.memory_text(MEMORY, "ana")
