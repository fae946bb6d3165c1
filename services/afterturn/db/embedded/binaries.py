"""Keeps one copy of the Postgres programs for all data folders of a user."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import BinaryIO

from pydantic import Field

from afterturn.db.embedded.children import exit_code
from afterturn.db.embedded.locks import wait_for_lock
from afterturn.environment import Environment
from afterturn.errors import SetupError

MAJOR_VERSION = 18
PACKAGES = (f"postgresql {MAJOR_VERSION}.*", "pgvector >=0.8")


def _default_cache() -> Path:
    if os.geteuid() == 0:  # Postgres then runs as another user, who cannot enter root's home.
        return Path("/var/cache/afterturn")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "afterturn")


class BinarySettings(Environment):
    postgres_cache_dir: Path = Field(default_factory=_default_cache)
    conda_channel: str = "conda-forge"


async def postgres_bin_dir() -> Path:
    """The folder of `postgres`, `pg_dump` and the rest. Only the first call ever uses the network."""
    settings = BinarySettings.load()
    prefix = settings.postgres_cache_dir.absolute() / f"postgres-{MAJOR_VERSION}"
    complete = prefix / ".complete"
    if not complete.exists():
        _make_public_folder(prefix.parent)
        with await wait_for_lock(prefix.parent / "download.lock") as lock:
            if not complete.exists():
                await _download(settings.conda_channel, prefix, lock)
                complete.touch()
    return prefix / "bin"


def _make_public_folder(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o755)


async def _download(channel: str, prefix: Path, lock: BinaryIO) -> None:
    print(f"Downloading Postgres {MAJOR_VERSION} and pgvector into {prefix} (once, about 40 MB)", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    _make_public_folder(prefix)
    command = (sys.executable, "-P", "-m", "afterturn.db.embedded.download", channel, prefix, *PACKAGES)
    # The child shares the lock, since it would go on writing if we were killed.
    with subprocess.Popen(  # noqa: ASYNC220
        command, stdout=subprocess.PIPE, umask=0o022, pass_fds=[lock.fileno()], start_new_session=True
    ) as process:
        try:
            await exit_code(process)
        finally:
            process.kill()
        output, _ = process.communicate()
    if process.returncode:
        raise SetupError(
            f"Cannot download Postgres: {' '.join(output.decode().split())}. "
            "Set AFTERTURN_CONDA_CHANNEL to a mirror, or AFTERTURN_DATABASE_URL to a Postgres with pgvector."
        )
