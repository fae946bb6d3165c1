"""Child processes, and cleaning up after them even when this process is killed with SIGKILL."""

import asyncio
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


async def exit_code(child: subprocess.Popen[bytes]) -> int:
    """Waits for a child. (uvloop's own subprocesses cannot change user or umask.)"""
    while (code := child.poll()) is None:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    return code


@contextmanager
def if_killed(*command: str) -> Iterator[None]:
    """Runs `command` should this process die inside the block: a shell waits for its pipe from us to break."""
    with subprocess.Popen(
        ["/bin/sh", "-c", 'read -r _ || "$@"', "afterturn-cleanup", *command],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as watcher:
        try:
            yield
        finally:
            watcher.kill()


@contextmanager
def socket_folder() -> Iterator[Path]:
    """A private folder with a short name. A socket's path is limited to about 100 bytes, and $TMPDIR may be long."""
    with tempfile.TemporaryDirectory(prefix="afterturn-", dir="/tmp") as folder, if_killed("rm", "-rf", folder):
        yield Path(folder)
