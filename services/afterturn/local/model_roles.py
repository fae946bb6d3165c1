"""The child of `afterturn up`: the roles that load models, kept off the event loop that serves sessions.

Its one argument is the private folder that it shares with its parent.
"""

import asyncio
import signal
import sys
from functools import partial
from pathlib import Path

import uvloop
from prometheus_client import REGISTRY, write_to_textfile

from afterturn.errors import SetupError
from afterturn.local.child import FAILURE, METRICS, SOCKET
from afterturn.local.settings import LocalSettings
from afterturn.server.serve import serving, settle_heap
from afterturn.telemetry import logs


async def main(folder: Path) -> None:
    settings = LocalSettings.load(port=None, grpc_port=None, grpc_socket=folder / SOCKET)
    logs.configure(settings.log_level, settings.log_format)
    async with serving(("memory", "pipelines", "worker"), settings) as runtime:
        settle_heap()
        runtime.repeat(partial(asyncio.to_thread, write_to_textfile, str(folder / METRICS), REGISTRY), seconds=2)
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, runtime.failed.set)
        await runtime.failed.wait()


if __name__ == "__main__":
    try:
        uvloop.run(main(Path(sys.argv[1])))
    except SetupError as error:
        Path(sys.argv[1], FAILURE).write_text(str(error), "utf-8")
        sys.exit(1)
