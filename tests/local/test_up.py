"""One `afterturn up`, taken through its life. The tests share it, and the last one stops it."""

import asyncio
import json
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import grpc
import psutil
import pytest

from afterturn import Client
from afterturn.db.embedded import embedded_postgres
from afterturn.local.running import RunningStack, find_running
from afterturn.v1 import memory_pb2, memory_pb2_grpc
from tests.support.main_job import ACTOR, run_main_job
from tests.support.processes import up
from tests.support.scrape import samples
from tests.support.stack import running


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    return tmp_path_factory.mktemp("up") / "data"


@pytest.fixture(scope="module")
async def server(data_dir):
    async with up(data_dir, admin_token=None) as process:
        await process.printed("curl")
        yield process


@pytest.fixture(scope="module")
def token(server):
    return re.search(r"Token +(\S+)", server.output)[1]


@pytest.fixture(scope="module")
async def client(server, token):
    async with server.client(token) as client:
        yield client


@pytest.fixture(scope="module")
async def job(client):
    return await run_main_job(client)


def descendants(server):
    return psutil.Process(server.pid).children(recursive=True)


async def all_ended(processes):
    def is_alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    async with asyncio.timeout(60):
        while any(map(is_alive, processes)):
            await asyncio.sleep(0.1)


async def refusal(process):
    process.launch()
    assert await process.wait() == 1
    (line,) = process.output.splitlines()
    await process.close()
    return line


async def test_the_printed_curl_line_works(server, job):
    line = re.search(r"curl .*", server.output)[0]
    stores = json.loads(subprocess.check_output(f"{line} --silent --noproxy '*'", shell=True))["session_stores"]
    assert [store["name"] for store in stores] == [job.sessions]


async def test_the_token_is_kept_for_its_owner_alone(data_dir, token):
    file = data_dir / "admin-token"
    assert (file.read_text().strip(), file.stat().st_mode & 0o777) == (token, 0o600)


async def test_the_one_grpc_port_serves_the_childs_services_too(server, token, job):
    async with grpc.aio.insecure_channel(server.address) as channel:
        request = memory_pb2.ListEntriesRequest(parent=job.memory, actor_id=ACTOR)
        stub = memory_pb2_grpc.MemoryStoreStub(channel)
        reply = await stub.ListEntries(request, metadata=[("authorization", f"Bearer {token}")])
    assert "peanuts" in reply.managed_memory_entries[0].content


async def test_metrics_include_the_childs_and_none_twice(server, job):
    async def with_the_workers():
        found = await samples(server)
        return any(sample.name == "afterturn_pending_actors" for sample in found) and found

    series = [(sample.name, *sample.labels.items()) for sample in await server.until(with_the_workers)]
    assert len(series) == len(set(series))


async def test_a_folder_in_use_is_one_line(server, data_dir):
    assert f"{data_dir} is in use" in await refusal(up(data_dir))


@pytest.mark.parametrize(("port", "flag"), [("port", "--port"), ("grpc_port", "--grpc-port")])
async def test_a_busy_port_is_one_line(tmp_path, port, flag):
    second = up(tmp_path / "data")
    with socket.create_server(("127.0.0.1", getattr(second, port))):
        assert f"Choose another {flag}" in await refusal(second)


async def test_an_unreachable_database_is_one_line_without_its_password(tmp_path):
    line = await refusal(up(tmp_path / "data", database_url=f"postgresql://me:hush-hush@/db?host={tmp_path}"))
    assert "AFTERTURN_DATABASE_URL" in line and "hush" not in line


async def test_a_database_without_pgvector_is_one_line(tmp_path, database_url):
    line = await refusal(up(tmp_path / "data", database_url=f"{database_url}&extension_control_path=/nowhere"))
    assert "no pgvector. Install it" in line


async def test_a_folder_that_cannot_be_made_is_one_line(tmp_path):
    (tmp_path / "file").touch()
    assert "Not a directory" in await refusal(up(tmp_path / "file" / "data"))


async def test_postgres_and_the_children_come_back_when_killed(server, client, job):
    children = psutil.Process(server.pid).children()
    parts = [part for part in children if part.name() == "postgres" or "afterturn.local.model_roles" in part.cmdline()]
    assert len(parts) == 3
    for part in parts:
        part.kill()
    await all_ended(parts)
    await server.ready()
    assert await client.search(job.memory, "peanuts", actor_id=ACTOR)


async def test_a_backup_of_the_running_server_is_restored_and_goes_on(server, data_dir, job, tmp_path):
    def afterturn(*arguments):
        return subprocess.run([sys.executable, "-m", "afterturn", *arguments], capture_output=True, text=True)

    file, restored = tmp_path / "afterturn.dump", tmp_path / "restored"
    assert afterturn("backup", file, "--data-dir", data_dir).returncode == 0
    assert file.stat().st_mode & 0o777 == 0o600
    assert "already holds" in afterturn("restore", file, "--data-dir", data_dir).stderr
    (tmp_path / "cut.dump").write_bytes(file.read_bytes()[:-200])
    assert afterturn("restore", tmp_path / "cut.dump", "--data-dir", restored).returncode == 1
    assert afterturn("restore", file, "--data-dir", restored).stderr == ""

    async with (
        embedded_postgres(restored) as postgres,
        running(postgres.url) as copy,
        Client(copy.url, token=copy.token) as client,
    ):
        assert await client.search(job.memory, "peanuts", actor_id=ACTOR)
        await client.append(job.sessions, job.session_id, [{"role": "user", "content": "I live in Ghent."}])
        run = await client.wait_for_run((await client.run_pipeline(job.pipeline)).name)
        assert (run.state, run.stats.items_read) == ("SUCCEEDED", 1)
        assert "Ghent" in (await client.search(job.memory, "Ghent", actor_id=ACTOR))[0].entry.content


async def test_kill_9_leaves_nothing_and_the_next_start_needs_no_network(server, client, token, job, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", server.env["XDG_STATE_HOME"])
    assert find_running() == RunningStack(server.url, token)
    parts = descendants(server)
    folders = [Path(part.cmdline()[-1]) for part in parts if "rm" in part.cmdline()]
    assert folders

    await server.kill()
    await all_ended(parts)
    assert not any(folder.exists() for folder in folders)
    assert find_running() is None

    with socket.create_server(("127.0.0.1", 0)) as proxy:
        server.env |= dict.fromkeys(("https_proxy", "http_proxy"), f"http://127.0.0.1:{proxy.getsockname()[1]}")
        await server.start()
        assert await client.search(job.memory, "peanuts", actor_id=ACTOR)
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()


async def test_ctrl_c_stops_every_part(server):
    parts = descendants(server)
    server.signal(signal.SIGINT)
    assert await server.wait() == 0
    await all_ended(parts)
    assert "Traceback" not in server.output
