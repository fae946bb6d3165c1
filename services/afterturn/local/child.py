"""Starts, watches and stops the process of `afterturn.local.model_roles`."""

import asyncio
import logging
import os
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from prometheus_client import REGISTRY, Metric
from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.registry import Collector

from afterturn.db.embedded.children import exit_code, if_killed
from afterturn.errors import SetupError

# What the child leaves in the shared folder.
SOCKET, FAILURE, METRICS = "models.sock", "failure.txt", "metrics.txt"

_RESTART_PAUSE_SECONDS = 1
_EXTRA_STOP_SECONDS = 10

log = logging.getLogger(__name__)


class Child:
    def __init__(self, folder: Path, environment: Mapping[str, str], drain_seconds: float) -> None:
        self._folder = folder
        self._environment = {**os.environ, **environment}
        self._stop_seconds = drain_seconds + _EXTRA_STOP_SECONDS
        self._first_start: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """A child that cannot start is an error. One that ends later is replaced."""
        supervisor = asyncio.create_task(self._supervise())
        REGISTRY.register(metrics := _ChildMetrics(self._folder / METRICS))
        try:
            await asyncio.wait([self._first_start, supervisor], return_when=asyncio.FIRST_COMPLETED)
            if supervisor.done():
                supervisor.result()
            yield
        finally:
            REGISTRY.unregister(metrics)
            supervisor.cancel()
            await asyncio.wait([supervisor])

    async def _supervise(self) -> None:
        while True:
            cause = await self._run_once()
            if not self._first_start.done():
                raise SetupError(cause)
            log.error("restarting memory and pipelines", extra={"cause": cause})
            await asyncio.sleep(_RESTART_PAUSE_SECONDS)

    async def _run_once(self) -> str:
        """Returns why the child ended."""
        failure = self._folder / FAILURE
        failure.unlink(missing_ok=True)
        with self._spawn() as process, if_killed("kill", "-KILL", str(process.pid)):
            try:
                while process.poll() is None and not self._first_start.done():
                    await asyncio.sleep(0.02)
                    if (self._folder / SOCKET).exists():
                        self._first_start.set_result(None)
                code = await exit_code(process)
            finally:
                await self._stop(process)
        return failure.read_text("utf-8") if failure.exists() else f"Memory and pipelines ended with status {code}."

    def _spawn(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "afterturn.local.model_roles", self._folder],
            env=self._environment,
            stdin=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C goes to us alone, and we stop the parts in order.
        )

    async def _stop(self, process: subprocess.Popen[bytes]) -> None:
        process.terminate()
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(exit_code(process), self._stop_seconds)
        finally:
            process.kill()


class _ChildMetrics(Collector):
    """Adds the metrics that only the child has to this process's /metrics."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._own = tuple(metric.name for metric in REGISTRY.collect())

    def collect(self) -> Iterator[Metric]:
        with suppress(FileNotFoundError):
            for metric in text_string_to_metric_families(self._file.read_text("utf-8")):
                if not metric.name.startswith(self._own):
                    yield metric
