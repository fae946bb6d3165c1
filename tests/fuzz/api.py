"""Schemathesis against the OpenAPI document of a temporary stack on loopback. No input may give a 500 or a hang."""

import argparse
import asyncio
import json
import sys
import tempfile
from pathlib import Path

from tests.support.main_job import run_main_job
from tests.support.processes import ADMIN_TOKEN, up

CHECKS = "not_a_server_error,response_schema_conformance,content_type_conformance"


async def real_ids(client):
    """Without them, nearly every call would end at a 404."""
    job = await run_main_job(client)
    (run,) = [run async for run in client.list_runs(job.pipeline)]
    (change,) = [change async for change in client.list_changes(job.memory)]
    (entry,) = [entry async for entry in client.list_entries(job.memory, actor_id="ana")]
    names = {
        "session_store": job.sessions,
        "session": job.session_id,
        "memory_store": job.memory,
        "memory_pipeline": job.pipeline,
        "run": run.name,
        "change": change.name,
        "entry": entry.name,
        "principal": (await client.create_principal("fuzzed")).name,
    }
    return {parameter: name.rpartition("/")[2] for parameter, name in names.items()}


async def fuzz(seconds):
    with tempfile.TemporaryDirectory(prefix="afterturn-fuzz-") as folder:
        async with up(Path(folder, "data")) as server, server.client() as client:
            pinned = "".join(f'"path.{name}" = {json.dumps(id_)}\n' for name, id_ in (await real_ids(client)).items())
            Path(folder, "schemathesis.toml").write_text(f"[parameters]\n{pinned}")
            command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
            command += ["--header", f"Authorization: Bearer {ADMIN_TOKEN}", "--checks", CHECKS, "--mode", "all"]
            command += ["--phases", "coverage,fuzzing", "--request-timeout", "30"]
            # Deletions come last, or they would take the resources from under the other calls.
            for selection, share in (("--exclude-method", 0.9), ("--include-method", 0.1)):
                limits = [selection, "DELETE", "--max-time", str(max(1, round(seconds * share)))]
                process = await asyncio.create_subprocess_exec(*command, *limits, cwd=folder)
                if await process.wait():
                    print(server.output[-5000:])
                    return 1
    return 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=120)
    sys.exit(asyncio.run(fuzz(parser.parse_args().seconds)))
