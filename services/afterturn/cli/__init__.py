"""The `afterturn` command. Its modules import what is heavy inside the commands, so that every start is quick."""

import io
import sys
from typing import Annotated

import typer

from afterturn.cli import (
    actor_tokens,
    connection,
    doctor,
    erasure,
    facts,
    local,
    memory,
    options,
    output,
    pipelines,
    principals,
    recall,
    runs,
    server,
    sessions,
    stores,
    transfer,
)
from afterturn.errors import AfterturnError

app = typer.Typer(
    help="Sessions and long-term memory for AI agents.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("afterturn", version("afterturn"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


SERVER = "Run a server"
app.command(rich_help_panel=SERVER)(local.up)
app.command(rich_help_panel=SERVER)(local.demo)
app.command(rich_help_panel=SERVER)(server.serve)
app.command(rich_help_panel=SERVER)(server.migrate)
app.command(rich_help_panel=SERVER)(doctor.doctor)
app.command(rich_help_panel=SERVER)(local.backup)
app.command(rich_help_panel=SERVER)(local.restore)

CONTENTS = "Sessions and memory"
app.command("import", rich_help_panel=CONTENTS)(transfer.import_)
app.command(rich_help_panel=CONTENTS)(transfer.export)
app.command(rich_help_panel=CONTENTS)(erasure.erase)
app.command(rich_help_panel=CONTENTS)(recall.context)
app.command(rich_help_panel=CONTENTS)(memory.search)
sessions.app.command()(recall.search)
app.add_typer(sessions.app, name="session", rich_help_panel=CONTENTS)
app.add_typer(memory.app, name="memory", rich_help_panel=CONTENTS)
app.add_typer(facts.app, name="fact", rich_help_panel=CONTENTS)
app.add_typer(pipelines.app, name="pipeline", rich_help_panel=CONTENTS)
app.add_typer(runs.app, name="run", rich_help_panel=CONTENTS)

ACCESS = "Stores and access"
app.command(rich_help_panel=ACCESS)(principals.status)
app.add_typer(stores.commands("session", options.session_store_ids), name="session-store", rich_help_panel=ACCESS)
app.add_typer(stores.commands("memory", options.memory_store_ids), name="memory-store", rich_help_panel=ACCESS)
app.add_typer(principals.app, name="principal", rich_help_panel=ACCESS)
app.add_typer(principals.token_app, name="token", rich_help_panel=ACCESS)
app.add_typer(actor_tokens.app, name="actor-token", rich_help_panel=ACCESS)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with connection.clients:
            app(prog_name="afterturn")
    except (AfterturnError, OSError) as error:
        output.remark(f"error: {error}", "red")
        sys.exit(1)
