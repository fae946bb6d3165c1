"""The `afterturn` command. Its modules import what is heavy inside the commands, so that every start is quick."""

import sys

import typer

from afterturn.cli import local
from afterturn.errors import AfterturnError

app = typer.Typer(
    help="Sessions and long-term memory for AI agents.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def _options() -> None:
    pass


SERVER = "Run a server"
app.command(rich_help_panel=SERVER)(local.up)
app.command(rich_help_panel=SERVER)(local.demo)
app.command(rich_help_panel=SERVER)(local.backup)
app.command(rich_help_panel=SERVER)(local.restore)


def main() -> None:
    try:
        app(prog_name="afterturn")
    except AfterturnError as error:
        print("error:", " ".join(str(error).split()), file=sys.stderr)
        sys.exit(1)
