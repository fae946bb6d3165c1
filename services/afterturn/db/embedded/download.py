"""Installs Postgres from a conda channel: `python -m afterturn.db.embedded.download CHANNEL PREFIX SPEC...`.

A process of its own, so that the server never holds the channel's index in memory.
"""

import asyncio
import sys
import tempfile
from pathlib import Path

import rattler


async def download(channel: str, prefix: str, *specs: str) -> None:
    with tempfile.TemporaryDirectory(dir=prefix) as scratch:
        records = await rattler.solve(
            [channel],
            specs,
            gateway=rattler.Gateway(cache_dir=Path(scratch, "index"), show_progress=True),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=Path(scratch, "packages"), show_progress=True)


if __name__ == "__main__":
    try:
        asyncio.run(download(*sys.argv[1:]))
    except Exception as error:  # Rattler's exceptions have no common root.
        print(error)
        sys.exit(1)
