"""Runs Postgres on a data folder, reachable only through a socket inside that folder."""

import asyncio
import os
import pwd
import shutil
import signal
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from afterturn.db.embedded.binaries import postgres_bin_dir
from afterturn.db.embedded.children import exit_code, if_killed, socket_folder
from afterturn.db.embedded.locks import try_lock, wait_for_lock
from afterturn.errors import SetupError

USER = "afterturn"
PORT = 5432  # Only names the socket.
INITDB_OPTIONS = (
    *("--username", USER, "--auth", "trust", "--encoding", "UTF8"),
    *("--locale", "C", "--locale-provider", "builtin", "--builtin-locale", "C.UTF-8"),
    *("--set", "max_connections=200", "--set", "jit=off", "--set", "log_checkpoints=off"),
    *("--set", "log_error_verbosity=terse"),  # An error's details can quote a row.
)
FIXED_SETTINGS = {"listen_addresses": "", "unix_socket_directories": ".", "port": str(PORT)}
_STATUS_LINE = 7  # Of postmaster.pid.


class FolderInUse(SetupError):
    def __init__(self, data_dir: Path) -> None:
        super().__init__(f"The data folder {data_dir} is in use by another Afterturn. Stop it, or give --data-dir.")


class EmbeddedPostgres:
    def __init__(self, data_dir: Path, bin_dir: Path, url: str, settings: Mapping[str, str]) -> None:
        self.url = url
        self.bin_dir = bin_dir
        self.log_file = data_dir / "postgres.log"
        self._cluster = data_dir / "postgres"
        self._pid_file = self._cluster / "postmaster.pid"
        self._processes_lock = data_dir / "postgres-processes.lock"
        self._settings = {**settings, **FIXED_SETTINGS}
        self._process: subprocess.Popen[bytes] | None = None
        self._watcher = ExitStack()

    @property
    def pid(self) -> int:
        assert self._process, "Postgres is stopped"
        return self._process.pid

    async def start(self) -> None:
        """Returns once connections are accepted. Also restarts a server that runs, or has crashed."""
        await self.stop()
        with await self._evict_survivors() as lock:
            if not self._cluster.exists():
                await self._create_cluster(lock)
            # Postgres would take a zombie, or a stranger with the old process id, for a running server.
            self._pid_file.unlink(missing_ok=True)
            (self._cluster / f".s.PGSQL.{PORT}.lock").unlink(missing_ok=True)
            options = (f"--{name}={value}" for name, value in self._settings.items())
            self._process = self._spawn("postgres", self._cluster, lock, *options)
        self._watcher.enter_context(if_killed("kill", "-INT", str(self.pid)))
        while self._pid_file_line(_STATUS_LINE) != "ready":
            if self._process.poll() is not None:
                raise self._failure()
            await asyncio.sleep(0.02)

    async def stop(self) -> None:
        if self._process:
            self._process.send_signal(signal.SIGINT)  # "Fast shutdown": clean, and waits for no client.
            await self.wait()
            self._process = None

    async def wait(self) -> None:
        """Returns when the server has ended, for whatever reason."""
        if self._process:
            await exit_code(self._process)
            self._watcher.close()

    async def _evict_survivors(self) -> BinaryIO:
        """Every Postgres process inherits this lock, so whoever gets it knows that none is left."""
        if lock := try_lock(self._processes_lock):
            return lock
        with suppress(ProcessLookupError, ValueError):
            os.kill(int(self._pid_file_line(0)), signal.SIGINT)
        try:
            return await asyncio.wait_for(wait_for_lock(self._processes_lock), 60)
        except TimeoutError:
            raise SetupError(f"An earlier Postgres still uses {self._cluster} and does not stop.") from None

    async def _create_cluster(self, lock: BinaryIO) -> None:
        unfinished = self._cluster.with_suffix(".new")
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir(mode=0o700)
        self._process = self._spawn("initdb", unfinished, lock, *INITDB_OPTIONS)
        if await exit_code(self._process):
            raise self._failure()
        unfinished.rename(self._cluster)

    def _spawn(self, program: str, cluster: Path, lock: BinaryIO, *options: str) -> subprocess.Popen[bytes]:
        as_root = os.geteuid() == 0
        # The child enters the folder before it gives up root. Named through /proc, the folder then stays in reach
        # even when its parents are closed to the new user.
        path = Path("/proc/self/cwd") if as_root and sys.platform == "linux" else cluster
        with self.log_file.open("ab") as log:
            return subprocess.Popen(
                [self.bin_dir / program, "-D", path, *options],
                cwd=cluster,
                env={"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock.fileno()],
                start_new_session=True,  # Ctrl-C must reach Postgres last, through us.
                **(_unprivileged_owner(cluster) if as_root else {}),
            )

    def _pid_file_line(self, index: int) -> str:
        try:
            return self._pid_file.read_text().splitlines()[index].strip()
        except (FileNotFoundError, IndexError):
            return ""

    def _failure(self) -> SetupError:
        lines = self.log_file.read_text(errors="replace").splitlines()[-10:]
        causes = [line for line in lines if any(word in line for word in ("FATAL", "PANIC", "error"))] or lines
        return SetupError(f"Postgres did not start: {' '.join(causes[-1:])} (see {self.log_file})")


def _unprivileged_owner(cluster: Path) -> dict[str, Any]:
    """Postgres refuses to run as root, so root's cluster is handed to `nobody`."""
    if cluster.stat().st_uid == 0:
        nobody = pwd.getpwnam("nobody")
        for path in (*cluster.rglob("*"), cluster):
            os.lchown(path, nobody.pw_uid, nobody.pw_gid)
    owner = cluster.stat()
    return {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}


@contextmanager
def socket_url(data_dir: Path) -> Iterator[str]:
    """The URL of the server on `data_dir`, through a link that is short however long the real path is."""
    with socket_folder() as folder:
        link = folder / "postgres"
        link.symlink_to(data_dir.absolute() / "postgres")
        yield f"postgresql://{USER}@/postgres?host={link}&port={PORT}"


@asynccontextmanager
async def embedded_postgres(data_dir: Path, **settings: str) -> AsyncIterator[EmbeddedPostgres]:
    """Postgres for the length of the block, created on first use. Keywords are server settings."""
    data_dir = Path.cwd() / data_dir
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = try_lock(data_dir / "postgres.lock")
    if lock is None:
        raise FolderInUse(data_dir)
    with lock, socket_url(data_dir) as url:
        postgres = EmbeddedPostgres(data_dir, await postgres_bin_dir(), url, settings)
        try:
            await postgres.start()
            yield postgres
        finally:
            await postgres.stop()
