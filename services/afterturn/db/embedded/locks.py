"""File locks. The kernel frees one when its last holder dies, so none is ever stale."""

import asyncio
import fcntl
from pathlib import Path
from typing import BinaryIO


def try_lock(path: Path) -> BinaryIO | None:
    """A file that holds the lock until it is closed, or None if somebody else has it."""
    file = path.open("ab")
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    return file


async def wait_for_lock(path: Path) -> BinaryIO:
    while (file := try_lock(path)) is None:  # noqa: ASYNC110 (a blocking flock could not be cancelled)
        await asyncio.sleep(0.05)
    return file
