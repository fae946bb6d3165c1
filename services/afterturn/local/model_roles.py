"""A child of `afterturn up`: roles that load models, kept off the event loop that serves sessions.

Its arguments are the private folder that it shares with its parent, and its name.
"""

import asyncio
import sys
from functools import partial
from pathlib import Path

import uvloop
from prometheus_client import REGISTRY, write_to_textfile

from afterturn.errors import SetupError
from afterturn.local.child import ROLES_OF_CHILD, ChildFiles
from afterturn.local.settings import LocalSettings
from afterturn.server.serve import run_until_signal, serving
from afterturn.telemetry import logs


async def main(files: ChildFiles) -> None:
    settings = LocalSettings.load(port=None, grpc_port=None, grpc_socket=files.socket)
    logs.configure(settings.log_level, settings.log_format)
    async with serving(ROLES_OF_CHILD[files.name], settings) as runtime:
        runtime.repeat(partial(asyncio.to_thread, write_to_textfile, str(files.metrics), REGISTRY), seconds=2)
        await run_until_signal(runtime)


if __name__ == "__main__":
    files = ChildFiles(Path(sys.argv[1]), sys.argv[2])
    try:
        uvloop.run(main(files))
    except SetupError as error:
        files.failure.write_text(str(error), "utf-8")
        sys.exit(1)
