"""Starts, watches and stops the processes of `afterturn.local.model_roles`."""

import asyncio
import logging
import os
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from prometheus_client import REGISTRY, Metric
from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.registry import Collector

from afterturn.db.embedded.children import exit_code, if_killed
from afterturn.errors import SetupError

# Apart, so that a run's Python code never holds the interpreter's lock against a search.
ROLES_OF_CHILD = {"memory": ("memory",), "pipelines": ("pipelines", "worker")}

_RESTART_PAUSE_SECONDS = 1
_EXTRA_STOP_SECONDS = 10

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ChildFiles:
    """What a child leaves in the private folder that it shares with its parent."""

    folder: Path
    name: str

    @property
    def socket(self) -> Path:
        return self.folder / f"{self.name}.sock"

    @property
    def failure(self) -> Path:
        return self.folder / f"{self.name}-failure.txt"

    @property
    def metrics(self) -> Path:
        return self.folder / f"{self.name}-metrics.txt"


@asynccontextmanager
async def running_children(folder: Path, environment: Mapping[str, str], drain_seconds: float) -> AsyncIterator[None]:
    """A child that cannot start is an error. One that ends later is replaced."""
    children = [_Child(ChildFiles(folder, name), environment, drain_seconds) for name in ROLES_OF_CHILD]
    supervisors = [asyncio.create_task(child.supervise()) for child in children]
    REGISTRY.register(metrics := _ChildMetrics([child.files.metrics for child in children]))
    try:
        for child in children:
            await asyncio.wait([child.first_start, *supervisors], return_when=asyncio.FIRST_COMPLETED)
            for supervisor in filter(asyncio.Task.done, supervisors):
                supervisor.result()
        yield
    finally:
        REGISTRY.unregister(metrics)
        # The worker goes first, while it can still reach memory.
        for supervisor in reversed(supervisors):
            supervisor.cancel()
            await asyncio.gather(supervisor, return_exceptions=True)


class _Child:
    def __init__(self, files: ChildFiles, environment: Mapping[str, str], drain_seconds: float) -> None:
        self.files = files
        self.first_start: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._environment = {**os.environ, **environment}
        self._stop_seconds = drain_seconds + _EXTRA_STOP_SECONDS

    async def supervise(self) -> None:
        while True:
            cause = await self._run_once()
            if not self.first_start.done():
                raise SetupError(cause)
            log.error("restarting a service", extra={"service": self.files.name, "cause": cause})
            await asyncio.sleep(_RESTART_PAUSE_SECONDS)

    async def _run_once(self) -> str:
        """Returns why the child ended."""
        failure = self.files.failure
        failure.unlink(missing_ok=True)
        with self._spawn() as process, if_killed("kill", "-KILL", str(process.pid)):
            try:
                while process.poll() is None and not self.first_start.done():
                    await asyncio.sleep(0.02)
                    if self.files.socket.exists():
                        self.first_start.set_result(None)
                code = await exit_code(process)
            finally:
                await self._stop(process)
        if failure.exists():
            return failure.read_text("utf-8")
        return f"The {self.files.name} service ended with status {code}."

    def _spawn(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "afterturn.local.model_roles", self.files.folder, self.files.name],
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
    """Adds the metrics that only children have to this process's /metrics, summed where both have one."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._files = files
        self._own = tuple(metric.name for metric in REGISTRY.collect())

    def collect(self) -> Iterator[Metric]:
        merged: dict[str, Metric] = {}
        for file in filter(Path.exists, self._files):
            for metric in text_string_to_metric_families(file.read_text("utf-8")):
                if metric.name not in merged:
                    merged[metric.name] = metric
                elif not metric.name.endswith("_created"):
                    _add_samples(merged[metric.name], metric)
        return (metric for name, metric in merged.items() if not name.startswith(self._own))


def _add_samples(total: Metric, more: Metric) -> None:
    samples = {(sample.name, *sample.labels.items()): sample for sample in total.samples}
    for sample in more.samples:
        key = (sample.name, *sample.labels.items())
        samples[key] = sample._replace(value=sample.value + samples[key].value) if key in samples else sample
    total.samples = list(samples.values())
