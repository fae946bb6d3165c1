"""Commands that run Afterturn on this machine, and back it up."""

import os
from collections.abc import Coroutine
from pathlib import Path
from typing import Annotated, Any

import typer

from afterturn.cli.server import GrpcPort, Host, Port, given
from afterturn.errors import SetupError

_DEFAULT_DATA_DIR = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "afterturn")

DataDir = Annotated[
    Path,
    typer.Option(envvar="AFTERTURN_DATA_DIR", help="Holds the embedded database and the admin's token."),
]


def up(
    data_dir: DataDir = _DEFAULT_DATA_DIR,
    host: Host = None,
    port: Port = None,
    grpc_port: GrpcPort = None,
) -> None:
    """Run everything, with its own Postgres unless AFTERTURN_DATABASE_URL names one."""
    from afterturn.local import commands
    from afterturn.local.settings import LocalSettings

    settings = LocalSettings.load(**given(host=host, port=port, grpc_port=grpc_port))
    _run(commands.until_signal(commands.up(data_dir.absolute(), settings)))


def demo(
    serve: Annotated[bool, typer.Option("--serve", help="Keep running, and print the console's address.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="For REST and the console; 0 picks one.")] = 0,
) -> None:
    """Watch a few conversations become searchable memory, on a temporary server."""
    from afterturn.local import commands

    _run(commands.until_signal(commands.demo(port, serve)))


def backup(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="The file to write.")],
    data_dir: DataDir = _DEFAULT_DATA_DIR,
) -> None:
    """Copy the whole database, the embedded one or AFTERTURN_DATABASE_URL, to a file. The server may be running."""
    from afterturn.local import backups

    _run(backups.backup(file, data_dir, os.environ.get("AFTERTURN_DATABASE_URL")))
    print(f"Wrote {file}")


def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Written by `afterturn backup`.")],
    data_dir: DataDir = _DEFAULT_DATA_DIR,
) -> None:
    """Load a backup into a new data folder, or into the empty database AFTERTURN_DATABASE_URL."""
    from afterturn.local import backups

    _run(backups.restore(file, data_dir, os.environ.get("AFTERTURN_DATABASE_URL")))
    print(f"Restored {file}")


def _run(main: Coroutine[Any, Any, None]) -> None:
    import uvloop

    try:
        uvloop.run(main)
    except OSError as error:
        raise SetupError(f"Cannot use {error.filename or 'a file'}: {error.strerror}.") from None
