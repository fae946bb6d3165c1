"""Afterturn as real processes on loopback: `up`, one `serve`, or every role apart."""

import asyncio
import os
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import aiohttp

from afterturn import Client

ADMIN_TOKEN = "admin-token-of-test-processes"
INTERNAL_TOKEN = "internal-token-of-test-processes"
SERVICES = ("sessions", "memory", "pipelines")
ROLES = (*SERVICES, "worker", "gateway")
PATIENCE_SECONDS = 180

_ports_given = set()


def free_port():
    while True:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        if port not in _ports_given:
            _ports_given.add(port)
            return port


class Process:
    """One `afterturn` server. Keywords are settings: `llm_model="x"` sets AFTERTURN_LLM_MODEL, and None unsets.

    `async with` starts it, waits until it is ready, and stops it. It can be stopped and started again meanwhile.
    """

    def __init__(self, *arguments, env=None, **settings):
        self.port, self.grpc_port = free_port(), free_port()
        self.command = [sys.executable, "-m", "afterturn", *map(str, arguments)]
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("AFTERTURN_")}
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)  # Compiling every import would double the time to start.
        self.env |= env or {}
        self.configure(**{"admin_token": ADMIN_TOKEN, **settings})
        self._output = tempfile.TemporaryFile("ab+")  # noqa: SIM115
        self._popen = None

    def configure(self, **settings):
        self.env |= {f"AFTERTURN_{name.upper()}": str(value) for name, value in settings.items() if value is not None}

    @property
    def url(self):
        return f"{'https' if 'AFTERTURN_TLS_CERT_FILE' in self.env else 'http'}://127.0.0.1:{self.port}"

    @property
    def address(self):
        return f"127.0.0.1:{self.grpc_port}"

    @property
    def pid(self):
        return self._popen.pid

    @property
    def output(self):
        """Both streams, of every start so far."""
        return os.pread(self._output.fileno(), 1 << 26, 0).decode(errors="replace")

    def client(self, token=ADMIN_TOKEN, **options):
        return Client(self.url, token=token, **options)

    def launch(self):
        self._launch([*self.command, "--port", str(self.port), "--grpc-port", str(self.grpc_port)])

    def _launch(self, command):
        self._popen = subprocess.Popen(command, env=self.env, stdout=self._output, stderr=self._output)

    async def start(self):
        self.launch()
        await self.ready()

    async def get(self, path):
        """The status and text of a page that needs no token."""
        tls = ssl.create_default_context(cafile=self.env.get("AFTERTURN_TLS_CA_FILE")) if "https" in self.url else True
        async with aiohttp.ClientSession() as http, http.get(self.url + path, ssl=tls) as response:
            return response.status, await response.text()

    async def ready(self):
        async def answers():
            with suppress(aiohttp.ClientError):
                return (await self.get("/readyz"))[0] == 200

        await self.until(answers)

    async def until(self, condition):
        """Waits for an async condition, and fails with the output if the process ends first."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := await condition()):
            assert self._popen.poll() is None and time.monotonic() < deadline, self.output[-3000:]
            await asyncio.sleep(0.1)
        return result

    async def printed(self, text):
        async def found():
            return text in self.output

        await self.until(found)

    def signal(self, number):
        self._popen.send_signal(number)

    async def wait(self):
        return await asyncio.to_thread(self._popen.wait, PATIENCE_SECONDS)

    async def kill(self):
        self.signal(signal.SIGKILL)
        await self.wait()

    async def stop(self):
        """Returns the exit code."""
        self.signal(signal.SIGTERM)
        self.signal(signal.SIGCONT)
        try:
            return await self.wait()
        finally:
            self._popen.kill()

    async def close(self):
        with self._output:
            if self._popen:
                await self.stop()

    async def __aenter__(self):
        try:
            await self.start()
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *error):
        await self.close()


def up(data_dir, **settings):
    """`afterturn up`. It announces itself under XDG_STATE_HOME=DATA_DIR/../state, away from the user's own."""
    state = {"XDG_STATE_HOME": str(Path(data_dir).parent / "state")}
    return Process("up", "--data-dir", data_dir, env=state, **settings)


def serve(*roles, **settings):
    return Process("serve", *roles, **{"internal_token": INTERNAL_TOKEN, **settings})


@asynccontextmanager
async def apart(database_url, groups=ROLES, **settings):
    """A process for each group, such as "worker" or "gateway sessions". Yields them by role, all ready."""
    processes = [serve(*group.split(), database_url=database_url, **settings) for group in groups]
    by_role = {role: process for group, process in zip(groups, processes, strict=True) for role in group.split()}
    try:
        for process in processes:
            process.configure(
                **{f"{role}_address": by_role[role].address for role in (*SERVICES, "recall") if role in by_role}
            )
            process.launch()
        for process in processes:
            await process.ready()
        yield by_role
    finally:
        await asyncio.gather(*(process.close() for process in processes))
